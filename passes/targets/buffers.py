"""`flatten-buffers`: views of buffers become arithmetic on pointers, sizes and strides."""

from collections.abc import Sequence
from typing import NamedTuple

from irkit.core import Builder, Op, Rewriter, Type, Value, define_pass
from irkit.core.builtin import i64, index
from irkit.dialects import arith, cube
from irkit.passes.targets.expansion import Expansion


@define_pass()
def flatten_buffers(kernel: cube.Kernel) -> None:
    """Turns views and addresses into offsets from the first element of a declared buffer.

    Parameters and declarations stay, used only by `cube.dim`, `cube.stride` and that one address.
    """
    flattening = _Flattening()
    for argument in kernel.arguments:
        if isinstance(argument.type, cube.BufferType):
            with Builder.at_start(kernel.body.entry, location=kernel):
                flattening.take_apart(argument)
    flattening.run(kernel)


def replace_buffer(
    buffer: Value, pointer: Value, sizes: Sequence[Value], strides: Sequence[Value]
) -> None:
    """After `flatten-buffers`, give a parameter or declaration its parts; it is then unused."""
    rewriter = Rewriter()
    for user in buffer.users:
        match user:
            case cube.Dim():
                rewriter.replace(user, sizes[user.axis])
            case cube.Stride():
                rewriter.replace(user, strides[user.axis])
            case cube.Address() if all(map(_is_zero, user.indices)):
                rewriter.replace(user, pointer)
            case _:
                raise user.error("still uses a buffer; run 'flatten-buffers' first")


def _is_zero(value: Value) -> bool:
    return isinstance(value.op, arith.Constant) and value.op.evaluate() == 0


class _View(NamedTuple):
    """The offset is kept apart from the pointer, so that only the last step is on pointers."""

    pointer: Value
    offset: Value
    sizes: list[Value]
    strides: list[Value]

    def moved(self, indices: dict[int, Value]) -> "_View":
        offset = self.offset
        for axis, position in indices.items():
            offset = arith.AddI(offset, arith.MulI(position, self.strides[axis])).result
        return self._replace(offset=offset)


class _Flattening(Expansion):
    def __init__(self) -> None:
        super().__init__()
        self._queries: set[Op] = set()

    def part_types(self, type: Type) -> Sequence[Type] | None:
        if not isinstance(type, cube.BufferType):
            return None
        return [cube.PointerType(type.element_type), *[i64] * (1 + 2 * type.rank)]

    def take_apart(self, buffer: Value) -> None:
        axes = range(buffer.type.rank)
        zero = arith.Constant.build(0, i64).result
        start = cube.Address(buffer, [zero for _ in axes])
        sizes = [cube.Dim(buffer, axis) for axis in axes]
        strides = [cube.Stride(buffer, axis) for axis in axes]
        self._queries.update([start, *sizes, *strides])
        self.parts[buffer] = [start.result, zero, *(op.result for op in (*sizes, *strides))]

    def _view(self, buffer: Value) -> _View:
        pointer, offset, *numbers = self.parts[buffer]
        type = buffer.type
        sizes, strides = numbers[: type.rank], numbers[type.rank :]
        # A target may interleave the local arrays of its units, so their strides are its to give.
        if type.contiguous and strides and type.space is not cube.Space.local:
            strides[-1] = arith.Constant.build(1, i64).result
        return _View(pointer, offset, sizes, strides)

    def rewrite(self, op: Op) -> bool:
        if op in self._queries:
            return False
        match op:
            case cube.Declaration():
                with Builder.after(op, location=op):
                    self.take_apart(op.result)
                return False
            case cube.Dim():
                op.result.replace_uses(self._view(op.buffer).sizes[op.axis])
            case cube.Stride():
                op.result.replace_uses(self._view(op.buffer).strides[op.axis])
            case cube.Address():
                view = self._view(op.buffer).moved(dict(enumerate(op.indices)))
                count = arith.IndexCast(view.offset, index)
                op.result.replace_uses(cube.Offset(view.pointer, count).result)
            case cube.Row() | cube.Slice():
                view = self._narrowed(op)
                self.parts[op.result] = [view.pointer, view.offset, *view.sizes, *view.strides]
            case _:
                raise op.error("works on a buffer, which only the cube dialect's own ops can do")
        return True

    def _narrowed(self, op: cube.Row | cube.Slice) -> _View:
        start = op.index if isinstance(op, cube.Row) else op.start
        view = self._view(op.buffer).moved({op.axis: start})
        if isinstance(op, cube.Row):
            del view.sizes[op.axis], view.strides[op.axis]
            return view
        view.sizes[op.axis] = op.count
        if op.step is not None:
            view.strides[op.axis] = arith.MulI(view.strides[op.axis], op.step).result
        return view
