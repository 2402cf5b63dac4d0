"""The machine that this process runs on."""

import functools

from irkit.core import Target, targets


@functools.cache
def host_target() -> Target:
    from llvmlite import binding

    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot ask every system; the CPU's name then implies them.
        features = ""
    return Target(binding.get_process_triple(), binding.get_host_cpu_name(), features)


targets.add("host", host_target, __name__)
