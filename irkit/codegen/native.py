"""What LLVM knows of this machine. Like `library` and `process`, it does without the core."""

import functools

import llvmlite
from llvmlite import binding


@functools.cache
def host_cpu() -> tuple[str, str, str]:
    """Its triple, name and features."""
    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot ask every system; the CPU's name then implies them.
        features = ""
    return binding.get_process_triple(), binding.get_host_cpu_name(), features


def llvmlite_version() -> str:
    return str(llvmlite.__version__)
