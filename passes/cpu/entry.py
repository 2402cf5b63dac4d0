"""`emit-cpu-entry`: a vectorized kernel becomes the function that a thread calls.

void entry(const int64_t *arguments, int64_t first_cube, int64_t end_cube,
           char *scratch, int64_t *state)
"""

from collections.abc import Sequence

from irkit.core import Builder, Module, Rewriter, Type, Value, define_pass
from irkit.core.builtin import (
    ArrayAttr,
    DictAttr,
    IntegerAttr,
    StringAttr,
    UnitAttr,
    UnrealizedConversionCast,
    i8,
    i64,
)
from irkit.core.evaluation import stored
from irkit.dialects import arith, cube, func, llvm, scf
from irkit.passes.cpu.arguments import CPUArgLayout
from irkit.passes.cpu.building import compare, constant
from irkit.passes.cpu.dialect import Scratch, Units
from irkit.passes.cpu.layout import CACHE_LINE
from irkit.passes.cpu.leaving import connect_ways_out
from irkit.passes.targets.buffers import replace_buffer
from irkit.passes.targets.lowering import record_resources
from irkit.passes.targets.parameters import parameters_of
from irkit.passes.to_llvm.scf import convert_scf_to_cf


def entry_name(kernel_name: str) -> str:
    """A kernel may be called `exp` or `printf`, and still use the C library's."""
    return f"cube_{kernel_name}"


@define_pass()
def emit_cpu_entry(module: Module) -> None:
    """Replaces each kernel by a function that runs a range of cubes, with branches for loops."""
    for kernel in module.walk(cube.Kernel):
        if (loop := next(kernel.walk(Units), None)) is not None:
            raise loop.error("is still there; run 'vectorize-units' first")
        function = _declare(kernel)
        arguments, first_cube, end_cube, scratch, state = function.arguments
        with Builder.at_end(function.body.entry, location=kernel):
            counts = _read_arguments(kernel, arguments)
            size = _place_scratch(kernel, scratch)
            _loop_over_cubes(kernel, first_cube, end_cube, counts)
            func.Return()
        record_resources(module, kernel.sym_name, scratch_bytes=size)
        kernel.erase()
        convert_scf_to_cf(function)
        connect_ways_out(function, state)


def _declare(kernel: cube.Kernel) -> func.Func:
    with Builder.before(kernel, location=kernel):
        types = [llvm.ptr, i64, i64, llvm.ptr, llvm.ptr]
        function = func.Func.build(entry_name(kernel.sym_name), types)
    plain = DictAttr.from_mapping({})
    own = DictAttr.from_mapping({"llvm.noalias": UnitAttr()})
    aligned = DictAttr.from_mapping({**own.entries, "llvm.align": IntegerAttr(CACHE_LINE, i64)})
    function.arg_attrs = (own, plain, plain, aligned, plain)
    # A loop that copies or clears a tile is faster as it stands than as a call of the C library.
    function.set_attribute("passthrough", ArrayAttr((StringAttr("no-builtins"),)))
    names = ("arguments", "first_cube", "end_cube", "scratch", "state")
    for argument, name in zip(function.arguments, names, strict=True):
        argument.name = name
    return function


def _pointer_at(base: Value, byte_offset: int, pointee: Type) -> Value:
    address = llvm.GetElementPtr.build(base, i8, [byte_offset])
    return UnrealizedConversionCast([address], [cube.PointerType(pointee)]).results[0]


def _read_arguments(kernel: cube.Kernel, arguments: Value) -> list[Value]:
    """Replace the parameters, and return the cube count of each axis."""
    slots = CPUArgLayout().slots(parameters_of(kernel))
    offsets = {(slot["kind"], slot["parameter"], slot["axis"]): slot["offset"] for slot in slots}

    def read(kind: str, parameter: int, axis: int = 0, type: Type = i64) -> Value:
        return cube.Load(_pointer_at(arguments, offsets[kind, parameter, axis], type)).result

    for number, argument in enumerate(kernel.arguments):
        if not isinstance(argument.type, cube.BufferType):
            argument.replace_uses(read("scalar", number, type=argument.type))
            continue
        pointer = read("address", number, type=cube.PointerType(argument.type.element_type))
        sizes = [read("size", number, axis) for axis in range(argument.type.rank)]
        strides = [read("stride", number, axis) for axis in range(argument.type.rank)]
        replace_buffer(argument, pointer, sizes, strides)
    return [read("cube_count", -1, axis) for axis in range(3)]


def _place_scratch(kernel: cube.Kernel, scratch: Value) -> int:
    size = 0
    for op in kernel.walk(Scratch):
        type = op.result.type.pointee
        pointer = _pointer_at(scratch, size, type)
        size += -(-op.count * stored(type).byte_size() // CACHE_LINE) * CACHE_LINE
        Rewriter().replace(op, pointer)
    return size


def _loop_over_cubes(
    kernel: cube.Kernel, first_cube: Value, end_cube: Value, counts: Sequence[Value]
) -> None:
    """The position on each axis is counted along, which spares each cube two divisions."""
    one = constant(1)
    # A launch with no cubes may still call the entry.
    width, height = (arith.MaxUI(count, one) for count in counts[:2])
    row = arith.DivUI(first_cube, width)
    start = [arith.RemUI(first_cube, width), arith.RemUI(row, height), arith.DivUI(row, height)]
    loop = scf.For.build(first_cube, end_cube, one, start)
    _replace_builtins(kernel, loop, counts)
    with Builder.at_end(loop.body.entry) as builder:
        for op in kernel.body.entry.ops[:-1]:
            builder.insert(op)
        x, y, z = loop.carried
        x, carry = _count_on(x, one, counts[0])
        y, carry = _count_on(y, carry, counts[1])
        scf.Yield([x, y, arith.AddI(z, carry)])


def _count_on(position: Value, step: Value, count: Value) -> tuple[Value, Value]:
    following = arith.AddI(position, step)
    wraps = compare("eq", following, count)
    return arith.Select(wraps, constant(0), following).result, arith.ExtUI(wraps, i64).result


def _replace_builtins(kernel: cube.Kernel, loop: scf.For, counts: Sequence[Value]) -> None:
    for op in kernel.walk(cube.Builtin):
        axis, quantity = op.which.axis, op.which.quantity
        if quantity == "unit_pos":
            raise op.error("is outside a loop over units; run 'split-at-barriers' first")
        if axis is None:
            value = loop.induction_variable
        elif quantity == "cube_dim":
            with Builder.before(op):
                value = constant(kernel.cube_dim[axis])
        else:
            value = (loop.carried if quantity == "cube_pos" else counts)[axis]
        Rewriter().replace(op, value)
