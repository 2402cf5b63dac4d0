"""Dictionaries as scoped tables: a scope ends by dropping what was added since it began."""

from typing import Any


def truncate(table: dict[Any, Any], count: int) -> None:
    """Keep the first `count` entries."""
    if count == 0:
        table.clear()
    for _ in range(len(table) - count):
        table.popitem()
