"""Functions of integers."""

from irkit.core import Converted, DialectConversionRewriter, OperandsInfo
from irkit.dialects import llvm, math
from irkit.passes.to_llvm.arith.bits import Bits
from irkit.passes.to_llvm.arith.lowering import converted_operands, lowers_numbers


@lowers_numbers
def lower_integer_unary(
    op: math.AbsI | math.CtLz | math.CtTz | math.CtPop,
    rewriter: DialectConversionRewriter,
    operands_info: OperandsInfo,
) -> Converted:
    operand = operands_info[op.operand]
    match op:
        case math.AbsI():
            return llvm.Abs(operand, poison_at_edge=False)
        case math.CtLz():
            return llvm.CtLz(operand, poison_at_edge=False)
        case math.CtTz():
            return llvm.CtTz(operand, poison_at_edge=False)
        case _:
            return llvm.CtPop(operand)


@lowers_numbers
def lower_power(
    op: math.IPowI, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    """Squares and multiplies for each bit of the exponent. With no loop, it suits vectors too."""
    base, exponent = map(Bits, converted_operands(op, operands_info))
    power, square = base.like(1), base
    for bit in range(base.scalar.width - 1):
        power = power.where((exponent >> bit).resized(1), power * square)
        square *= square
    # To a negative power, 1 and -1 give what they give to a positive one, and all others 0.
    vanishes = exponent.is_less(0) & base.magnitude().differs_from(1)
    return power.where(vanishes, 0).value
