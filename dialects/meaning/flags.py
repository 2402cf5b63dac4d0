"""Flags that make more results poison, and predicates. Their numbers are MLIR's.

An op that has such flags keeps them in a field named `overflow`, `fastmath`, `exact`,
`disjoint` or `non_negative`, and its `RoundingMode` in one named `rounding`.
"""

import enum

from irkit.core import Op


class Overflow(enum.IntFlag):
    none = 0
    nsw = 1
    nuw = 2


class FastMath(enum.IntFlag):
    none = 0
    reassoc = 1
    nnan = 2
    ninf = 4
    nsz = 8
    arcp = 16
    contract = 32
    afn = 64
    fast = 127

    @property
    def is_approximate(self) -> bool:
        """Whether the flags allow other results than IEEE 754 gives."""
        return bool(self & ~(FastMath.nnan | FastMath.ninf))


class IntPredicate(enum.IntEnum):
    eq = 0
    ne = 1
    slt = 2
    sle = 3
    sgt = 4
    sge = 5
    ult = 6
    ule = 7
    ugt = 8
    uge = 9


class FloatPredicate(enum.IntEnum):
    false = 0
    oeq = 1
    ogt = 2
    oge = 3
    olt = 4
    ole = 5
    one = 6
    ord = 7
    ueq = 8
    ugt = 9
    uge = 10
    ult = 11
    ule = 12
    une = 13
    uno = 14
    true = 15


class RoundingMode(enum.IntEnum):
    to_nearest_even = 0
    downward = 1
    upward = 2
    toward_zero = 3
    to_nearest_away = 4


def overflow_flags(op: Op) -> Overflow:
    return getattr(op, "overflow", Overflow.none)


def fastmath_flags(op: Op) -> FastMath:
    return getattr(op, "fastmath", None) or FastMath.none
