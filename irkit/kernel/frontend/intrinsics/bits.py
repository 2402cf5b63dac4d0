"""Bit counts, `bitcast`, `mul_hi` and saturating arithmetic."""

import functools
from collections.abc import Callable
from typing import Any

from irkit.core import IRError, Op
from irkit.dialects import arith, math
from irkit.kernel import language
from irkit.kernel.frontend import prelude
from irkit.kernel.frontend.constants import as_type
from irkit.kernel.frontend.emission import call_prelude, folded
from irkit.kernel.frontend.intrinsics.registry import compiles
from irkit.kernel.frontend.kinds import INT, promote
from irkit.kernel.frontend.numbers.conversions import as_kind, cast, converted
from irkit.kernel.frontend.values import Number, Numeric, kind_of, number


def _as_integers(*values: Any) -> list[Number]:
    kind = functools.reduce(promote, map(kind_of, values))
    if not kind.type.is_integer:
        raise IRError(f"this function takes integers, not {kind}")
    return [as_kind(value, kind) for value in values]


def _count(op: Callable[..., Op], value: Any) -> Numeric:
    (bits,) = _as_integers(value)
    return cast(Number(bits.kind, folded(op(bits.value))), INT)


count_ones = compiles(language.count_ones)(functools.partial(_count, math.CtPop))
compiles(language.leading_zeros)(functools.partial(_count, math.CtLz))
compiles(language.trailing_zeros)(functools.partial(_count, math.CtTz))


@compiles(language.reverse_bits)
def _reverse_bits(value: Any) -> Any:
    (bits,) = _as_integers(value)
    return call_prelude(prelude.reverse_bits, bits, bits.kind.type.bits)


@compiles(language.mul_hi)
def _mul_hi(first: Any, second: Any) -> Numeric:
    lhs, rhs = _as_integers(first, second)
    multiply = arith.MulSIExtended if lhs.kind.is_signed else arith.MulUIExtended
    return number(lhs.kind, folded(multiply(lhs.value, rhs.value), result=1))


def _saturating(helper: Any, first: Any, second: Any) -> Numeric:
    lhs, rhs = _as_integers(first, second)
    return cast(call_prelude(helper, lhs, rhs, *lhs.kind.limits), lhs.kind)


compiles(language.saturating_add)(functools.partial(_saturating, prelude.saturating_add))
compiles(language.saturating_sub)(functools.partial(_saturating, prelude.saturating_sub))


@compiles(language.bitcast)
def _bitcast(value: Any, type: Any) -> Number:
    source, target = kind_of(value), as_type(type)
    if source.type.bits != target.type.bits:
        widths = f"{source.type.bits} and {target.type.bits} bits"
        raise IRError(f"cannot bitcast {source} to {target}: they have {widths}")
    bits = converted(value, source)
    return Number(
        target, bits if bits.type is target.ir else folded(arith.Bitcast(bits, target.ir))
    )
