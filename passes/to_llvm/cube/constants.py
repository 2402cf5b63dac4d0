"""Constants keep their bits, so an fp8 becomes the i8 that holds its encoding."""

from irkit.core import Converted, DialectConversionRewriter, OperandsInfo, implements
from irkit.core.builtin import DenseElementsAttr, FloatType, scalar_type, with_scalar_type
from irkit.dialects import arith, cube, llvm
from irkit.passes.to_llvm.interfaces import ToLLVMDialect


@implements(ToLLVMDialect)
def lower_constant(
    op: cube.Constant, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    value, type = op.value, op.result.type
    if isinstance(value, cube.ZeroAttr):
        return [llvm.Zero(each) for each in rewriter.converter.expand(type)]
    if isinstance(scalar_type(type), FloatType):
        return arith.Constant(value)
    signless = rewriter.convert_type(scalar_type(type))
    numbers = value.stored_values if isinstance(value, DenseElementsAttr) else (value.evaluate(),)
    for number in numbers:
        if not signless.minimum <= number <= signless.mask:
            raise op.error(
                f"holds {number}, which is out of range for a {signless.width}-bit index"
            )
    held = numbers if isinstance(value, DenseElementsAttr) else numbers[0]
    return arith.Constant.build(held, with_scalar_type(type, signless))
