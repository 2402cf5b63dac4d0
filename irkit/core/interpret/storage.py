"""How values of each type lie in memory: little-endian, as LLVM lays them out on 64-bit targets."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any

from irkit.core.builtin import FloatType, IntegralType, VectorType
from irkit.core.interpret.memory import Pointer
from irkit.core.interpret.values import POISON, CannotEvaluate
from irkit.core.ir.attribute import Type, TypeInterface
from irkit.core.ir.interface import attach

_LARGEST_SCALAR_ALIGNMENT = 16


class StoredType(TypeInterface):
    """A type whose values can be in memory."""

    @abstractmethod
    def byte_size(self) -> int:
        """The distance between two elements of an array of this type."""

    @abstractmethod
    def byte_alignment(self) -> int:
        """The alignment that the type has by default."""

    @abstractmethod
    def load(self, pointer: Pointer) -> Any:
        """The value that the interpreter reads at `pointer`."""

    @abstractmethod
    def store(self, pointer: Pointer, value: Any) -> None:
        """Write `value` at `pointer` in the interpreter."""


def stored(type: Type) -> StoredType:
    found = StoredType.of(type)
    if found is None:
        raise CannotEvaluate(f"{type} has no layout in memory; make it implement `StoredType`")
    return found


def to_bits(value: Any, type: IntegralType | FloatType) -> int:
    return type.format.encode(value) if isinstance(type, FloatType) else type.unsigned(value)


def from_bits(bits: int, type: IntegralType | FloatType) -> Any:
    if isinstance(type, IntegralType):
        return type.normalize(bits)
    if not type.format.fits_double:
        raise CannotEvaluate(f"{type} values are stored, but not computed with")
    return type.format.decode(bits & ((1 << type.bit_width) - 1))


def _bytes_for(bits: int) -> int:
    return -(-bits // 8)


def _power_of_two_from(size: int) -> int:
    return 1 << max(size - 1, 0).bit_length()


def _number_alignment(type: IntegralType | FloatType) -> int:
    return min(_power_of_two_from(_bytes_for(type.bit_width)), _LARGEST_SCALAR_ALIGNMENT)


def _number_size(type: IntegralType | FloatType) -> int:
    alignment = _number_alignment(type)
    return -(-_bytes_for(type.bit_width) // alignment) * alignment


def _load_number(type: IntegralType | FloatType, pointer: Pointer) -> Any:
    data = pointer.read(_bytes_for(type.bit_width))
    return POISON if data is POISON else from_bits(int.from_bytes(data, "little"), type)


def _store_number(type: IntegralType | FloatType, pointer: Pointer, value: Any) -> None:
    size = _bytes_for(type.bit_width)
    pointer.write(
        POISON if value is POISON else to_bits(value, type).to_bytes(size, "little"), size
    )


def _lane_bits(type: VectorType) -> int:
    """Lanes are packed, so those of `i1` take one bit each."""
    element = type.element_type
    return element.bit_width if isinstance(element, _NUMBERS) else 8 * stored(element).byte_size()


def _vector_size(type: VectorType) -> int:
    return _power_of_two_from(_bytes_for(_lane_bits(type) * type.element_count))


def _load_vector(type: VectorType, pointer: Pointer) -> tuple[Any, ...]:
    element: Any = type.element_type
    width, lanes = _lane_bits(type), range(type.element_count)
    if width % 8 == 0:
        load = stored(element).load
        return tuple([load(pointer.advanced(lane * width // 8)) for lane in lanes])
    data = pointer.read(_bytes_for(width * len(lanes)))
    if data is POISON:
        return (POISON,) * len(lanes)
    bits = int.from_bytes(data, "little")
    return tuple([from_bits(bits >> lane * width, element) for lane in lanes])


def _store_vector(type: VectorType, pointer: Pointer, value: tuple[Any, ...]) -> None:
    element: Any = type.element_type
    width = _lane_bits(type)
    size = _bytes_for(width * len(value))
    if width % 8 == 0:
        store = stored(element).store
        for number, lane in enumerate(value):
            store(pointer.advanced(number * width // 8), lane)
    elif POISON in value:
        pointer.write(POISON, size)
    else:
        bits = sum(to_bits(lane, element) << number * width for number, lane in enumerate(value))
        pointer.write(bits.to_bytes(size, "little"), size)


_NUMBERS = (IntegralType, FloatType)

for _cls in _NUMBERS:
    attach(
        StoredType,
        _cls,
        byte_size=_number_size,
        byte_alignment=_number_alignment,
        load=_load_number,
        store=_store_number,
    )
attach(
    StoredType,
    VectorType,
    byte_size=_vector_size,
    byte_alignment=_vector_size,
    load=_load_vector,
    store=_store_vector,
)
