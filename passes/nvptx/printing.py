"""`expand-device-print`: `cube.print` becomes one call of `vprintf`."""

from irkit.core import Builder, Op, Value, define_pass
from irkit.core.builtin import FloatType, f64, i1, i32, i64
from irkit.dialects import arith, cube, llvm
from irkit.dialects.nvvm.library import MOST_PRINTED_VALUES
from irkit.passes.nvptx.building import local_memory, store_word
from irkit.passes.to_llvm.symbols import declare_function, string_constant

# Enough to tell any two numbers of a width apart.
_DIGITS = {8: 3, 16: 5, 32: 9, 64: 17}


@define_pass()
def expand_device_print(kernel: cube.Kernel) -> None:
    """Turns `cube.print` into a call of `vprintf`, with its values in local memory."""
    for op in kernel.walk(cube.Print):
        if len(op.values) > MOST_PRINTED_VALUES:
            raise op.error(f"has more than {MOST_PRINTED_VALUES} values, the most on a GPU")
        if any("\0" in piece for piece in op.pieces):
            raise op.error("has a NUL in its text, which a GPU cannot print")
        packed = local_memory(kernel, 8 * max(len(op.values), 1))
        template, *pieces = [piece.replace("%", "%%") for piece in op.pieces]
        with Builder.before(op, location=op):
            for number, (value, piece) in enumerate(zip(op.values, pieces, strict=True)):
                directive, argument = _field(value, op)
                store_word(argument, packed, number)
                template += directive + piece
            vprintf = declare_function(op, "vprintf", [llvm.ptr, llvm.ptr], i32)
            llvm.Call.build(vprintf, [string_constant(op, template), packed])
        op.erase()


def _field(value: Value, op: Op) -> tuple[str, Value]:
    """The directive for a number, and the 8 bytes that `vprintf` takes for it."""
    type = value.type
    if type is i1:
        words = string_constant(op, "True"), string_constant(op, "False")
        return "%s", arith.Select(value, *words).result
    if isinstance(type, FloatType):
        return f"%.{_DIGITS[type.bit_width]}g", cube.Cast(value, f64).result
    if type.bit_width > i64.width:
        raise op.error(f"cannot print {type}: in native code numbers have at most 64 bits")
    return "%llu" if type.is_unsigned else "%lld", cube.Cast(value, i64).result
