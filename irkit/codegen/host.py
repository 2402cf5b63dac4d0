"""The machine that this process runs on."""

import functools

from irkit.core import Target, targets


@functools.cache
def host_target() -> Target:
    from irkit.codegen.native import host_cpu

    return Target(*host_cpu())


targets.add("host", host_target, __name__)
