"""The block of memory in which a call from Python hands over its arguments and gets results."""

import struct
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from irkit.core import IRError, Type
from irkit.core.builtin import (
    FloatType,
    IntegerType,
    IntegralType,
    Signedness,
    VectorType,
    f32,
    f64,
)
from irkit.core.evaluation import from_bits, stored, to_bits
from irkit.dialects import llvm

_INTEGER_CODES = {8: "b", 16: "h", 32: "i", 64: "q"}
_ADDRESS = IntegerType(64, Signedness.unsigned)


class _Slot(NamedTuple):
    """A `struct` code for one value, and what turns the value into what that packs, and back."""

    code: str
    encode: Callable[[Any], Any] | None = None
    decode: Callable[[Any], Any] | None = None


def _slot(type: Type) -> _Slot:
    if isinstance(type, llvm.PointerType):
        return _Slot("Q")
    if isinstance(type, IntegerType) and type.width in _INTEGER_CODES:
        code = _INTEGER_CODES[type.width]
        return _Slot(code.upper() if type.is_unsigned else code)
    if type is f64 or type is f32:
        return _Slot("d" if type is f64 else "f")
    return _Slot(
        f"{stored(type).byte_size()}s",
        lambda value: _bytes_of(value, type),
        lambda data: _value_of(int.from_bytes(data, "little"), type),
    )


def python_type(type: Type) -> object:
    """`int` or `float` if `struct` packs the type's values as they are, else None."""
    if isinstance(type, IntegerType) and type.width in _INTEGER_CODES:
        return int
    return float if type is f64 or type is f32 else None


def _members(type: Type) -> list[tuple[Any, int]]:
    """The type of each lane or member, and the bit at which it starts."""
    if isinstance(type, VectorType) and not type.scalable:
        width = getattr(type.element_type, "bit_width", 64)
        return [(type.element_type, lane * width) for lane in range(type.element_count)]
    if isinstance(type, llvm.AggregateType):
        return [(type.member(at), 8 * type.offset(at)) for at in range(type.member_count)]
    raise IRError(f"a {type} cannot pass between Python and native code")


def _bits_of(value: Any, type: Type) -> int:
    if isinstance(type, llvm.PointerType):
        return _bits_of(value, _ADDRESS)
    if isinstance(type, IntegralType) and not type.minimum <= value <= type.mask:
        raise OverflowError(f"{value} is out of the range of {type}")
    if isinstance(type, IntegralType | FloatType):
        return to_bits(value, type)
    members = zip(value, _members(type), strict=True)
    return sum(_bits_of(each, member) << start for each, (member, start) in members)


def _bytes_of(value: Any, type: Type) -> bytes:
    return _bits_of(value, type).to_bytes(stored(type).byte_size(), "little")


def _value_of(bits: int, type: Type) -> Any:
    if isinstance(type, llvm.PointerType):
        return from_bits(bits, _ADDRESS)
    if isinstance(type, IntegralType | FloatType):
        return from_bits(bits, type)
    return tuple([_value_of(bits >> start, member) for member, start in _members(type)])


class Frame:
    """Values one after another, each laid out as its type is, with no padding between."""

    def __init__(self, types: Sequence[Type]) -> None:
        slots = [_slot(type) for type in types]
        self.layout = struct.Struct("<" + "".join(slot.code for slot in slots))
        self._encoders = [(at, slot.encode) for at, slot in enumerate(slots) if slot.encode]
        self._decoders = [(at, slot.decode) for at, slot in enumerate(slots) if slot.decode]
        self._types = types
        self.size = self.layout.size

    def pack(self, values: list[Any]) -> bytes:
        """Raises `OverflowError` for a number that does not fit its type."""
        encoded = values.copy()
        for position, encode in self._encoders:
            encoded[position] = encode(values[position])
        try:
            return self.layout.pack(*encoded)
        except struct.error:  # A signless integer also takes the unsigned range.
            return b"".join(map(_bytes_of, values, self._types))

    def unpack(self, memory: Any) -> Sequence[Any]:
        values: Any = self.layout.unpack_from(memory)
        if self._decoders:
            values = list(values)
            for position, decode in self._decoders:
                values[position] = decode(values[position])
        unpacked: Sequence[Any] = values
        return unpacked
