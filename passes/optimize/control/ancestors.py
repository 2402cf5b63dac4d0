"""Searching the path to the root of a tree in logarithmic time.

Myers, "An Applicative Random-Access Stack", 1983.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Path(Generic[T]):
    """An item, and the path that leads to its parent."""

    __slots__ = ("_far", "_length", "item", "parent")

    def __init__(self, item: T, parent: Path[T] | None) -> None:
        self.item = item
        self.parent = parent
        self._length: int = parent._length + 1 if parent else 0
        self._far: Path[T] = parent or self
        if parent is not None:
            far, farther = parent._far, parent._far._far
            if parent._length - far._length == far._length - farther._length:
                self._far = farther

    def nearest(self, holds: Callable[[T], bool]) -> T:
        """The first item that `holds`, which must then be true of all up to the root."""
        path = self
        while path.parent is not None and not holds(path.item):
            path = path.parent if holds(path._far.item) else path._far
        return path.item
