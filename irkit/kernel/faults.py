"""The exception of a fault in a kernel, which is the same on every target."""

from __future__ import annotations

import linecache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from irkit.passes.targets.description import FaultSite

_EXCEPTIONS: dict[str, tuple[type[Exception], str]] = {
    "zero_division": (ZeroDivisionError, "integer division or modulo by zero"),
    "assertion": (AssertionError, "assertion failed"),
    "value": (ValueError, "invalid value"),
}


def fault_of(site: FaultSite, index: int = 0, size: int = 0) -> Exception:
    """`index` and `size` are those of a failed index check."""
    place = f"{site['file']}:{site['line']}: " if site["file"] else ""
    error = _exception(site, place, index, size)
    # IR text may name any file, so only source that Python has already read is shown.
    if site["file"] in linecache.cache and (line := linecache.getline(site["file"], site["line"])):
        error.add_note(f"    {line.strip()}")
    return error


def _exception(site: FaultSite, place: str, index: int, size: int) -> Exception:
    if site["kind"] == "index":
        return IndexError(
            f"{place}index {index} is out of bounds for axis {site['axis']} "
            f"of '{site['array']}', which has size {size}"
        )
    if site["kind"] == "divergence":
        from irkit.core.errors import IRError
        from irkit.core.location import UNKNOWN_LOCATION, FileLocation

        position = FileLocation(site["file"], site["line"], site["column"])
        location = position if place else UNKNOWN_LOCATION
        return IRError(f"{site['message']}; interpret the kernel to see which", location)
    kind, default = _EXCEPTIONS[site["kind"]]
    return kind(place + (site["message"] or default))
