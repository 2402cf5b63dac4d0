"""`vector.print`, which writes the text that MLIR's runner does."""

import enum
import math
from typing import Annotated, Any, Self

from irkit.core import (
    POISON,
    Attribute,
    Op,
    OptionalOperand,
    Parser,
    Printer,
    UndefinedBehavior,
    given,
    prop,
)
from irkit.core.builtin import (
    FloatType,
    IntegralType,
    VectorType,
    index,
    is_number_type,
    scalar_type,
)
from irkit.core.evaluation import machine
from irkit.core.text.lexical import quote
from irkit.dialects.vector.dialect import is_flat_vector, vector


class Punctuation(enum.Enum):
    no_punctuation = ""
    newline = "\n"
    comma = ", "
    open = "( "
    close = " )"


class PunctuationAttr(Attribute, dialect=vector, name="punctuation"):
    punctuation: Punctuation


def prints_as_unsigned(type: IntegralType) -> bool:
    return type.is_unsigned or type is index or type.bit_width == 1


def _number_text(value: Any, type: IntegralType | FloatType) -> str:
    if value is POISON:
        raise UndefinedBehavior("a poison value is printed")
    if isinstance(type, IntegralType):
        return str(type.unsigned(value) if prints_as_unsigned(type) else value)
    # C shows the sign of a NaN, and Python does not.
    return "-nan" if math.isnan(value) and math.copysign(1, value) < 0 else f"{value:g}"


class Print(Op, dialect=vector, name="print"):
    """Writes a number or a vector and then its punctuation, or a string as it stands."""

    source: OptionalOperand = given(default=None)
    string: str | None = prop(name="stringLiteral", default=None, kw_only=True)
    punctuation: Annotated[Punctuation, PunctuationAttr] = prop(
        default=Punctuation.newline, kw_only=True
    )

    def check(self) -> None:
        if self.string is not None and (self.source or self.punctuation is not Punctuation.newline):
            raise self.error("takes neither a value nor punctuation together with a string")
        if self.source is None:
            return
        type = self.source.type
        if not is_number_type(type.element_type if is_flat_vector(type) else type):
            raise self.error(f"prints numbers and one-dimensional vectors of them, not {type}")

    def compose(self, numbers: list[str]) -> str:
        """The whole text of an op without a string, from that of each number."""
        text = Punctuation.comma.value.join(numbers)
        if self.source and isinstance(self.source.type, VectorType):
            text = f"{Punctuation.open.value}{text}{Punctuation.close.value}"
        return text + self.punctuation.value

    def evaluate(self, *source: Any) -> None:
        if self.string is not None:
            # It is a C string to MLIR's runner.
            machine().write(self.string.partition("\0")[0])
            return
        numbers = []
        if self.source:
            lanes = source[0] if isinstance(self.source.type, VectorType) else source
            numbers = [_number_text(lane, scalar_type(self.source.type)) for lane in lanes]
        machine().write(self.compose(numbers))

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        source = parser.operand() if parser.at_operand() else None
        if source:
            parser.expect(":")
            parser.check_type(source, parser.type())
        op = cls(source, string=parser.string() if parser.accept("str") else None)
        if parser.accept("punctuation"):
            parser.expect("<")
            op.punctuation = Punctuation[parser.one_of(Punctuation.__members__)]
            parser.expect(">")
        return parser.apply_attributes(op, parser.optional_attributes())

    def print_syntax(self, printer: Printer) -> str:
        text = f" {printer.typed_values(self.operands)}" if self.source else ""
        if self.string is not None:
            text += f" str {quote(self.string)}"
        # After a bare `vector.print`, MLIR would take the next op's result for its operand.
        if not text or self.punctuation is not Punctuation.newline:
            text += f" punctuation <{self.punctuation.name}>"
        return text + printer.attributes(self, ["string", "punctuation"])
