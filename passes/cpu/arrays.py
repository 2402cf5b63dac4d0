"""`place-arrays`: shared and local arrays go to the thread's scratch memory."""

from irkit.core import Builder, define_pass
from irkit.dialects import arith, cube
from irkit.passes.cpu.building import constant, is_barrier, offset, scratch, unit_position
from irkit.passes.cpu.layout import MOST_LANES
from irkit.passes.targets.buffers import replace_buffer


@define_pass()
def place_arrays(kernel: cube.Kernel) -> None:
    """Moves declared arrays to `cpu.scratch`. The local arrays of units are interleaved.

    Neighbouring units that use the same index then reach neighbouring addresses.
    """
    has_barriers = any(map(is_barrier, kernel.walk()))
    # Without barriers, only the units that run together need their arrays at the same time.
    owners = kernel.unit_count if has_barriers else min(kernel.unit_count, MOST_LANES)
    for op in kernel.walk(cube.Declaration):
        type = op.result.type
        copies = owners if isinstance(op, cube.Local) else 1
        with Builder.before(op, location=op):
            pointer = scratch(kernel, type.element_count * copies, type.element_type)
            if copies == kernel.unit_count > 1:
                pointer = offset(pointer, unit_position())
            elif copies > 1:
                pointer = offset(pointer, arith.RemUI(unit_position(), constant(copies)))
            sizes = [constant(size) for size in type.static_shape]
            strides = [constant(stride * copies) for stride in op.strides]
        replace_buffer(op.result, pointer, sizes, strides)
        op.erase()
