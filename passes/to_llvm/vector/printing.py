"""Lowering `vector.print` to one call of `printf`, so that programs need no library but libc."""

from irkit.core import Converted, DialectConversionRewriter, OperandsInfo, Value, implements
from irkit.core.builtin import FloatType, VectorType, f64, i32, i64
from irkit.dialects import arith, llvm, vector
from irkit.passes.to_llvm.conversion import declare_function, string_constant
from irkit.passes.to_llvm.interfaces import ToLLVMDialect


@implements(ToLLVMDialect)
def lower_print(
    op: vector.Print, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    if op.string is not None:
        template, arguments = "%s", [string_constant(op, op.string)]
    else:
        fields = [_field(op, number, operands_info) for number in _numbers(op.source)]
        template = op.compose([directive for directive, _ in fields])
        arguments = [argument for _, argument in fields]
    printf = declare_function(op, "printf", [llvm.ptr], i32, variadic=True)
    llvm.Call.build(printf, [string_constant(op, template), *arguments])
    # Otherwise the text would come out after what Python prints later, or be lost in a crash.
    llvm.Call.build(declare_function(op, "fflush", [llvm.ptr], i32), [llvm.Zero(llvm.ptr)])
    return ()


def _numbers(source: Value | None) -> tuple[Value, ...]:
    if source is None:
        return ()
    return vector.ToElements(source).elements if isinstance(source.type, VectorType) else (source,)


def _field(op: vector.Print, number: Value, operands_info: OperandsInfo) -> tuple[str, Value]:
    """The directive for a number, and the number as `printf` takes it."""
    type = number.type
    if type.bit_width > 64:
        raise op.error(f"cannot print {type} in native code, where numbers have at most 64 bits")
    if isinstance(type, FloatType):
        return "%g", operands_info[number if type is f64 else arith.ExtF(number, f64).result]
    is_unsigned = vector.prints_as_unsigned(type)
    argument = operands_info[number]
    if argument.type is not i64:
        argument = (llvm.ZExt if is_unsigned else llvm.SExt)(argument, i64).result
    return "%llu" if is_unsigned else "%lld", argument
