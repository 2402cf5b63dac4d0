"""Globals, each of which becomes a flat array."""

from irkit.core import Converted, DialectConversionRewriter, OperandsInfo, Type, implements
from irkit.core.builtin import DenseElementsAttr, IndexType, TensorType, UnitAttr
from irkit.core.evaluation import stored
from irkit.dialects import llvm, memref
from irkit.passes.to_llvm.interfaces import ToLLVMDialect
from irkit.passes.to_llvm.memref.descriptor import flat_values, pointer_type


def _flat_elements(elements: DenseElementsAttr, element: Type) -> DenseElementsAttr:
    type = TensorType((elements.type.element_count,), element)
    if isinstance(elements.type.element_type, IndexType):
        return DenseElementsAttr.from_values(elements.stored_values, type)
    return DenseElementsAttr(type, elements.data)


@implements(ToLLVMDialect)
def lower_global(
    op: memref.Global, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    initial = op.initial_value
    if op.type.layout is not None or not isinstance(initial, DenseElementsAttr | UnitAttr | None):
        raise op.error("can only be lowered with no layout, and with dense elements if any")
    element = rewriter.convert_type(op.type.element_type)
    is_private = initial is not None and op.visibility() != "public"
    lowered = llvm.Global(
        op.sym_name,
        llvm.ArrayType(op.type.element_count, element),
        constant=op.constant,
        linkage=llvm.Linkage.private if is_private else llvm.Linkage.external,
        alignment=max(op.alignment or 1, stored(element).byte_alignment()),
        address_space=pointer_type(op.type).address_space,
    )
    if isinstance(initial, DenseElementsAttr) and initial.data:
        lowered.value = _flat_elements(initial, element)
    elif initial is not None:
        with lowered.initializer.add_block():
            llvm.Return([llvm.Zero(lowered.global_type)])
    return lowered


@implements(ToLLVMDialect)
def lower_get_global(
    op: memref.GetGlobal, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    type = op.result.type
    address = llvm.AddressOf(op.symbol, pointer_type(type)).result
    return flat_values(llvm.Zero(address.type).result, address, memref.Geometry.of(type), rewriter)
