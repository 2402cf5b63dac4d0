"""Intrinsics for reductions and masked memory accesses."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar

from irkit.core import (
    CannotEvaluate,
    Effect,
    EffectKind,
    MemoryEffects,
    Operand,
    Pure,
    Result,
    TypeConstraint,
    Value,
    given,
    infer,
    prop,
    same_as,
)
from irkit.core.builtin import FloatType, IntegerType, VectorType, i32, scalar_type
from irkit.core.evaluation import as_pointer, stored
from irkit.dialects.llvm.dialect import WithFastMath, llvm
from irkit.dialects.llvm.intrinsics import Aligned, Intrinsic, IntrinsicArgument
from irkit.dialects.llvm.types import PointerType, is_compatible
from irkit.dialects.meaning.constraints import bool_like
from irkit.dialects.meaning.lanes import LaneAddress, load_lanes, store_lanes
from irkit.dialects.meaning.reduction import CombiningKind, reduce_lanes


def _vector_of(description: str, element: type) -> TypeConstraint:
    return TypeConstraint(
        f"a vector of {description} that LLVM has",
        lambda type: (
            isinstance(type, VectorType)
            and isinstance(type.element_type, element)
            and is_compatible(type)
        ),
    )


_Lanes = Annotated[VectorType, _vector_of("elements", object)]
_Integers = Annotated[VectorType, _vector_of("integers", IntegerType)]
_Floats = Annotated[VectorType, _vector_of("floats", FloatType)]
_Pointers = Annotated[VectorType, _vector_of("pointers", PointerType)]


class StepVector(
    Intrinsic, Pure, dialect=llvm, name="intr.stepvector", syntax="{attrs} : {result.type}"
):
    """The numbers of the lanes: 0, 1, 2 and so on."""

    result: Result[_Integers] = given(alias="type")

    def check(self) -> None:
        if scalar_type(self.result.type).width < 8:
            raise self.error(f"counts in integers of at least 8 bits, unlike {self.result.type}")

    def evaluate(self) -> tuple[int, ...]:
        return tuple(range(self.result.type.element_count))


class VectorReduce(Intrinsic, Pure):
    kind: ClassVar[CombiningKind]

    def evaluate(self, *operands: Any) -> Any:
        *start, lanes = operands
        return reduce_lanes(self, self.kind, [*start, *lanes])


class _ReduceIntegers(VectorReduce):
    vector: Operand[_Integers]
    result: Result = infer("vector", scalar_type)


class _ReduceInOrder(VectorReduce, WithFastMath):
    start: Operand = same_as("vector", scalar_type)
    vector: Operand[_Floats] = given()
    result: Result = infer("vector", scalar_type)


class _ReduceToExtreme(
    VectorReduce, WithFastMath, syntax="({vector}){attrs} : ({vector.type}) -> {result.type}"
):
    vector: Operand[_Floats]
    result: Result = infer("vector", scalar_type)


class ReduceAdd(_ReduceIntegers, dialect=llvm, name="intr.vector.reduce.add"):
    """The sum of the lanes."""

    kind = CombiningKind.add


class ReduceMul(_ReduceIntegers, dialect=llvm, name="intr.vector.reduce.mul"):
    """The product of the lanes."""

    kind = CombiningKind.mul


class ReduceAnd(_ReduceIntegers, dialect=llvm, name="intr.vector.reduce.and"):
    """The bits that every lane has."""

    kind = CombiningKind.and_


class ReduceOr(_ReduceIntegers, dialect=llvm, name="intr.vector.reduce.or"):
    """The bits that any lane has."""

    kind = CombiningKind.or_


class ReduceXor(_ReduceIntegers, dialect=llvm, name="intr.vector.reduce.xor"):
    """The bits that an odd number of lanes have."""

    kind = CombiningKind.xor


class ReduceSMin(_ReduceIntegers, dialect=llvm, name="intr.vector.reduce.smin"):
    """The smallest lane, read as signed."""

    kind = CombiningKind.minsi


class ReduceSMax(_ReduceIntegers, dialect=llvm, name="intr.vector.reduce.smax"):
    """The largest lane, read as signed."""

    kind = CombiningKind.maxsi


class ReduceUMin(_ReduceIntegers, dialect=llvm, name="intr.vector.reduce.umin"):
    """The smallest lane, read as unsigned."""

    kind = CombiningKind.minui


class ReduceUMax(_ReduceIntegers, dialect=llvm, name="intr.vector.reduce.umax"):
    """The largest lane, read as unsigned."""

    kind = CombiningKind.maxui


class ReduceFAdd(_ReduceInOrder, dialect=llvm, name="intr.vector.reduce.fadd"):
    """Adds each lane to `start`, in order unless `reassoc` is set."""

    kind = CombiningKind.add


class ReduceFMul(_ReduceInOrder, dialect=llvm, name="intr.vector.reduce.fmul"):
    """Multiplies `start` by each lane, in order unless `reassoc` is set."""

    kind = CombiningKind.mul


class ReduceFMin(_ReduceToExtreme, dialect=llvm, name="intr.vector.reduce.fmin"):
    """The smallest lane that is not NaN, if there is one."""

    kind = CombiningKind.minnumf


class ReduceFMax(_ReduceToExtreme, dialect=llvm, name="intr.vector.reduce.fmax"):
    """The largest lane that is not NaN, if there is one."""

    kind = CombiningKind.maxnumf


class ReduceFMinimum(_ReduceToExtreme, dialect=llvm, name="intr.vector.reduce.fminimum"):
    """The smallest lane; NaN if any is."""

    kind = CombiningKind.minimumf


class ReduceFMaximum(_ReduceToExtreme, dialect=llvm, name="intr.vector.reduce.fmaximum"):
    """The largest lane; NaN if any is."""

    kind = CombiningKind.maximumf


class _MaskedAccess(Intrinsic, MemoryEffects):
    """A lane that is off touches no memory."""

    alignment: Annotated[int, i32] = prop(kw_only=True)

    def check(self) -> None:
        if self.alignment < 1 or self.alignment.bit_count() != 1:
            raise self.error(f"has the alignment {self.alignment}, which is no power of two")
        shapes = {v.type.shape for v in self.operands if isinstance(v.type, VectorType)}
        if len(shapes) > 1:
            raise self.error("needs one address for each lane")


def _effect(kind: EffectKind, address: Value) -> list[Effect]:
    """A vector of pointers may point anywhere."""
    return [Effect(kind, address if isinstance(address.type, PointerType) else None)]


def _lane_addresses(address: Value, pointers: Any, lanes: VectorType) -> LaneAddress:
    if isinstance(address.type, VectorType):
        return lambda lane: as_pointer(pointers[lane])
    element = lanes.element_type
    size = stored(element).byte_size()
    if getattr(element, "bit_width", 8 * size) != 8 * size:
        raise CannotEvaluate(f"the lanes of {lanes} are packed, so they have no addresses")
    return lambda lane: as_pointer(pointers).advanced(lane * size)


class _MaskedRead(_MaskedAccess):
    address: Operand
    mask: Operand = same_as("pass_thru", bool_like)
    pass_thru: Operand[_Lanes] = given()
    result: Result[_Lanes] = infer("pass_thru")

    def effects(self) -> list[Effect]:
        return _effect(EffectKind.READ, self.address)

    def intrinsic_arguments(self) -> Sequence[IntrinsicArgument]:
        return [Aligned(self.address, self.alignment), self.mask, self.pass_thru]

    def evaluate(self, address: Any, mask: Sequence[Any], pass_thru: Sequence[Any]) -> Any:
        type = self.result.type
        addresses = _lane_addresses(self.address, address, type)
        return load_lanes(type.element_type, addresses, mask, pass_thru)


class _MaskedWrite(_MaskedAccess):
    value: Operand[_Lanes]
    address: Operand
    mask: Operand = same_as("value", bool_like)

    def effects(self) -> list[Effect]:
        return _effect(EffectKind.WRITE, self.address)

    def intrinsic_arguments(self) -> Sequence[IntrinsicArgument]:
        return [self.value, Aligned(self.address, self.alignment), self.mask]

    def evaluate(self, value: Sequence[Any], address: Any, mask: Sequence[Any]) -> None:
        type = self.value.type
        store_lanes(type.element_type, _lane_addresses(self.address, address, type), mask, value)


_READ_SYNTAX = (
    "{address}, {mask}, {pass_thru} : "
    "({address.type}, {mask.type}, {pass_thru.type}) -> {result.type}"
)
_WRITE_SYNTAX = "{value}, {address}, {mask} : {value.type}, {mask.type} into {address.type}"


class MaskedLoad(_MaskedRead, dialect=llvm, name="intr.masked.load", syntax=_READ_SYNTAX):
    """Consecutive elements in the lanes that are on, and `pass_thru` in the others."""

    address: Operand[PointerType]


class MaskedGather(_MaskedRead, dialect=llvm, name="intr.masked.gather", syntax=_READ_SYNTAX):
    """What its own pointer leads to in each lane that is on, and `pass_thru` in the others."""

    address: Operand[_Pointers]


class MaskedStore(_MaskedWrite, dialect=llvm, name="intr.masked.store", syntax=_WRITE_SYNTAX):
    """Writes the lanes that are on to consecutive elements."""

    address: Operand[PointerType]


class MaskedScatter(_MaskedWrite, dialect=llvm, name="intr.masked.scatter", syntax=_WRITE_SYNTAX):
    """Writes each lane that is on through its own pointer, from the first lane to the last."""

    address: Operand[_Pointers]
