"""Making vectors from scalars and from other vectors, and taking them apart."""

from typing import Any

from irkit.core import (
    HandlesPoison,
    Operand,
    Operands,
    Pure,
    Result,
    Results,
    Type,
    given,
    infer,
    same_as,
)
from irkit.core.builtin import VectorType
from irkit.dialects.vector.dialect import FlatVector, IndexVector, element_of, vector


def _lane_types(type: VectorType) -> list[Type]:
    return [type.element_type] * type.element_count


class Broadcast(
    Pure,
    HandlesPoison,
    dialect=vector,
    name="broadcast",
    syntax="{source} : {source.type} to {result.type}",
):
    """Puts a scalar, or the only lane of a vector, in every lane."""

    source: Operand
    result: Result[FlatVector] = given(alias="type")

    def check(self) -> None:
        type = self.result.type
        if self.source.type not in (type.element_type, VectorType((1,), type.element_type), type):
            raise self.error(f"cannot broadcast {self.source.type} to {type}")

    def evaluate(self, source: Any) -> Any:
        if self.source.type is self.result.type:
            return source
        lanes = source if isinstance(self.source.type, VectorType) else (source,)
        return lanes * self.result.type.element_count


class FromElements(
    Pure, HandlesPoison, dialect=vector, name="from_elements", syntax="{elements} : {result.type}"
):
    """A vector with one operand in each lane."""

    elements: Operands = same_as("result", element_of)
    result: Result[FlatVector] = given(alias="type")

    def check(self) -> None:
        if len(self.elements) != self.result.type.element_count:
            raise self.error(
                f"needs one operand for each lane of {self.result.type}, "
                f"but has {len(self.elements)}"
            )

    def evaluate(self, *elements: Any) -> tuple[Any, ...]:
        return elements


class ToElements(
    Pure, HandlesPoison, dialect=vector, name="to_elements", syntax="{source} : {source.type}"
):
    """One result for each lane."""

    source: Operand[FlatVector]
    elements: Results = infer("source", _lane_types)

    def evaluate(self, source: tuple[Any, ...]) -> Any:
        return source if len(source) > 1 else source[0]


class Step(Pure, dialect=vector, name="step", syntax="{attrs} : {result.type}"):
    """The numbers of the lanes: 0, 1, 2 and so on."""

    result: Result[IndexVector] = given(alias="type")

    def evaluate(self) -> tuple[int, ...]:
        return tuple(range(self.result.type.element_count))
