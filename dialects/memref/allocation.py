"""Allocating and freeing."""

from typing import Any

from irkit.core import (
    Effect,
    EffectKind,
    MemoryEffects,
    Operand,
    Operands,
    Result,
    UndefinedBehavior,
    given,
    prop,
)
from irkit.core.builtin import Index, StridedLayout
from irkit.core.errors import plural
from irkit.core.evaluation import machine, stored
from irkit.dialects.memref.dialect import AnyMemRef, RankedMemRef, memref, require_alignment
from irkit.dialects.memref.geometry import Geometry, Number
from irkit.dialects.memref.mixed import merged
from irkit.dialects.memref.value import MemRefValue, as_memref


class AllocLike(MemoryEffects, syntax="({sizes}){?[{symbols}]} : {result.type}"):
    """`sizes` has a value for each `?` of the shape, and `symbols` for each of the layout."""

    result: Result[RankedMemRef] = given(alias="type")
    sizes: Operands[Index] = given(default=())
    symbols: Operands[Index] = given(default=(), kw_only=True)
    alignment: int | None = prop(default=None, kw_only=True)

    def effects(self) -> list[Effect]:
        return [Effect(EffectKind.ALLOCATE, self.result)]

    def check(self) -> None:
        type = self.result.type
        require_alignment(self, self.alignment)
        if len(self.sizes) != type.shape.count(None):
            needed = plural(type.shape.count(None), "size")
            raise self.error(f"needs {needed} for {type}, but has {len(self.sizes)}")
        if type.layout is None or isinstance(type.layout, StridedLayout):
            count = [type.layout.offset, *type.layout.strides].count(None) if type.layout else 0
            if len(self.symbols) != count:
                needed = plural(count, "symbol")
                raise self.error(f"needs {needed} for {type}, but has {len(self.symbols)}")

    def geometry(self, *operands: Number) -> Geometry:
        type, given = self.result.type, iter(operands)
        sizes = merged(type.shape, given)
        if type.layout is None:
            return Geometry.row_major(sizes)
        layout = type.strided_layout()
        offset, *strides = merged([layout.offset, *layout.strides], given)
        return Geometry(offset, sizes, tuple(strides))

    def evaluate(self, *operands: int) -> MemRefValue:
        geometry = self.geometry(*operands)
        if min(geometry.numbers) < 0:
            raise UndefinedBehavior(
                f"an allocation cannot have the size, stride or offset {min(geometry.numbers)}"
            )
        size = stored(self.result.type.element_type).byte_size()
        on_stack = isinstance(self, Alloca)
        pointer = machine().allocate(geometry.span() * size, self, on_stack=on_stack)
        return MemRefValue(pointer, geometry, size)


class Alloc(AllocLike, dialect=memref, name="alloc"):
    """New memory on the heap, which holds nothing yet and lasts until `memref.dealloc`."""


class Alloca(AllocLike, dialect=memref, name="alloca"):
    """New memory on the stack, which holds nothing yet and lasts until the function returns."""


class Dealloc(MemoryEffects, dialect=memref, name="dealloc", syntax="{memref} : {memref.type}"):
    """Frees what `memref.alloc` gave."""

    memref: Operand[AnyMemRef]

    def effects(self) -> list[Effect]:
        return [Effect(EffectKind.FREE, self.memref)]

    def evaluate(self, memref: Any) -> None:
        as_memref(memref).allocated.free()
