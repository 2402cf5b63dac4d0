"""Pointers, arrays and structs from outside: in calls from Python, and in checking passes."""

from collections.abc import Sequence
from typing import Any

from irkit.core import POISON, IRError, attach
from irkit.core.builtin import f32, i32
from irkit.core.checking.outcome import observe_bytes
from irkit.core.checking.sampling import SampledType, Sampler
from irkit.core.evaluation import NULL, Allocation, HostType, Pointer, array_pointer, stored
from irkit.core.interpret.host import from_python, to_python
from irkit.dialects.llvm.types import AggregateType, PointerType

_SAMPLED_BYTES = 128


def _is_address(value: Any) -> bool:
    return type(value) is int and 0 <= value < 1 << 64


def _checked_array(value: Any) -> Any:
    flags = getattr(value, "flags", None)
    if not hasattr(value, "__array_interface__") or not hasattr(value, "ctypes") or flags is None:
        raise IRError(f"expected a NumPy array, an address or None, but got {value!r}")
    if not flags.c_contiguous or value.dtype.hasobject:
        raise IRError("expected a contiguous array of plain data")
    return value


def _pointer_from_python(type: PointerType, value: Any) -> Pointer:
    if value is None:
        return NULL
    if isinstance(value, Pointer):
        return value
    return Pointer(None, value) if _is_address(value) else array_pointer(_checked_array(value))


def _pointer_to_python(type: PointerType, pointer: Pointer) -> Any:
    """An address that the interpreter made up would mean nothing, so that stays a `Pointer`."""
    return pointer if pointer.allocation else pointer.address


def _native_pointer(type: PointerType, value: Any) -> Sequence[int]:
    if value is None or _is_address(value):
        return (value or 0,)
    return (_checked_array(value).ctypes.data,)


def _members(type: AggregateType, value: Any) -> list[tuple[Any, Any]]:
    if not isinstance(value, tuple | list) or len(value) != type.member_count:
        raise IRError(f"expected a tuple of {type.member_count} for {type}, but got {value!r}")
    return [(member, type.member(position)) for position, member in enumerate(value)]


def _native_aggregate(type: AggregateType, value: Any) -> Sequence[Any]:
    members: list[Any] = []
    for member, member_type in _members(type, value):
        host = HostType.of(member_type)
        assert host is not None
        members += host.native_arguments(member)
    return (tuple(members),)


def _aggregate_from_native(type: AggregateType, values: Any, arguments: Sequence[Any]) -> Any:
    members = []
    for member, member_type in _members(type, values[0]):
        host = HostType.of(member_type)
        assert host is not None
        members.append(host.from_native([member], arguments))
    return tuple(members)


def _sample_pointer(type: PointerType, sampler: Sampler) -> Pointer:
    """It does not say what it points to, so the memory holds words of one common kind."""
    word = sampler.random.choice([i32, f32])
    start = Pointer(Allocation.fresh(_SAMPLED_BYTES, "argument"))
    for offset in range(0, _SAMPLED_BYTES, stored(word).byte_size()):
        stored(word).store(start.advanced(offset), sampler.sample(word))
    return start


def _observe_pointer(type: PointerType, pointer: Pointer) -> Any:
    if pointer.allocation is None or pointer.allocation.kind != "argument":
        return POISON
    return pointer.offset, observe_bytes(pointer)


attach(SampledType, PointerType, sample=_sample_pointer, observe=_observe_pointer)
attach(
    HostType,
    PointerType,
    from_python=_pointer_from_python,
    to_python=_pointer_to_python,
    native_arguments=_native_pointer,
    from_native=lambda type, values, arguments: values[0],
)
attach(
    HostType,
    AggregateType,
    from_python=lambda type, value: tuple([from_python(*each) for each in _members(type, value)]),
    to_python=lambda type, value: tuple([to_python(*each) for each in _members(type, value)]),
    native_arguments=_native_aggregate,
    from_native=_aggregate_from_native,
)
