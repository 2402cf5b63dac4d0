"""`convert-func-to-llvm`. Several results are returned as one struct."""

from collections.abc import Sequence
from typing import Any

from irkit.core import (
    Converted,
    DialectConversionRewriter,
    OperandsInfo,
    Region,
    Type,
    TypeConverter,
    Value,
    implements,
)
from irkit.core.builtin import DictAttr, FunctionType, IntegerType, UnitAttr
from irkit.dialects import func, llvm
from irkit.passes.to_llvm.conversion import lowering_pass
from irkit.passes.to_llvm.interfaces import ToLLVMDialect
from irkit.passes.to_llvm.types import convert_signature

convert_func_to_llvm = lowering_pass("convert-func-to-llvm", func.func, __name__, whole_module=True)

Dictionaries = tuple[DictAttr, ...] | None


def _spread(given: Dictionaries, types: Sequence[Type], converter: TypeConverter) -> Dictionaries:
    """The attributes of the values that parameters or results become."""
    spread = []
    for number, type in enumerate(types):
        entries = given[number].entries if given else {}
        # C widens a small integer by its sign, which the signless type no longer shows.
        if isinstance(type, IntegerType) and not type.is_signless and 1 < type.width < 32:
            entries["llvm.signext" if type.is_signed else "llvm.zeroext"] = UnitAttr()
        converted = converter.expand(type)
        for each in converted:
            applies = len(converted) == 1 or isinstance(each, llvm.PointerType)
            spread.append(DictAttr.from_mapping(entries if applies else {}))
    return tuple(spread) if any(dictionary.names for dictionary in spread) else None


def _signature_attributes(
    op: func.Func | func.Call | func.CallIndirect, type: FunctionType, converter: TypeConverter
) -> dict[str, Any]:
    results = _spread(op.res_attrs, type.outputs, converter)
    return {
        "arg_attrs": _spread(op.arg_attrs, type.inputs, converter),
        "res_attrs": results if results and len(results) == 1 else None,
    }


@implements(ToLLVMDialect)
def lower_func(
    op: func.Func, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    attributes = dict(op.attributes)
    if "llvm.linkage" in attributes:
        attributes["linkage"] = attributes.pop("llvm.linkage")
    function = llvm.Func(
        op.sym_name,
        convert_signature(op.function_type, rewriter.converter),
        sym_visibility=op.sym_visibility,
        no_inline=op.no_inline,
        **_signature_attributes(op, op.function_type, rewriter.converter),
    )
    if attributes:
        # Some of them, such as `passthrough`, are fields of the LLVM function.
        properties = {
            name: value for name, value in function.properties.items() if name not in attributes
        }
        function.erase()
        function = llvm.Func.create(
            properties=properties, attributes=attributes, regions=[Region()]
        )
    function.body.take(op.body)
    return ()


@implements(ToLLVMDialect)
def lower_return(
    op: func.Return, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    values = operands_info.expand(op.values)
    if len(values) > 1:
        packed: Value = llvm.Poison(llvm.StructType(tuple([v.type for v in values]))).result
        for position, value in enumerate(values):
            packed = llvm.InsertValue(packed, value, (position,)).result
        values = [packed]
    llvm.Return(values)
    return ()


@implements(ToLLVMDialect)
def lower_call(
    op: func.Call | func.CallIndirect,
    rewriter: DialectConversionRewriter,
    operands_info: OperandsInfo,
) -> Converted:
    type = FunctionType(
        tuple([value.type for value in op.arguments]), tuple([value.type for value in op.outputs])
    )
    outputs = convert_signature(type, rewriter.converter).outputs
    call = llvm.Call(
        op.callee if isinstance(op, func.Call) else None,
        operands_info.expand(op.operands),
        outputs[0] if outputs else None,
        no_inline=isinstance(op, func.Call) and op.no_inline,
        **_signature_attributes(op, type, rewriter.converter),
    )
    count = len(rewriter.converter.expand_all(type.outputs))
    if count <= 1:
        return call
    return [llvm.ExtractValue.build(call.results[0], position) for position in range(count)]


@implements(ToLLVMDialect)
def lower_constant(
    op: func.Constant, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    return llvm.AddressOf(op.value)
