"""Shared and local arrays, and barriers."""

from typing import Any

from irkit.core import IRError, Type
from irkit.dialects import cube
from irkit.kernel import language
from irkit.kernel.frontend.constants import as_type
from irkit.kernel.frontend.emission import emission
from irkit.kernel.frontend.intrinsics.registry import compiles
from irkit.kernel.frontend.values import Array, known_integer


def _declared(type: Any, shape: Any) -> tuple[tuple[int, ...], Type]:
    element = as_type(type).stored
    given = shape if isinstance(shape, tuple) else (shape,)
    sizes = tuple(known_integer(size, "the size of an array") for size in given)
    if any(size < 0 for size in sizes):
        raise IRError(f"the shape {sizes} has a negative size")
    emission().declaration_count += 1
    return sizes, element


@compiles(language.shared)
def _shared(type: Any, shape: Any) -> Array:
    declared = _declared(type, shape)
    return Array(emission().hoisted(object(), lambda: cube.Shared.build(*declared)))


@compiles(language.local)
def _local(type: Any, shape: Any) -> Array:
    return Array(cube.Local.build(*_declared(type, shape)).result)


@compiles(language.sync_cube)
def _sync_cube() -> None:
    cube.Sync(cube.Scope.cube)


@compiles(language.sync_plane)
def _sync_plane() -> None:
    cube.Sync(cube.Scope.plane)


@compiles(language.sync_storage)
def _sync_storage() -> None:
    cube.Sync(cube.Scope.storage)
