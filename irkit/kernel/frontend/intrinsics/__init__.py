"""The functions that the compiler knows. Each module registers those of one subject."""

from irkit.kernel.frontend.intrinsics import (  # noqa: F401
    atomics,
    bits,
    builtins,
    iterators,
    mathematics,
    memory,
    planes,
    printing,
    vectors,
)
from irkit.kernel.frontend.intrinsics.registry import find_intrinsic

__all__ = ["find_intrinsic"]
