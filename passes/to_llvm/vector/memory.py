"""Lowering loads and stores of vectors.

LLVM packs the lanes of a vector, while a memref gives each element whole bytes and may skip some.
Where the two layouts differ, each lane gets its own address.
"""

from collections.abc import Sequence

from irkit.core import Converted, DialectConversionRewriter, OperandsInfo, Value, implements
from irkit.core.builtin import IntegerType, VectorType, index, scalar_type
from irkit.core.evaluation import stored
from irkit.dialects import arith, llvm, vector
from irkit.passes.to_llvm.interfaces import ToLLVMDialect
from irkit.passes.to_llvm.memref import element_address


class _Lanes:
    """Where the lanes of one access are."""

    def __init__(
        self,
        op: vector.Access,
        indices: Sequence[Value],
        rewriter: DialectConversionRewriter,
        operands_info: OperandsInfo,
    ) -> None:
        self.op = op
        self.operands_info = operands_info
        self.type: VectorType = rewriter.convert_type(op.vector_type)
        self.offsets_type = self.type.with_element(IntegerType(rewriter.target.index_width))
        element = stored(rewriter.convert_type(op.memref.type.element_type))
        self.element_alignment = element.byte_alignment()
        self.alignment = op.alignment or self.element_alignment
        # A lane that is off may be anywhere, the first one too.
        in_bounds = isinstance(op, vector.Unmasked)
        self.start = element_address(
            op.memref, indices, rewriter, operands_info, in_bounds=in_bounds
        )

    @property
    def are_packed(self) -> bool:
        element = self.type.element_type
        bits = 8 * stored(element).byte_size()
        return self.op.has_unit_stride and getattr(element, "bit_width", bits) == bits

    def consecutive_pointers(self) -> Value:
        return self.pointers(vector.Step(self.type.with_element(index)).result)

    def pointers(self, offsets: Value) -> Value:
        steps = self.operands_info[offsets]
        element = scalar_type(offsets.type)
        # An address computation widens its indices itself, but as signed numbers.
        if element.is_unsigned or not self.op.has_unit_stride:
            steps = self._as_offsets(steps, element.is_unsigned)
        if not self.op.has_unit_stride:
            stride = self.operands_info.expand([self.op.memref])[-1]
            steps = llvm.Mul(steps, vector.Broadcast(stride, self.offsets_type)).result
        return llvm.GetElementPtr.build(self.start, self.type.element_type, [steps]).result

    def _as_offsets(self, steps: Value, is_unsigned: bool) -> Value:
        cast = arith.IndexCastUI if is_unsigned else arith.IndexCast
        return self.operands_info[cast(steps, steps.type.with_element(index)).result]

    def read(self, mask: Value, pass_thru: Value) -> Converted:
        if self.are_packed:
            return llvm.MaskedLoad(self.start, mask, pass_thru, alignment=self.alignment)
        pointers = self.consecutive_pointers()
        return llvm.MaskedGather(pointers, mask, pass_thru, alignment=self.element_alignment)

    def write(self, value: Value, mask: Value) -> Converted:
        if self.are_packed:
            return llvm.MaskedStore(value, self.start, mask, alignment=self.alignment)
        pointers = self.consecutive_pointers()
        return llvm.MaskedScatter(value, pointers, mask, alignment=self.element_alignment)

    def all_on(self) -> Value:
        return llvm.Constant.build(True, vector.mask_for(self.type)).result


@implements(ToLLVMDialect)
def lower_load(
    op: vector.Load, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    lanes = _Lanes(op, op.indices, rewriter, operands_info)
    if op.is_one_element or lanes.are_packed:
        return llvm.Load(
            lanes.start, lanes.type, alignment=lanes.alignment, nontemporal=op.nontemporal
        )
    return lanes.read(lanes.all_on(), llvm.Poison(lanes.type).result)


@implements(ToLLVMDialect)
def lower_store(
    op: vector.Store, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    lanes, value = _Lanes(op, op.indices, rewriter, operands_info), operands_info[op.value]
    if op.is_one_element or lanes.are_packed:
        return llvm.Store(value, lanes.start, alignment=lanes.alignment, nontemporal=op.nontemporal)
    return lanes.write(value, lanes.all_on())


@implements(ToLLVMDialect)
def lower_masked_load(
    op: vector.MaskedLoad, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    lanes = _Lanes(op, op.indices, rewriter, operands_info)
    return lanes.read(operands_info[op.mask], operands_info[op.pass_thru])


@implements(ToLLVMDialect)
def lower_masked_store(
    op: vector.MaskedStore, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    lanes = _Lanes(op, op.indices, rewriter, operands_info)
    return lanes.write(operands_info[op.value], operands_info[op.mask])


@implements(ToLLVMDialect)
def lower_gather(
    op: vector.Gather, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    lanes = _Lanes(op, op.indices, rewriter, operands_info)
    mask, pass_thru = operands_info.expand([op.mask, op.pass_thru])
    return llvm.MaskedGather(lanes.pointers(op.offsets), mask, pass_thru, alignment=lanes.alignment)


@implements(ToLLVMDialect)
def lower_scatter(
    op: vector.Scatter, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    lanes = _Lanes(op, op.indices, rewriter, operands_info)
    value, mask = operands_info.expand([op.value, op.mask])
    return llvm.MaskedScatter(value, lanes.pointers(op.offsets), mask, alignment=lanes.alignment)
