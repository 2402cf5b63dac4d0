"""Turns math ops into `func.call`s of C's math library."""

from collections.abc import Sequence

from irkit.core import Builder, Op, Rewriter, Value, define_pass, nearest_symbol_table
from irkit.core.builtin import (
    FloatType,
    FunctionType,
    VectorType,
    f32,
    f64,
    scalar_type,
    with_scalar_type,
)
from irkit.dialects import arith, func, math, meaning, vector
from irkit.passes.to_llvm.math.library import libm_name


def _call_type(op: Op) -> FloatType | None:
    """The type that libm computes `op` in; None if it has no function for it."""
    is_function = isinstance(op, meaning.FloatUnary | meaning.FloatBinary | math.Fma)
    if op.dialect is not math.math or not is_function or isinstance(op, math.Rsqrt):
        return None
    type = op.results[0].type
    is_flat_vector = isinstance(type, VectorType) and type.rank == 1 and not type.scalable
    scalar = type.element_type if is_flat_vector else type
    if not isinstance(scalar, FloatType):
        return None
    if scalar in (f32, f64):
        return scalar
    is_narrow = scalar.bit_width < f32.bit_width
    # An fma through f32 would round twice.
    return f32 if is_narrow and not isinstance(op, math.Fma) else None


def _declaration(op: Op, scalar: FloatType) -> func.Func | None:
    """None if the module has another use for the function's name."""
    table = nearest_symbol_table(op)
    if table is None:
        return None
    name, type = libm_name(op, scalar), FunctionType((scalar,) * len(op.operands), (scalar,))
    found = table.lookup(name)
    if found is None:
        with Builder.at_start(table.regions[0].entry, location=op):
            return func.Func(name, type, sym_visibility="private")
    if isinstance(found, func.Func) and found.is_declaration() and found.function_type is type:
        return found
    return None


def _call(function: func.Func, operands: Sequence[Value]) -> Value:
    type = operands[0].type
    if not isinstance(type, VectorType):
        return func.Call.build(function, operands).results[0]
    lanes = [
        _call(function, [vector.Extract.build(operand, lane).result for operand in operands])
        for lane in range(type.element_count)
    ]
    return vector.FromElements(lanes, type).result


@define_pass()
def convert_math_to_libm(root: Op) -> None:
    """Replaces math ops by calls of libm, lane by lane, and narrow floats through f32."""
    with Rewriter() as rewriter:
        for op in root.walk():
            scalar = _call_type(op)
            function = None if scalar is None else _declaration(op, scalar)
            if scalar is None or function is None:
                continue
            rewriter.move_to(op)
            type = op.results[0].type
            if scalar_type(type) is scalar:
                rewriter.replace(op, _call(function, op.operands))
                continue
            wide = with_scalar_type(type, scalar)
            operands = [arith.ExtF(operand, wide).result for operand in op.operands]
            rewriter.replace(op, arith.TruncF(_call(function, operands), type))
