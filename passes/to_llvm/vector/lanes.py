"""Lowering the ops that make vectors and move their lanes."""

from collections.abc import Sequence

from irkit.core import (
    Converted,
    DialectConversionRewriter,
    OperandsInfo,
    Value,
    implements,
)
from irkit.core.builtin import VectorType, i32, index
from irkit.dialects import arith, llvm, math, vector
from irkit.passes.to_llvm.interfaces import ToLLVMDialect


def _lane_number(position: int | Value, operands_info: OperandsInfo) -> Value:
    if isinstance(position, int):
        return llvm.Constant.build(position, i32).result
    return operands_info[position]


def _with_first_lanes(
    scalars: Sequence[Value], type: VectorType, operands_info: OperandsInfo
) -> Value:
    built: Value = llvm.Poison(type).result
    for lane, scalar in enumerate(scalars):
        position = _lane_number(lane, operands_info)
        built = llvm.InsertElement(built, operands_info[scalar], position).result
    return built


@implements(ToLLVMDialect)
def lower_broadcast(
    op: vector.Broadcast, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    source = operands_info[op.source]
    if op.source.type is op.result.type:
        return source
    type = rewriter.convert_type(op.result.type)
    if not isinstance(source.type, VectorType):
        source = _with_first_lanes([op.source], type, operands_info)
    return llvm.ShuffleVector.build(source, source, [0] * type.element_count)


@implements(ToLLVMDialect)
def lower_from_elements(
    op: vector.FromElements, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    return _with_first_lanes(op.elements, rewriter.convert_type(op.result.type), operands_info)


@implements(ToLLVMDialect)
def lower_to_elements(
    op: vector.ToElements, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    return [vector.Extract.build(op.source, lane) for lane in range(len(op.elements))]


@implements(ToLLVMDialect)
def lower_extract(
    op: vector.Extract, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    source = operands_info[op.source]
    if op.position is None:
        return source
    return llvm.ExtractElement(source, _lane_number(op.position, operands_info))


@implements(ToLLVMDialect)
def lower_insert(
    op: vector.Insert, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    value = operands_info[op.value]
    if op.position is None:
        return value
    position = _lane_number(op.position, operands_info)
    return llvm.InsertElement(operands_info[op.dest], value, position)


def _padded(source: Value, count: int) -> Value:
    own = source.type.element_count
    if own == count:
        return source
    mask = [*range(own), *[vector.POISON_LANE] * (count - own)]
    return llvm.ShuffleVector.build(source, source, mask).result


@implements(ToLLVMDialect)
def lower_shuffle(
    op: vector.Shuffle, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    """LLVM shuffles vectors of one length, so the shorter one is padded."""
    first_count = op.first.type.element_count
    count = max(first_count, op.second.type.element_count)
    first, second = (_padded(operands_info[source], count) for source in op.operands)
    mask = [lane if lane < first_count else lane - first_count + count for lane in op.mask]
    return llvm.ShuffleVector.build(first, second, mask)


@implements(ToLLVMDialect)
def lower_constant_lanes(
    op: vector.Step | vector.ConstantMask,
    rewriter: DialectConversionRewriter,
    operands_info: OperandsInfo,
) -> Converted:
    return arith.Constant.build(op.evaluate(), op.result.type)


@implements(ToLLVMDialect)
def lower_create_mask(
    op: vector.CreateMask, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    """Once the count is clamped, it can be compared in lanes half as wide as an index."""
    lanes = op.result.type.element_count
    count = arith.MaxSI(op.count, arith.Constant.build(0, index))
    clamped = arith.IndexCast(arith.MinSI(count, arith.Constant.build(lanes, index)), i32)
    type = op.result.type.with_element(i32)
    numbers = arith.Constant.build(tuple(range(lanes)), type)
    return arith.CmpI(arith.IntPredicate.slt, numbers, vector.Broadcast(clamped, type))


@implements(ToLLVMDialect)
def lower_bitcast(
    op: vector.Bitcast, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    source, type = operands_info[op.source], rewriter.convert_type(op.result.type)
    return source if source.type is type else llvm.Bitcast(source, type)


@implements(ToLLVMDialect)
def lower_fma(
    op: vector.Fma, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    return math.Fma(op.lhs, op.rhs, op.addend)
