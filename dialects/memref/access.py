"""Reading and writing elements."""

from collections.abc import Sequence
from typing import Annotated, Any

from irkit.core import (
    Effect,
    EffectKind,
    MemoryEffects,
    Op,
    Operand,
    Operands,
    Result,
    UndefinedBehavior,
    Value,
    given,
    infer,
    prop,
    same_as,
)
from irkit.core.builtin import Index, MemRefType, i1
from irkit.core.evaluation import stored
from irkit.dialects.memref.dialect import (
    AnyMemRef,
    RankedMemRef,
    element_type,
    may_be_equal,
    memref,
    require_alignment,
)
from irkit.dialects.memref.value import as_memref


def require_indices(op: Op, type: MemRefType, indices: Sequence[Value]) -> None:
    if len(indices) != type.rank:
        raise op.error(f"needs one index for each axis of {type}, but has {len(indices)}")


class _WithAccessHints(Op):
    nontemporal: Annotated[bool, i1] = prop(default=False, kw_only=True)
    alignment: int | None = prop(default=None, kw_only=True)

    def check(self) -> None:
        require_alignment(self, self.alignment)


class Load(
    _WithAccessHints,
    MemoryEffects,
    dialect=memref,
    name="load",
    syntax="{memref}[{indices}] : {memref.type}",
):
    """The element at the indices, each of which must be inside its axis."""

    memref: Operand[RankedMemRef]
    indices: Operands[Index] = given(default=())
    result: Result = infer("memref", element_type)

    def effects(self) -> list[Effect]:
        return [Effect(EffectKind.READ, self.memref)]

    def check(self) -> None:
        require_indices(self, self.memref.type, self.indices)

    def evaluate(self, memref: Any, *indices: int) -> Any:
        return stored(self.result.type).load(as_memref(memref).element(indices))


class Store(
    _WithAccessHints,
    MemoryEffects,
    dialect=memref,
    name="store",
    syntax="{value}, {memref}[{indices}] : {memref.type}",
):
    """Writes the element at the indices, each of which must be inside its axis."""

    value: Operand = same_as("memref", element_type)
    memref: Operand[RankedMemRef] = given()
    indices: Operands[Index] = given(default=())

    def effects(self) -> list[Effect]:
        return [Effect(EffectKind.WRITE, self.memref)]

    def check(self) -> None:
        require_indices(self, self.memref.type, self.indices)

    def evaluate(self, value: Any, memref: Any, *indices: int) -> None:
        stored(self.value.type).store(as_memref(memref).element(indices), value)


class Copy(
    MemoryEffects,
    dialect=memref,
    name="copy",
    syntax="{source}, {target} : {source.type} to {target.type}",
):
    """Copies each element between memrefs of one shape, which are the same or do not overlap."""

    source: Operand[AnyMemRef]
    target: Operand[AnyMemRef]

    def effects(self) -> list[Effect]:
        return [Effect(EffectKind.READ, self.source), Effect(EffectKind.WRITE, self.target)]

    def check(self) -> None:
        source: Any = self.source.type
        target: Any = self.target.type
        if source.element_type is not target.element_type:
            raise self.error(f"needs one element type, but copies {source} to {target}")
        has_shapes = isinstance(source, MemRefType) and isinstance(target, MemRefType)
        if has_shapes and not may_be_equal(source.shape, target.shape):
            raise self.error(f"needs one shape, but copies {source} to {target}")

    def evaluate(self, source: Any, target: Any) -> None:
        source, target = as_memref(source), as_memref(target)
        if source.sizes != target.sizes:
            raise UndefinedBehavior(
                f"copy from the shape {list(source.sizes)} to the shape {list(target.sizes)}"
            )
        origins, destinations = list(source.elements()), list(target.elements())
        if origins != destinations and not set(origins).isdisjoint(destinations):
            raise UndefinedBehavior("copy between memrefs that overlap")
        for origin, destination in zip(origins, destinations, strict=True):
            destination.copy_from(origin, source.element_size)
