"""`expand-print`: `cube.print` becomes one call of `printf`, with numbers as Python writes them."""

from irkit.core import Builder, Op, Type, Value, ValueLike, define_pass
from irkit.core.builtin import FloatType, UnrealizedConversionCast, f64, i1, i8, i32, i64
from irkit.dialects import arith, cube, func, llvm, math, scf
from irkit.passes.cpu.building import both, compare, conditional, constant, scratch
from irkit.passes.to_llvm.symbols import declare_function, string_constant, table_around

_FLOAT_TEXT_BYTES = 32
_MOST_DECIMALS = 16
# Python writes floats with these powers of ten in full.
_PLAIN_EXPONENTS = range(-4, 16)


@define_pass()
def expand_print(kernel: cube.Kernel) -> None:
    """Turns `cube.print` into calls of the C library. Run `vectorize-units` first."""
    for op in kernel.walk(cube.Print):
        with Builder.before(op, location=op):
            fields = [_field(value, op, kernel) for value in op.values]
            template = "%s" + "".join(f"{directive}%s" for directive, _ in fields)
            arguments = [string_constant(op, template), string_constant(op, op.pieces[0])]
            for (_, argument), piece in zip(fields, op.pieces[1:], strict=True):
                arguments += [argument, string_constant(op, piece)]
            printf = declare_function(op, "printf", [llvm.ptr], i32, variadic=True)
            llvm.Call.build(printf, arguments)
            _call(op, "fflush", i32, llvm.Zero(llvm.ptr).result)
        op.erase()


def _call(user: Op, name: str, result: Type, *arguments: Value) -> Value:
    function = declare_function(user, name, [each.type for each in arguments], result)
    return llvm.Call.build(function, arguments).results[0]


def _field(value: Value, op: Op, kernel: cube.Kernel) -> tuple[str, Value]:
    """The directive for a number, and the number as `printf` takes it."""
    type = value.type
    if type is i1:
        words = string_constant(op, "True"), string_constant(op, "False")
        return "%s", arith.Select(value, *words).result
    if not isinstance(type, FloatType):
        if type.bit_width > i64.width:
            raise op.error(f"cannot print {type}: in native code numbers have at most 64 bits")
        return "%llu" if type.is_unsigned else "%lld", cube.Cast(value, i64).result
    room = scratch(kernel, _FLOAT_TEXT_BYTES, i8)
    text = UnrealizedConversionCast([room], [llvm.ptr]).results[0]
    func.Call.build(_float_writer(type, op), [text, value])
    return "%s", text


def _float_writer(type: FloatType, user: Op) -> func.Func:
    table = table_around(user)
    name = f"irkit.write_{type}"
    if isinstance(found := table.lookup(name), func.Func):
        return found
    with Builder.at_start(table.regions[0].entry):
        function = func.Func.build(name, [llvm.ptr, type], private=True)
    text, number = function.arguments
    with function.body.entry:
        wide = cube.Cast(number, f64).result
        finite = scf.If.build(math.IsFinite(wide), with_else=True)
        with finite.then_region.entry:
            _write_shortest(text, number, wide, user)
            scf.Yield()
        with finite.else_region.entry:
            # C would show the sign of a NaN.
            unsigned = arith.Select(math.IsNaN(wide), math.AbsF(wide), wide)
            _write(text, "%.*f", constant(0, i32), unsigned, user)
            scf.Yield()
        func.Return()
    return function


def _write(text: Value, template: str, decimals: ValueLike, number: ValueLike, user: Op) -> None:
    snprintf = declare_function(user, "snprintf", [llvm.ptr, i64, llvm.ptr], i32, variadic=True)
    room = constant(_FLOAT_TEXT_BYTES)
    llvm.Call.build(snprintf, [text, room, string_constant(user, template), decimals, number])


def _write_shortest(text: Value, number: Value, wide: Value, user: Op) -> None:
    """Try more and more digits, until they read back as the same number."""
    search = scf.While.build([constant(0, i32)], [i32, f64])
    with search.before.entry:
        (decimals,) = search.before.entry.arguments
        _write(text, "%.*e", decimals, wide, user)
        read = _call(user, "strtod", f64, text, llvm.Zero(llvm.ptr).result)
        narrowed = read if number.type is f64 else arith.TruncF(read, number.type).result
        differs = arith.CmpF(arith.FloatPredicate.une, cube.Cast(narrowed, f64), wide).result
        has_more = compare("slt", decimals, constant(_MOST_DECIMALS, i32))
        scf.Condition(both(differs, has_more), [decimals, read])
    with search.after.entry:
        scf.Yield([arith.AddI(search.after.entry.arguments[0], constant(1, i32))])
    decimals, read = search.results
    letter = _call(user, "strchr", llvm.ptr, text, constant(ord("e"), i32))
    exponent = _call(user, "atoi", i32, llvm.GetElementPtr.build(letter, i8, [1]).result)
    past_least = arith.SubI(exponent, constant(_PLAIN_EXPONENTS.start, i32))
    with conditional(compare("ult", past_least, constant(len(_PLAIN_EXPONENTS), i32)))[1]:
        _write(
            text, "%.*f", arith.MaxSI(arith.SubI(decimals, exponent), constant(1, i32)), read, user
        )
        scf.Yield()
