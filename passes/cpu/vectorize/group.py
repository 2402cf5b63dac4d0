"""What the values of one unit have become for a group of units."""

from collections.abc import Iterable, Iterator, Sequence

from irkit.core import Builder, Type, Value, constant_value
from irkit.core.builtin import IntegerType, VectorType, i1, index
from irkit.dialects import arith, cube, vector
from irkit.dialects.cube.uniformity import Uniformity, is_unneeded
from irkit.passes.cpu.building import constant, zero_of
from irkit.passes.cpu.dialect import Offsets
from irkit.passes.cpu.layout import Layout
from irkit.passes.cpu.vectorize.masks import Mask


class Spreads:
    """The vectors of uniform and linear values, each built once, right after its scalar."""

    def __init__(self) -> None:
        self._built: dict[tuple[Value, int, int], Value] = {}

    def of(self, first: Value, stride: int, width: int) -> Value:
        key = (first, stride, width)
        if key not in self._built:
            with _after_definition(first):
                self._built[key] = _spread(first, stride, width)
        return self._built[key]


def _after_definition(value: Value) -> Builder:
    if value.op is not None:
        return Builder.after(value.op)
    assert value.block is not None
    return Builder.at_start(value.block)


def _spread(first: Value, stride: int, width: int) -> Value:
    type = VectorType((width,), first.type)
    steps = [stride * lane for lane in range(width)]
    number = constant_value(first) if cube.is_numeric(first.type) else None
    if isinstance(number, int):
        return constant(type.normalize([number + step for step in steps]), type)
    same = vector.Broadcast(first, type).result
    if not stride:
        return same
    if isinstance(first.type, cube.PointerType):
        counts = type.with_element(index)
        return Offsets(same, constant(counts.normalize(steps), counts)).result
    if not isinstance(first.type, IntegerType) or first.type.is_signless:
        return arith.AddI(same, constant(type.normalize(steps), type)).result
    signless = cube.Cast(first, IntegerType(first.type.width)).result
    return cube.Cast(_spread(signless, stride, width), type).result


class Group:
    """Each value has one piece for each part: a vector, or the scalar of the part's first lane."""

    def __init__(self, layout: Layout, uniformity: Uniformity, spreads: Spreads) -> None:
        self.layout = layout
        self.width = layout.width
        self.parts = range(layout.parts)
        self.uniformity = uniformity
        self.first_units: list[Value] = []
        self._spreads = spreads
        self._pieces: dict[Value, Sequence[Value]] = {}

    def start_at(self, first_unit: Value) -> Mask:
        """Place the group, and return which of its lanes hold a unit."""
        starts = [constant(part * self.width) for part in self.parts[1:]]
        self.first_units = [first_unit, *(arith.AddI(first_unit, each).result for each in starts)]
        mask: list[Value | None] = [None for _ in self.parts]
        if rest := self.layout.units % self.width:
            present = tuple(lane < rest for lane in range(self.width))
            mask[-1] = constant(present, self.vector_type(i1))
        return mask

    def vector_type(self, element: Type) -> VectorType:
        return VectorType((self.width,), element)

    def is_scalar(self, value: Value) -> bool:
        return self.uniformity[value].span >= self.width

    def stride(self, value: Value) -> int | None:
        """From one lane of a part to the next; None if the value is varying."""
        if self.width == 1:
            return 0
        return self.uniformity[value].stride if self.is_scalar(value) else None

    def is_uniform(self, value: Value) -> bool:
        """Whether all parts have the same scalar."""
        return self.uniformity.is_uniform(value, self.layout.span) and self.is_scalar(value)

    def piece_type(self, value: Value) -> Type:
        return value.type if self.is_scalar(value) else self.vector_type(value.type)

    def pieces(self, value: Value) -> Sequence[Value]:
        """A value from outside the loop is its own piece."""
        return self._pieces.get(value) or [value for _ in self.parts]

    def define(self, value: Value, pieces: Sequence[Value]) -> None:
        """One piece stands for all."""
        self._pieces[value] = list(pieces) * (len(self.parts) // len(pieces))
        if value.name and pieces[0].name is None:
            pieces[0].name = value.name

    def vectors(self, value: Value) -> Sequence[Value]:
        stride = self.stride(value)
        if stride is None:
            return self.pieces(value)
        return [self._spreads.of(piece, stride, self.width) for piece in self.pieces(value)]

    # Passing values along the edges of loops and conditionals

    def passed_count(self, receiver: Value) -> int:
        return 1 if self.is_uniform(receiver) else len(self.parts)

    def passed_types(self, receivers: Iterable[Value]) -> list[Type]:
        return [self.piece_type(each) for each in receivers for _ in range(self.passed_count(each))]

    def pieces_for(self, value: Value, receiver: Value) -> Sequence[Value]:
        """The pieces of `value`, in the form that `receiver` has."""
        if is_unneeded(value):
            return [zero_of(self.piece_type(receiver))] * len(self.parts)
        return self.pieces(value) if self.is_scalar(receiver) else self.vectors(value)

    def passed(self, values: Iterable[Value], receivers: Iterable[Value]) -> list[Value]:
        return [
            piece
            for value, receiver in zip(values, receivers, strict=True)
            for piece in self.pieces_for(value, receiver)[: self.passed_count(receiver)]
        ]

    def receive(self, receivers: Iterable[Value], passed: Iterable[Value]) -> Iterator[Value]:
        """Define `receivers` from the start of `passed`, and return the rest of that."""
        remaining = iter(passed)
        for receiver in receivers:
            self.define(receiver, [next(remaining) for _ in range(self.passed_count(receiver))])
        return remaining
