"""Lowering reductions, with and without a mask."""

from collections.abc import Callable

from irkit.core import Converted, DialectConversionRewriter, Op, OperandsInfo, Value, implements
from irkit.core.builtin import FloatType
from irkit.dialects import arith, llvm, vector
from irkit.dialects.meaning import FastMath
from irkit.dialects.meaning.reduction import CombiningKind, identity_element
from irkit.passes.to_llvm.interfaces import ToLLVMDialect

# For each kind, the op that reduces a vector and the op that combines two scalars.
_Ops = dict[CombiningKind, tuple[Callable[..., Op], Callable[..., Op]]]

_INTEGER_OPS: _Ops = {
    CombiningKind.add: (llvm.ReduceAdd, arith.AddI),
    CombiningKind.mul: (llvm.ReduceMul, arith.MulI),
    CombiningKind.minui: (llvm.ReduceUMin, arith.MinUI),
    CombiningKind.minsi: (llvm.ReduceSMin, arith.MinSI),
    CombiningKind.maxui: (llvm.ReduceUMax, arith.MaxUI),
    CombiningKind.maxsi: (llvm.ReduceSMax, arith.MaxSI),
    CombiningKind.and_: (llvm.ReduceAnd, arith.AndI),
    CombiningKind.or_: (llvm.ReduceOr, arith.OrI),
    CombiningKind.xor: (llvm.ReduceXor, arith.XOrI),
}

_FLOAT_OPS: _Ops = {
    CombiningKind.add: (llvm.ReduceFAdd, arith.AddF),
    CombiningKind.mul: (llvm.ReduceFMul, arith.MulF),
    CombiningKind.minnumf: (llvm.ReduceFMin, arith.MinNumF),
    CombiningKind.maxnumf: (llvm.ReduceFMax, arith.MaxNumF),
    CombiningKind.minimumf: (llvm.ReduceFMinimum, arith.MinimumF),
    CombiningKind.maximumf: (llvm.ReduceFMaximum, arith.MaximumF),
}

_STARTS = {CombiningKind.add: 0.0, CombiningKind.mul: 1.0}


@implements(ToLLVMDialect)
def lower_reduction(
    op: vector.Reduction, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted | None:
    if op.is_masked:
        return None
    if isinstance(op.result.type, FloatType):
        return _reduce_floats(op, operands_info)
    reduce, combine = _INTEGER_OPS[op.kind]
    reduced = reduce(operands_info[op.source])
    return combine(operands_info[op.accumulator], reduced) if op.accumulator else reduced


def _reduce_floats(op: vector.Reduction, operands_info: OperandsInfo) -> Converted:
    reduce, combine = _FLOAT_OPS[op.kind]
    start = op.accumulator
    if start is None and op.kind in _STARTS:
        start = arith.Constant.build(_STARTS[op.kind], op.result.type).result
    if not llvm.is_compatible(op.result.type):
        return _reduce_by_lane(op, start)
    source = operands_info[op.source]
    if start and op.kind in _STARTS:
        return reduce(operands_info[start], source, fastmath=op.fastmath)
    reduced = reduce(source, fastmath=op.fastmath)
    return combine(start, reduced, fastmath=op.fastmath) if start else reduced


def _reduce_by_lane(op: vector.Reduction, start: Value | None) -> Value:
    """For floats that LLVM holds as integers."""
    _, combine = _FLOAT_OPS[op.kind]
    lanes = vector.ToElements(op.source).elements
    total, *others = (start, *lanes) if start else lanes
    for lane in others:
        total = combine(total, lane, fastmath=op.fastmath).results[0]
    return total


@implements(ToLLVMDialect)
def lower_mask(
    op: vector.Mask, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    """Lanes that are off get the identity element, which may be a NaN or an infinity."""
    inner = op.reduction
    identity = arith.Constant.build(identity_element(inner.kind, op.result.type), inner.source.type)
    counted = arith.Select(op.mask, inner.source, identity)
    fastmath = inner.fastmath
    if inner.kind not in _STARTS:
        fastmath &= ~(FastMath.nnan | FastMath.ninf)
    return vector.Reduction(inner.kind, counted, inner.accumulator, fastmath=fastmath)
