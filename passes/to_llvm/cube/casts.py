"""`cube.cast`, as casts of the arith dialect, which is lowered in its turn."""

import math
from typing import Any

from irkit.core import Converted, DialectConversionRewriter, OperandsInfo, Value, implements
from irkit.core.builtin import FloatType, IntegerType, f32, i1, scalar_type, with_scalar_type
from irkit.dialects import arith, cube
from irkit.dialects.meaning import FloatPredicate, IntPredicate
from irkit.passes.to_llvm.interfaces import ToLLVMDialect


def _filled(number: Any, like: Value) -> Value:
    return arith.Constant.build(number, like.type).result


def _width(value: Value) -> int:
    width: int = scalar_type(value.type).bit_width
    return width


def _at_least_f32(value: Value) -> Value:
    """The same number. Any two narrower floats can meet there, and its comparisons are native."""
    if _width(value) >= f32.bit_width:
        return value
    return arith.ExtF(value, with_scalar_type(value.type, f32)).result


def _resized(value: Value, target: IntegerType, is_signed: bool) -> Value:
    if target.width == _width(value):
        return value
    extend = arith.ExtSI if is_signed else arith.ExtUI
    resize = extend if target.width > _width(value) else arith.TruncI
    return resize(value, with_scalar_type(value.type, target)).result


def _float_to_float(value: Value, target: FloatType) -> Value:
    value = _at_least_f32(value)
    if target in cube.FP8_TYPES:
        largest = target.format.decode(target.format.encode(math.inf, saturate=True))
        value = _replaced_if(FloatPredicate.ogt, value, largest, largest, value)
        value = _replaced_if(FloatPredicate.olt, value, -largest, -largest, value)
    if scalar_type(value.type) is target:
        return value
    resize = arith.ExtF if target.bit_width > _width(value) else arith.TruncF
    return resize(value, with_scalar_type(value.type, target)).result


def _replaced_if(
    predicate: FloatPredicate, tested: Value, bound: float, replacement: Any, value: Value
) -> Value:
    holds = arith.CmpF(predicate, tested, _filled(bound, tested))
    return arith.Select(holds, _filled(replacement, value), value).result


def _float_to_integer(value: Value, target: IntegerType, is_signed: bool) -> Value:
    value = _at_least_f32(value)
    lowest = target.minimum if is_signed else 0
    highest = lowest + target.mask
    convert = arith.FPToSI if is_signed else arith.FPToUI
    # This is poison out of range, where one of the selects passes it over.
    integer = convert(value, with_scalar_type(value.type, target)).result
    integer = _replaced_if(FloatPredicate.oge, value, highest + 1, highest, integer)
    integer = _replaced_if(FloatPredicate.ole, value, lowest, lowest, integer)
    return _replaced_if(FloatPredicate.uno, value, 0, 0, integer)


def _integer_to_float(value: Value, target: FloatType, is_signed: bool) -> Value:
    convert = arith.SIToFP if is_signed else arith.UIToFP
    if target not in cube.FP8_TYPES:
        return convert(value, with_scalar_type(value.type, target)).result
    # An integer that f32 must round is far past the largest fp8, so this rounds once.
    return _float_to_float(convert(value, with_scalar_type(value.type, f32)).result, target)


def _is_signed(type: Any) -> bool:
    return type is not i1 and not type.is_unsigned


@implements(ToLLVMDialect)
def lower_cast(
    op: cube.Cast, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    source, target = op.source, op.target
    if source is target:
        return operands_info[op.operand]
    if isinstance(source, FloatType):
        if isinstance(target, FloatType):
            return _float_to_float(op.operand, target)
        if target is i1:
            value = _at_least_f32(op.operand)
            return arith.CmpF(FloatPredicate.une, value, _filled(0, value))
        return _float_to_integer(op.operand, rewriter.convert_type(target), _is_signed(target))
    value = operands_info[op.operand]
    if isinstance(target, FloatType):
        return _integer_to_float(value, target, _is_signed(source))
    if target is i1:
        return arith.CmpI(IntPredicate.ne, value, _filled(0, value))
    return _resized(value, rewriter.convert_type(target), _is_signed(source))
