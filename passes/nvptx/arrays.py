"""`pack-device-arrays`: shared arrays go to one block of memory, and local ones to the stack."""

from typing import NamedTuple

from irkit.core import Builder, Module, NoEffects, Op, Value, define_pass
from irkit.core.builtin import i8
from irkit.dialects import cube, llvm, nvvm
from irkit.passes.cpu.building import constant, is_barrier
from irkit.passes.nvptx.building import local_memory, typed_pointer
from irkit.passes.targets.buffers import replace_buffer
from irkit.passes.targets.lowering import record_resources
from irkit.passes.to_llvm.symbols import table_around

# A larger block cannot be declared in PTX, so the launch has to ask for it.
MOST_STATIC_SHARED_BYTES = 48 * 1024
_MOST_LOCAL_BYTES = 512 * 1024
_ALIGNMENT = 16


class _Placed(NamedTuple):
    start: int
    end: int
    phases: range


@define_pass()
def pack_device_arrays(module: Module) -> None:
    """Places declared arrays. Shared ones overlap only if a cube barrier separates their uses."""
    for kernel in module.walk(cube.Kernel):
        places = _pack(kernel)
        size = max((place.end for place in places.values()), default=0)
        record_resources(module, kernel.sym_name, shared_bytes=size)
        if places:
            variable = _declare_block(kernel, size)
            for op, place in places.items():
                with Builder.at_start(kernel.body.entry, location=op):
                    block = llvm.AddrSpaceCast(llvm.AddressOf.build(variable), llvm.ptr)
                    _replace(op, block.result, place.start)
        local_bytes = 0
        for local in kernel.walk(cube.Local):
            local_bytes += local.byte_count
            if local_bytes > _MOST_LOCAL_BYTES:
                raise local.error("takes a unit past 512 KiB of local arrays, the most on a GPU")
            memory = local_memory(kernel, local.byte_count)
            with Builder.before(local, location=local):
                _replace(local, memory, 0)


def _replace(op: cube.Declaration, base: Value, offset: int) -> None:
    type = op.result.type
    pointer = typed_pointer(base, offset, type.element_type)
    sizes, strides = map(constant, type.static_shape), map(constant, op.strides)
    replace_buffer(op.result, pointer, list(sizes), list(strides))
    op.erase()


def _declare_block(kernel: cube.Kernel, size: int) -> llvm.Global:
    is_static = size <= MOST_STATIC_SHARED_BYTES
    with Builder.before(kernel, location=kernel):
        return llvm.Global(
            table_around(kernel).unique_name("shared_memory"),
            llvm.ArrayType(size if is_static else 0, i8),
            linkage=llvm.Linkage.internal if is_static else llvm.Linkage.external,
            address_space=nvvm.SHARED_SPACE,
            alignment=_ALIGNMENT,
        )


def _pack(kernel: cube.Kernel) -> dict[cube.Shared, _Placed]:
    """Each array takes the first gap among those that are in use at the same time."""
    places: dict[cube.Shared, _Placed] = {}
    for op, phases in _phases_of_use(kernel).items():
        size = max(-(-op.byte_count // _ALIGNMENT), 1) * _ALIGNMENT
        start = 0
        for other in sorted(places.values(), key=lambda place: place.start):
            meets = other.phases.start < phases.stop and phases.start < other.phases.stop
            if meets and other.start < start + size:
                start = max(start, other.end)
        places[op] = _Placed(start, start + size, phases)
    return places


def _phases_of_use(kernel: cube.Kernel) -> dict[cube.Shared, range]:
    """A phase ends at a barrier that stands directly in the kernel's body."""
    arrays = list(kernel.walk(cube.Shared))
    if len(kernel.body.blocks) > 1:
        return dict.fromkeys(arrays, range(1))
    origins: dict[Value, set[Op]] = {op.result: {op} for op in arrays}
    used: dict[Op, list[int]] = {op: [] for op in arrays}
    phase = 0
    for op in kernel.body.entry.ops:
        phase += is_barrier(op)
        operands = [operand for inner in op.walk() for operand in inner.operands]
        reached = {array for operand in operands for array in origins.get(operand, ())}
        for result in op.results:
            if reached and not cube.is_numeric(result.type):
                origins[result] = reached
        if NoEffects not in op.interfaces:
            for array in reached:
                used[array].append(phase)
    return {op: range(min(used[op], default=0), max(used[op], default=0) + 1) for op in arrays}
