"""`cube.print`."""

from typing import Any

from irkit.core import Op, Operands, Type, given
from irkit.core.builtin import FloatType, i1
from irkit.core.evaluation import machine
from irkit.dialects.cube.dialect import cube, is_scalar


class Print(Op, dialect=cube, name="print", syntax=" [{pieces}]{? {values} : {values.type}}"):
    """Prints `pieces` with a value between each two, in one go. It adds no line break."""

    pieces: tuple[str, ...]
    values: Operands = given(default=())

    def check(self) -> None:
        if len(self.pieces) != len(self.values) + 1:
            raise self.error("needs one more piece of text than it has values")
        for value in self.values:
            if not is_scalar(value.type):
                raise self.error(f"prints numbers, not {value.type}")

    def evaluate(self, *numbers: Any) -> None:
        text = self.pieces[0]
        for number, value, piece in zip(numbers, self.values, self.pieces[1:], strict=True):
            text += _number_text(number, value.type) + piece
        machine().write(text)


def _number_text(number: Any, type: Type) -> str:
    """As Python prints it. A float has the fewest digits that tell it from the rest of its type."""
    if type is i1:
        return str(bool(number))
    if not isinstance(type, FloatType):
        return str(int(number))
    for digits in range(1, 18):
        shortened = float(f"{number:.{digits}g}")
        if type.normalize(shortened) == number:
            break
    return str(shortened)
