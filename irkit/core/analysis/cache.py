"""Analyses that passes share. Any change to the IR drops them, so none can be stale."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any, TypeVar

from irkit.core.ir.changes import revision

Unit = TypeVar("Unit")
Result = TypeVar("Result")


class _Cache:
    def __init__(self) -> None:
        self.revision = revision()
        self.results: dict[tuple[object, object], Any] = {}


_active: ContextVar[_Cache | None] = ContextVar("analyses", default=None)


@contextlib.contextmanager
def sharing_analyses() -> Iterator[None]:
    """Inside this block, which a pass manager's run is, `analyze` remembers its results."""
    token = _active.set(_active.get() or _Cache())
    try:
        yield
    finally:
        _active.reset(token)


def analyze(analysis: Callable[[Unit], Result], unit: Unit) -> Result:
    """`analysis(unit)`, for any class or function of an op, region or block."""
    cache = _active.get()
    if cache is None:
        return analysis(unit)
    if cache.revision != revision():
        cache.results.clear()
        cache.revision = revision()
    if (analysis, unit) not in cache.results:
        cache.results[analysis, unit] = analysis(unit)
    result: Result = cache.results[analysis, unit]
    return result
