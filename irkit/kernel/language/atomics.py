"""Atomic accesses of one element. Those that update it give its old value."""

from typing import Any, Literal

from irkit.kernel.language.markers import only_in_kernels
from irkit.kernel.language.memory import Array

__all__ = [
    "atomic_add",
    "atomic_and",
    "atomic_compare_exchange",
    "atomic_exchange",
    "atomic_load",
    "atomic_max",
    "atomic_min",
    "atomic_or",
    "atomic_store",
    "atomic_sub",
    "atomic_xor",
    "spin_loop",
]

Index = int | tuple[int, ...]
Ordering = Literal["monotonic", "acquire", "release", "acq_rel", "seq_cst"]


def atomic_add(array: Array, index: Index, value: Any, *, ordering: Ordering = "monotonic") -> Any:
    """Adds to an element."""
    only_in_kernels("atomic_add")


def atomic_sub(array: Array, index: Index, value: Any, *, ordering: Ordering = "monotonic") -> Any:
    """Subtracts from an element."""
    only_in_kernels("atomic_sub")


def atomic_min(array: Array, index: Index, value: Any, *, ordering: Ordering = "monotonic") -> Any:
    """Lowers an element to at most `value`."""
    only_in_kernels("atomic_min")


def atomic_max(array: Array, index: Index, value: Any, *, ordering: Ordering = "monotonic") -> Any:
    """Raises an element to at least `value`."""
    only_in_kernels("atomic_max")


def atomic_and(array: Array, index: Index, value: Any, *, ordering: Ordering = "monotonic") -> Any:
    """Applies `&` to an element."""
    only_in_kernels("atomic_and")


def atomic_or(array: Array, index: Index, value: Any, *, ordering: Ordering = "monotonic") -> Any:
    """Applies `|` to an element."""
    only_in_kernels("atomic_or")


def atomic_xor(array: Array, index: Index, value: Any, *, ordering: Ordering = "monotonic") -> Any:
    """Applies `^` to an element."""
    only_in_kernels("atomic_xor")


def atomic_exchange(
    array: Array, index: Index, value: Any, *, ordering: Ordering = "monotonic"
) -> Any:
    """Replaces an element."""
    only_in_kernels("atomic_exchange")


def atomic_compare_exchange(
    array: Array, index: Index, expected: Any, value: Any, *, ordering: Ordering = "monotonic"
) -> Any:
    """Replaces an element if it has the bits of `expected`."""
    only_in_kernels("atomic_compare_exchange")


def atomic_load(array: Array, index: Index, *, ordering: Ordering = "monotonic") -> Any:
    """Reads an element."""
    only_in_kernels("atomic_load")


def atomic_store(
    array: Array, index: Index, value: Any, *, ordering: Ordering = "monotonic"
) -> None:
    """Writes an element."""
    only_in_kernels("atomic_store")


def spin_loop() -> None:
    """Tells the processor that this is a retry loop."""
