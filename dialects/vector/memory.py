"""Moving lanes to and from a memref, along its last axis.

A lane must be inside that axis, or if the memref has the default layout, inside the memref.
"""

import math
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar

from irkit.core import (
    Effect,
    EffectKind,
    MemoryEffects,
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
from irkit.core.builtin import Index, MemRefType, StridedLayout, VectorType, i1
from irkit.core.evaluation import Pointer, stored
from irkit.dialects.meaning.lanes import LaneAddress, load_lanes, store_lanes
from irkit.dialects.memref import RankedMemRef, as_memref, require_indices
from irkit.dialects.memref.dialect import require_alignment
from irkit.dialects.vector.dialect import FlatVector, IntegerVector, MaskVector, mask_for, vector


class Access(MemoryEffects):
    """Each of these ops has the operands `base` and `indices`, in MLIR's order."""

    alignment: int | None = prop(default=None, kw_only=True)

    effect_kind: ClassVar[EffectKind]

    @property
    def memref(self) -> Value[MemRefType]:
        return next(value for value in self.operands if isinstance(value.type, MemRefType))

    @property
    def vector_type(self) -> VectorType:
        """The type that is loaded or stored."""
        raise NotImplementedError

    @property
    def has_unit_stride(self) -> bool:
        layout = self.memref.type.layout
        return layout is None or (isinstance(layout, StridedLayout) and layout.strides[-1:] == (1,))

    def effects(self) -> list[Effect]:
        return [Effect(self.effect_kind, self.memref)]

    def check_access(self, indices: Sequence[Value]) -> None:
        type = self.memref.type
        require_indices(self, type, indices)
        require_alignment(self, self.alignment)
        if type.element_type is self.vector_type and isinstance(self, Unmasked):
            return
        if type.element_type is not self.vector_type.element_type:
            raise self.error(f"cannot reach the lanes of {self.vector_type} in {type}")
        if not type.rank:
            raise self.error(f"needs an axis for its lanes to lie along, which {type} lacks")

    def lane_addresses(
        self, base: Any, indices: Sequence[int], offsets: Sequence[int] | None = None
    ) -> LaneAddress:
        """Each lane is its own number past `indices`, unless `offsets` says how far."""

        def address(lane: int) -> Pointer:
            view = as_memref(base)
            moved = (*indices[:-1], indices[-1] + (lane if offsets is None else offsets[lane]))
            if self.memref.type.layout is not None or len(moved) == 1:
                return view.element(moved)
            position, count = view.geometry.position(moved), math.prod(view.sizes)
            if not 0 <= position < count:
                raise UndefinedBehavior(
                    f"out of bounds: lane {lane} is at element {position} of {count}"
                )
            return view.pointer.advanced(position * view.element_size)

        return address


class Unmasked(Access):
    nontemporal: Annotated[bool, i1] = prop(default=False, kw_only=True)

    @property
    def is_one_element(self) -> bool:
        """Whether the memref holds whole vectors."""
        return self.memref.type.element_type is self.vector_type

    def check(self) -> None:
        if not (self.has_unit_stride or self.is_one_element or self.vector_type.shape == (1,)):
            raise self.error(f"needs a stride of 1 on the last axis, unlike {self.memref.type}")


class Load(
    Unmasked, dialect=vector, name="load", syntax="{base}[{indices}] : {base.type}, {result.type}"
):
    """Consecutive elements from `indices` on, or one element of a memref of vectors."""

    base: Operand[RankedMemRef]
    indices: Operands[Index]
    result: Result[FlatVector] = given(alias="type")

    effect_kind = EffectKind.READ

    @property
    def vector_type(self) -> VectorType:
        return self.result.type

    def check(self) -> None:
        self.check_access(self.indices)

    def evaluate(self, base: Any, *indices: int) -> Any:
        type = self.vector_type
        if self.is_one_element:
            return stored(type).load(as_memref(base).element(indices))
        all_on = (True,) * type.element_count
        return load_lanes(type.element_type, self.lane_addresses(base, indices), all_on, ())


class Store(
    Unmasked,
    dialect=vector,
    name="store",
    syntax="{value}, {base}[{indices}] : {base.type}, {value.type}",
):
    """Writes consecutive elements from `indices` on, or one element of a memref of vectors."""

    value: Operand[FlatVector]
    base: Operand[RankedMemRef]
    indices: Operands[Index]

    effect_kind = EffectKind.WRITE

    @property
    def vector_type(self) -> VectorType:
        return self.value.type

    def check(self) -> None:
        self.check_access(self.indices)

    def evaluate(self, value: tuple[Any, ...], base: Any, *indices: int) -> None:
        type = self.vector_type
        if self.is_one_element:
            stored(type).store(as_memref(base).element(indices), value)
        else:
            all_on = (True,) * type.element_count
            store_lanes(type.element_type, self.lane_addresses(base, indices), all_on, value)


class Masked(Access):
    """A lane that is off touches no memory. The last operand has the type that is moved."""

    base: Operand[RankedMemRef]
    indices: Operands[Index]

    @property
    def vector_type(self) -> VectorType:
        type: VectorType = self.operands[-1].type
        return type

    def check(self) -> None:
        self.check_access(self.indices)


class _WithOffsets(Masked):
    offsets: Operand[IntegerVector]

    def check(self) -> None:
        if self.offsets.type.shape != self.vector_type.shape:
            raise self.error(f"needs an offset for each lane of {self.vector_type}")


class MaskedLoad(
    Masked,
    dialect=vector,
    name="maskedload",
    syntax="{base}[{indices}], {mask}, {pass_thru} : "
    "{base.type}, {mask.type}, {pass_thru.type} into {result.type}",
):
    """Consecutive elements in the lanes that are on, and `pass_thru` in the others."""

    mask: Operand[MaskVector] = same_as("pass_thru", mask_for)
    pass_thru: Operand[FlatVector] = given()
    result: Result[FlatVector] = infer("pass_thru")

    effect_kind = EffectKind.READ

    def evaluate(self, base: Any, *operands: Any) -> tuple[Any, ...]:
        *indices, mask, pass_thru = operands
        address = self.lane_addresses(base, indices)
        return load_lanes(self.vector_type.element_type, address, mask, pass_thru)


class MaskedStore(
    Masked,
    dialect=vector,
    name="maskedstore",
    syntax="{base}[{indices}], {mask}, {value} : {base.type}, {mask.type}, {value.type}",
):
    """Writes the lanes that are on to consecutive elements."""

    mask: Operand[MaskVector] = same_as("value", mask_for)
    value: Operand[FlatVector] = given()

    effect_kind = EffectKind.WRITE

    def evaluate(self, base: Any, *operands: Any) -> None:
        *indices, mask, value = operands
        store_lanes(self.vector_type.element_type, self.lane_addresses(base, indices), mask, value)


class Gather(
    _WithOffsets,
    dialect=vector,
    name="gather",
    syntax="{base}[{indices}] [{offsets}], {mask}, {pass_thru} : "
    "{base.type}, {offsets.type}, {mask.type}, {pass_thru.type} into {result.type}",
):
    """The elements `offsets` past `indices` in the lanes that are on, else `pass_thru`."""

    mask: Operand[MaskVector] = same_as("pass_thru", mask_for)
    pass_thru: Operand[FlatVector] = given()
    result: Result[FlatVector] = infer("pass_thru")

    effect_kind = EffectKind.READ

    def evaluate(self, base: Any, *operands: Any) -> tuple[Any, ...]:
        *indices, offsets, mask, pass_thru = operands
        address = self.lane_addresses(base, indices, offsets)
        return load_lanes(self.vector_type.element_type, address, mask, pass_thru)


class Scatter(
    _WithOffsets,
    dialect=vector,
    name="scatter",
    syntax="{base}[{indices}] [{offsets}], {mask}, {value} : "
    "{base.type}, {offsets.type}, {mask.type}, {value.type}",
):
    """Writes the lanes that are on `offsets` past `indices`. At one place, the last lane wins."""

    mask: Operand[MaskVector] = same_as("value", mask_for)
    value: Operand[FlatVector] = given()

    effect_kind = EffectKind.WRITE

    def evaluate(self, base: Any, *operands: Any) -> None:
        *indices, offsets, mask, value = operands
        address = self.lane_addresses(base, indices, offsets)
        store_lanes(self.vector_type.element_type, address, mask, value)
