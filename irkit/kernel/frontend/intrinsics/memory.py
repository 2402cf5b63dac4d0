"""Shared and local arrays, and barriers."""

import math
from typing import Any

from irkit.core import IRError, Type
from irkit.dialects import cube
from irkit.kernel import language
from irkit.kernel.frontend.constants import as_type
from irkit.kernel.frontend.emission import emission
from irkit.kernel.frontend.intrinsics.registry import compiles
from irkit.kernel.frontend.values import Array, known_integer

_MOST_BYTES = 1 << 31


def _declared(type: Any, shape: Any, copies: int = 1) -> tuple[tuple[int, ...], Type]:
    element = as_type(type).stored
    given = shape if isinstance(shape, tuple) else (shape,)
    sizes = tuple(known_integer(size, "the size of an array") for size in given)
    if any(size < 0 for size in sizes):
        raise IRError(f"the shape {sizes} has a negative size")
    needed = copies * math.prod(sizes) * cube.BufferType(sizes, element).element_size
    if needed > _MOST_BYTES:
        raise IRError(
            f"this array takes {needed:,} bytes in each cube, and the most is 2 GiB; "
            "pass it as an argument"
        )
    emission().declaration_count += 1
    return sizes, element


@compiles(language.shared)
def _shared(type: Any, shape: Any) -> Array:
    declared = _declared(type, shape)
    return Array(emission().hoisted(object(), lambda: cube.Shared.build(*declared)))


@compiles(language.local)
def _local(type: Any, shape: Any) -> Array:
    units = math.prod(emission().kernel.cube_dim)
    return Array(cube.Local.build(*_declared(type, shape, copies=units)).result)


@compiles(language.sync_cube)
def _sync_cube() -> None:
    cube.Sync(cube.Scope.cube)


@compiles(language.sync_plane)
def _sync_plane() -> None:
    cube.Sync(cube.Scope.plane)


@compiles(language.sync_storage)
def _sync_storage() -> None:
    cube.Sync(cube.Scope.storage)
