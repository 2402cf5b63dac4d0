"""Pairs of casts that one cast, or none, can replace."""

from irkit.core import Op, Replacement, Type, Value, canonical
from irkit.core.builtin import FloatType, IndexType
from irkit.core.builtin.float_formats import NonFinite
from irkit.dialects.meaning.casts import (
    ExtendFloat,
    FloatCast,
    FromSigned,
    FromUnsigned,
    IntegerCast,
    SignedIndexCast,
    SignExtend,
    Truncate,
    TruncateFloat,
    UnsignedIndexCast,
    ZeroExtend,
)
from irkit.dialects.meaning.constraints import is_signless
from irkit.dialects.meaning.patterns.matching import build_like, least_width

Resize = IntegerCast | SignedIndexCast | UnsignedIndexCast


def unextended(left: Op | None, right: Op | None) -> tuple[Value, Value] | None:
    """The operands of two extensions of one kind from one type."""
    if left is None or right is None or type(left) is not type(right):
        return None
    if SignExtend not in left.interfaces and ZeroExtend not in left.interfaces:
        return None
    (lhs,), (rhs,) = left.operands, right.operands
    return (lhs, rhs) if lhs.type is rhs.type else None


def _is_plain_integer(type: Type) -> bool:
    return is_signless(type) or isinstance(type, IndexType)


def _resize(op: Resize, value: Value, source: Type, *, signed: bool) -> Replacement:
    """`value`, whose scalar type is `source`, as the type of the result of `op`."""
    kind: type[Op]
    if source is op.target:
        return value
    if isinstance(source, IndexType) or isinstance(op.target, IndexType):
        kind = SignedIndexCast if signed else UnsignedIndexCast
    elif op.target.bit_width < source.bit_width:  # type: ignore[attr-defined]
        kind = Truncate
    else:
        kind = SignExtend if signed else ZeroExtend
    return build_like(op, kind, value, op.result.type)


@canonical
def merge_resizes(op: Resize) -> Replacement:
    first = op.operands[0].op
    if not isinstance(first, Resize):
        return None
    source, middle, target = first.source, first.target, op.target
    if not all(map(_is_plain_integer, (source, middle, target))):
        return None
    narrowest = least_width(middle)
    adds_no_bits = narrowest >= target.bit_width
    if isinstance(first, FromUnsigned):
        # A zero extension that surely adds a bit leaves a sign of zero.
        spare_bits = 0 if isinstance(op, FromUnsigned) else 1
        extends_alike = narrowest >= source.bit_width + spare_bits
    else:
        extends_alike = narrowest >= source.bit_width and isinstance(op, FromSigned)
    if adds_no_bits or extends_alike:
        return _resize(op, first.operand, source, signed=not isinstance(first, FromUnsigned))
    return None


def _holds_all_of(wide: FloatType, narrow: FloatType) -> bool:
    outer, inner = wide.format, narrow.format
    if outer.non_finite is not NonFinite.IEEE or outer.width < 16:
        return False
    return outer.exponent_bits >= inner.exponent_bits and outer.mantissa_bits >= inner.mantissa_bits


@canonical
def skip_exact_extension(op: FloatCast) -> Replacement:
    first = op.operands[0].op
    if not isinstance(first, ExtendFloat) or not _holds_all_of(first.target, first.source):
        return None
    source, target = first.source, op.target
    if source is target:
        return first.operand
    if target.bit_width == source.bit_width:
        return None
    if (target.bit_width < source.bit_width) == isinstance(op, TruncateFloat):
        op.operand = first.operand
        return op
    if getattr(op, "rounding", None):
        return None
    return build_like(op, ExtendFloat, first.operand, op.result.type)
