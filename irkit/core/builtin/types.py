"""The builtin types that have no shape."""

import enum
import functools
from typing import Annotated, Any

from irkit.core.builtin.dialect import builtin
from irkit.core.builtin.float_formats import FORMATS, FloatFormat, Number
from irkit.core.errors import IRError, suggestion
from irkit.core.interfaces.types import NormalizingType
from irkit.core.ir.attribute import Type
from irkit.core.text.lexical import function_type_text

MAX_INTEGER_WIDTH = (1 << 24) - 1


class Signedness(enum.Enum):
    signless = "i"
    signed = "si"
    unsigned = "ui"


class IntegralType(NormalizingType):
    """An integer or index type. Its values are Python ints: signed, unless the type is `ui`.

    So the true of `i1` is -1. `unsigned(value)` gives the other reading.
    """

    @property
    def bit_width(self) -> int:
        raise NotImplementedError

    @property
    def is_unsigned(self) -> bool:
        return False

    @functools.cached_property
    def mask(self) -> int:
        return (1 << self.bit_width) - 1

    @functools.cached_property
    def minimum(self) -> int:
        return 0 if self.is_unsigned else -((self.mask + 1) >> 1)

    @functools.cached_property
    def maximum(self) -> int:
        return self.minimum + self.mask

    def normalize(self, value: Any) -> int:
        minimum = self.minimum
        return ((value - minimum) & self.mask) + minimum  # type: ignore[no-any-return]

    def unsigned(self, value: int) -> int:
        return value & self.mask


class IntegerType(IntegralType, dialect=builtin, name="integer"):
    width: int
    signedness: Signedness = Signedness.signless

    def check(self) -> None:
        if not 0 <= self.width <= MAX_INTEGER_WIDTH:
            raise IRError(f"an integer has 0 to {MAX_INTEGER_WIDTH} bits, not {self.width}")

    @property
    def bit_width(self) -> int:
        return self.width

    @property
    def is_signless(self) -> bool:
        return self.signedness is Signedness.signless

    @property
    def is_signed(self) -> bool:
        return self.signedness is Signedness.signed

    @property
    def is_unsigned(self) -> bool:
        return self.signedness is Signedness.unsigned

    def _spell(self) -> str:
        return f"{self.signedness.value}{self.width}"


class IndexType(IntegralType, dialect=builtin, name="index"):
    """An integer as wide as the target's sizes. Its constants hold 64 bits."""

    @property
    def bit_width(self) -> int:
        return 64

    def _spell(self) -> str:
        return "index"


class FloatType(NormalizingType, dialect=builtin, name="float"):
    """A floating-point type, by its MLIR name. Its values are Python floats."""

    name: str

    def check(self) -> None:
        if self.name not in FORMATS:
            raise IRError(f"'{self.name}' is not a float type{suggestion(self.name, FORMATS)}")

    @functools.cached_property
    def format(self) -> FloatFormat:
        return FORMATS[self.name]

    @property
    def bit_width(self) -> int:
        return self.format.width

    def normalize(self, value: Number) -> float:
        return self.format.round(value)

    def _spell(self) -> str:
        return self.name


class NoneType(Type, dialect=builtin, name="none"):
    def _spell(self) -> str:
        return "none"


class FunctionType(Type, dialect=builtin, name="function"):
    inputs: tuple[Type, ...]
    outputs: tuple[Type, ...]

    def _spell(self) -> str:
        return function_type_text(self.inputs, self.outputs)


class ComplexType(Type, dialect=builtin, name="complex"):
    element_type: IntegerType | FloatType

    def _spell(self) -> str:
        return f"complex<{self.element_type}>"


class TupleType(Type, dialect=builtin, name="tuple"):
    members: tuple[Type, ...]

    def _spell(self) -> str:
        return f"tuple<{', '.join(map(str, self.members))}>"


class OpaqueType(Type, dialect=builtin, name="opaque"):
    """A type of a dialect that is not loaded, as its text."""

    text: str

    def _spell(self) -> str:
        return self.text


i1, i8, i16, i32, i64 = (IntegerType(width) for width in (1, 8, 16, 32, 64))
f16, bf16, f32, f64 = (FloatType(name) for name in ("f16", "bf16", "f32", "f64"))
index = IndexType()

# For declarations, as in `condition: Operand[I1]`.
I1 = Annotated[IntegerType, i1]
I32 = Annotated[IntegerType, i32]
I64 = Annotated[IntegerType, i64]
Index = Annotated[IndexType, index]
