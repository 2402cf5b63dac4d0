"""Arrays that a kernel declares, and barriers."""

from typing import Any, Protocol

from irkit.kernel.language.markers import only_in_kernels

__all__ = ["Array", "local", "shared", "sync_cube", "sync_plane", "sync_storage"]


class Array(Protocol):
    """What a kernel can do with an array. It serves to annotate parameters."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def size(self) -> int: ...
    @property
    def ndim(self) -> int: ...
    @property
    def dtype(self) -> Any: ...
    def __len__(self) -> int: ...
    def __getitem__(self, index: Any, /) -> Any: ...
    def __setitem__(self, index: Any, value: Any, /) -> None: ...


def shared(type: Any, shape: int | tuple[int, ...]) -> Array:
    """An array of a constant shape that the units of a cube share. It starts undefined."""
    only_in_kernels("shared")


def local(type: Any, shape: int | tuple[int, ...]) -> Array:
    """An array of a constant shape that is the unit's own. It starts undefined."""
    import numpy

    return numpy.empty(shape, type)


def sync_cube() -> None:
    """Waits for the live units of the cube, and makes their writes visible to each other."""
    only_in_kernels("sync_cube")


def sync_plane() -> None:
    """Waits for the live units of the plane, and makes their writes visible to each other."""
    only_in_kernels("sync_plane")


def sync_storage() -> None:
    """Waits for the live units of the cube, and orders their accesses of global arrays."""
    only_in_kernels("sync_storage")
