"""Calls of libm, for the functions that LLVM has no intrinsic for."""

from irkit.core import Converted, DialectConversionRewriter, Op, OperandsInfo, Value
from irkit.core.builtin import FloatType, VectorType, i32, scalar_type
from irkit.dialects import llvm, math
from irkit.passes.to_llvm.arith.lowering import lowers_numbers
from irkit.passes.to_llvm.arith.working_types import packed
from irkit.passes.to_llvm.conversion import declare_function
from irkit.passes.to_llvm.math.floats import promoted_operands

WithoutIntrinsic = (
    math.Acosh
    | math.Asinh
    | math.Atanh
    | math.Cbrt
    | math.Erf
    | math.Erfc
    | math.ExpM1
    | math.Log1p
)

_OTHER_NAMES = {"absf": "fabs", "powf": "pow"}
_SUFFIXES = {"f32": "f", "f64": "", "f80": "l", "f128": "f128"}


def libm_name(op: Op, scalar: FloatType) -> str:
    name = op.name.removeprefix("math.")
    return _OTHER_NAMES.get(name, name) + _SUFFIXES[scalar.name]


def _call_for_each_lane(function: llvm.Func, vector: Value) -> Value:
    result = vector
    for lane in range(vector.type.element_count):
        position: Value = llvm.Constant.build(lane, i32).result
        (value,) = llvm.Call.build(function, [llvm.ExtractElement(vector, position)]).results
        result = llvm.InsertElement(result, value, position).result
    return result


@lowers_numbers
def lower_to_call(
    op: WithoutIntrinsic, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted | None:
    if getattr(op.result.type, "scalable", ()):
        return None
    (operand,) = promoted_operands(op, operands_info)
    scalar = scalar_type(operand.type)
    function = declare_function(op, libm_name(op, scalar), [scalar], scalar)
    if isinstance(operand.type, VectorType):
        result = _call_for_each_lane(function, operand)
    else:
        (result,) = llvm.Call.build(function, [operand]).results
    return packed(result, scalar_type(op.result.type))
