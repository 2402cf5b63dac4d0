"""What checking a pass needs of memrefs: values to try, and their parts in lowered code."""

from collections.abc import Sequence
from typing import Any

from irkit.core import POISON, CannotEvaluate, attach
from irkit.core.builtin import AffineMapAttr, MemRefType
from irkit.core.checking.sampling import SampledType, Sampler
from irkit.core.evaluation import Allocation, Pointer, SplitType, stored
from irkit.dialects.memref.geometry import Geometry
from irkit.dialects.memref.value import MemRefValue

# Above the small integers that are sampled most, so that those are in bounds.
_DYNAMIC_SIZE = 9
_MOST_ELEMENTS = 1 << 14


def _sample_geometry(type: MemRefType, sampler: Sampler) -> Geometry:
    if isinstance(type.layout, AffineMapAttr):
        raise CannotEvaluate(f"no value of {type} is known")
    sizes = [_DYNAMIC_SIZE if size is None else size for size in type.shape]
    dense = Geometry.row_major(sizes)
    if type.layout is None:
        return dense
    step = sampler.random.choice([1, 2]) * max(filter(None, type.layout.strides), default=1)
    strides = tuple([stride * step for stride in dense.strides])
    return Geometry(sampler.random.choice([0, 3]), dense.sizes, strides).refined(type)


def _sample(type: MemRefType, sampler: Sampler) -> MemRefValue:
    geometry, element = _sample_geometry(type, sampler), stored(type.element_type)
    count, size = geometry.span(), element.byte_size()
    if count > _MOST_ELEMENTS or min(geometry.numbers) < 0:
        raise CannotEvaluate(f"{type} is too large to sample, or runs backward")
    pointer = Pointer(Allocation.fresh(count * size, "argument"))
    for number in range(count):
        element.store(pointer.advanced(number * size), sampler.sample(type.element_type))
    return MemRefValue(pointer, geometry, size)


def _observe(type: MemRefType, value: MemRefValue) -> Any:
    allocation = value.pointer.allocation
    if allocation is None or not allocation.is_live:
        return POISON
    return value.sizes, tuple(map(stored(type.element_type).load, value.elements()))


def _to_parts(type: MemRefType, value: MemRefValue) -> Sequence[Any]:
    return (value.allocated, value.pointer, *value.geometry.numbers)


def _from_parts(type: MemRefType, parts: Sequence[Any]) -> MemRefValue:
    geometry = Geometry.from_numbers(parts[2:])
    return MemRefValue(parts[1], geometry, stored(type.element_type).byte_size())


attach(SampledType, MemRefType, sample=_sample, observe=_observe)
attach(SplitType, MemRefType, to_parts=_to_parts, from_parts=_from_parts)
