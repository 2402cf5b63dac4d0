"""Number literals, which take their meaning from a type that comes after them."""

from __future__ import annotations

from irkit.core.builtin.attributes import FloatAttr, IntegerAttr
from irkit.core.builtin.float_formats import NonFinite
from irkit.core.builtin.types import FloatType, IntegralType, f64, i1, i64
from irkit.core.errors import IRError
from irkit.core.ir.attribute import Type
from irkit.core.text.scanner import LONGEST_DECIMAL, Scanner, token

NUMBER = r"-?(?:0x[0-9A-Fa-f]+|[0-9]+(?:\.[0-9]*(?:[eE][-+]?[0-9]+)?)?)|(?:true|false)\b"

_number = token(f"({NUMBER})")


def literal(scanner: Scanner) -> str:
    return scanner.require(_number, "a number")[1]


def default_type(text: str) -> Type:
    return f64 if "." in text else i64


def number_attribute(text: str, type: Type) -> IntegerAttr | FloatAttr:
    if isinstance(type, IntegralType):
        return IntegerAttr(_integer(text, type), type)
    if isinstance(type, FloatType):
        return FloatAttr(bits=_float_bits(text, type), type=type)
    raise IRError(f"a number cannot have the type {type}")


def number_bits(text: str, type: IntegralType | FloatType) -> int:
    if isinstance(type, FloatType):
        return _float_bits(text, type)
    value: int = IntegerAttr.canonical_parameters(_integer(text, type), type)[0]
    return value & type.mask


def _integer(text: str, type: IntegralType) -> int:
    if text in ("true", "false"):
        if type.bit_width != 1:
            raise IRError(f"'{text}' is an {i1}, not an {type}")
        return type.normalize(text == "true")
    if "." in text:
        raise IRError(f"{text} is not an integer, so it cannot have the type {type}")
    if "x" in text:
        return int(text, 16)
    if len(text) > LONGEST_DECIMAL:
        raise IRError("write an integer this long in hexadecimal")
    return int(text)


def _float_bits(text: str, type: FloatType) -> int:
    format = type.format
    if text.startswith("0x"):
        if int(text, 16) >> format.width:
            raise IRError(f"{text} has more bits than an {type}")
        return int(text, 16)
    if "." not in text:
        raise IRError(
            f"{text} is not a float: write a decimal with a '.', or the bits in hexadecimal"
        )
    value = format.read_decimal(text)
    bits = format.encode(value)
    if format.non_finite is not NonFinite.IEEE and bits != format.encode(value, saturate=True):
        raise IRError(f"{text} is too large for {type}, which has no infinity")
    if format.exponent_only and value <= 0:
        raise IRError(f"{type} has only positive values, unlike {text}")
    return bits
