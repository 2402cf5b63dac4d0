"""What one run of a function lets a caller see, and when one outcome refines another."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import attrs

from irkit.core.checking.sampling import SampledType
from irkit.core.interpret.memory import Pointer
from irkit.core.interpret.values import POISON
from irkit.core.ir.attribute import Type

_TOLERANCE_PER_SPREAD = 8
_LONGEST_TEXT = 300

END, RESULT, OUTPUT = "its end", "the result", "the output"


@attrs.frozen
class Near:
    """A float that fast-math flags leave free within bounds."""

    low: float
    high: float

    def __repr__(self) -> str:
        return f"{self.low!r}..{self.high!r}"


@attrs.frozen
class Bytes:
    """The contents of untyped memory: a number or poison for each byte."""

    cells: tuple[Any, ...]

    def __repr__(self) -> str:
        return "0x" + "".join("??" if cell is POISON else f"{cell:02x}" for cell in self.cells)


@attrs.frozen
class Ending:
    """Whether a run aborted. The words for why change with lowering, so they are not compared."""

    is_abort: bool
    why: str = attrs.field(default="", eq=False)

    def __repr__(self) -> str:
        return f"an abort ({self.why})" if self.is_abort else "a return"


@attrs.frozen
class Outcome:
    """`seen` has the end, the results, each array argument, the output and each global reached."""

    seen: Mapping[str, Any]
    # What each of those globals held at the start, by its symbol's name.
    initial: Mapping[str, Bytes]
    steps: int


def observe(value: Any, type: Type | None) -> Any:
    sampled = SampledType.of(type) if type and value is not POISON else None
    if sampled:
        return sampled.observe(value)
    if isinstance(value, Pointer):
        return POISON  # An address is no part of a program's meaning.
    if isinstance(value, tuple):
        return tuple([observe(member, None) for member in value])
    return value


def observe_bytes(pointer: Pointer) -> Bytes:
    memory = pointer.allocation
    assert memory is not None
    cells = [POISON if bad else byte for byte, bad in zip(memory.data, memory.poison, strict=True)]
    for offset in memory.pointers:
        cells[offset : offset + 8] = [POISON] * 8
    return Bytes(tuple(cells))


def loosen(variants: Sequence[Any]) -> Any:
    """What allows each of the values that one computation gave with different rounding."""
    first = variants[0]
    if all(isinstance(each, tuple) and len(each) == len(first) for each in variants):
        return tuple(map(loosen, zip(*variants, strict=True)))
    if all(refines(first, each) and refines(each, first) for each in variants):
        return first
    if all(isinstance(each, float) and math.isfinite(each) for each in variants):
        margin = (max(variants) - min(variants)) * _TOLERANCE_PER_SPREAD
        return Near(min(variants) - margin, max(variants) + margin)
    return POISON


def refines(before: Any, after: Any) -> bool:
    """Poison may become anything, and all NaNs are one."""
    if before is POISON:
        return True
    if isinstance(before, tuple):
        if after is POISON:
            return all(refines(member, POISON) for member in before)
        same_length = isinstance(after, tuple) and len(before) == len(after)
        return same_length and all(map(refines, before, after))
    if after is POISON:
        return False
    if isinstance(before, Near):
        return isinstance(after, float) and before.low <= after <= before.high
    if isinstance(before, float) and isinstance(after, float):
        both_nan = math.isnan(before) and math.isnan(after)
        return both_nan or (before == after and math.copysign(1, before) == math.copysign(1, after))
    if isinstance(before, Bytes) and isinstance(after, Bytes):
        return len(before.cells) == len(after.cells) and all(
            refines(old, new) or _within_nans(before, after, offset)
            for offset, (old, new) in enumerate(zip(before.cells, after.cells, strict=True))
        )
    return bool(before == after)


def _within_nans(before: Bytes, after: Bytes, offset: int) -> bool:
    """Whether the byte is part of what reads as a NaN in both; the types there are not known."""
    for code in "efd":
        size = struct.calcsize(code)
        start = offset - offset % size
        words = [each.cells[start : start + size] for each in (before, after)]
        if all(len(word) == size and POISON not in word for word in words) and all(
            math.isnan(struct.unpack("<" + code, bytes(word))[0]) for word in words
        ):
            return True
    return False


def global_words(symbol: str) -> str:
    return f"the global @{symbol}"


def difference(before: Outcome, after: Outcome, is_lasting: Callable[[str], bool]) -> str | None:
    """Words for the first thing that `after` does not refine.

    `is_lasting` tells whether both programs define a global that only one of the runs reached.
    """
    old, new = dict(before.seen), dict(after.seen)
    for symbol, contents in {**before.initial, **after.initial}.items():
        if is_lasting(symbol):
            old.setdefault(global_words(symbol), contents)
            new.setdefault(global_words(symbol), contents)
    if new[END].is_abort and old[OUTPUT] is not POISON:
        # A lowered assertion prints its message first.
        new[OUTPUT] = new[OUTPUT][: len(old[OUTPUT])]
    for name, value in old.items():
        if name in new and not refines(value, new[name]):
            return f"{name} was {shown(value)}, and is now {shown(new[name])}"
    return None


def shown(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "..."
