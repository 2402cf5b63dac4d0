"""The two computations on vectors that arith and math do not cover under these names."""

from typing import Any

from irkit.core import HandlesPoison, Operand, Pure, Result, given
from irkit.core.builtin import index, scalar_type
from irkit.dialects import meaning
from irkit.dialects.meaning.lanes import reinterpret_lanes
from irkit.dialects.vector.dialect import FloatVector, NumberVector, vector


class Fma(
    meaning.FusedMultiplyAdd,
    dialect=vector,
    name="fma",
    syntax="{lhs}, {rhs}, {addend} : {lhs.type}",
):
    """`lhs * rhs + addend` in each lane, rounded once."""

    lhs: Operand[FloatVector]


class Bitcast(
    Pure,
    HandlesPoison,
    dialect=vector,
    name="bitcast",
    syntax="{source} : {source.type} to {result.type}",
):
    """The same bits as lanes of another type. Lane 0 has the lowest."""

    source: Operand[NumberVector]
    result: Result[NumberVector] = given(alias="type")

    def check(self) -> None:
        source: Any = self.source.type
        target: Any = self.result.type
        if source is not target and index in (source.element_type, target.element_type):
            raise self.error("cannot reinterpret an index, whose width depends on the target")
        widths = [type.element_count * type.element_type.bit_width for type in (source, target)]
        if widths[0] != widths[1] or not widths[0]:
            raise self.error(f"cannot make {target} from the {widths[0]} bits of {source}")

    def evaluate(self, source: tuple[Any, ...]) -> list[Any]:
        elements = scalar_type(self.source.type), scalar_type(self.result.type)
        return reinterpret_lanes(source, *elements)
