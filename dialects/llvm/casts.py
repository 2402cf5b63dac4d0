"""Conversions between numbers, pointers and bits."""

from typing import Any

from irkit.core import HandlesPoison, Operand, Pure, Result, Type, given, prop
from irkit.core.builtin import VectorType, is_number_type, scalar_type
from irkit.core.evaluation import Pointer, machine
from irkit.dialects import meaning
from irkit.dialects.llvm.dialect import WithOverflow, llvm
from irkit.dialects.llvm.types import OnCompatibleTypes, PointerLike, PointerType
from irkit.dialects.meaning.constraints import FixedIntegerLike
from irkit.dialects.meaning.lanes import reinterpret_lanes


class Conversion(OnCompatibleTypes, syntax="{operand} : {operand.type} to {result.type}"):
    """An instruction that makes a value of another type from its one operand."""


class _FromUnsigned(
    Conversion, syntax="{? {non_negative:nneg}} {operand} : {operand.type} to {result.type}"
):
    non_negative: bool = prop(name="nonNeg", default=False, kw_only=True)


class SExt(Conversion, meaning.SignExtend, dialect=llvm, name="sext"):
    """Widens an integer with copies of its sign."""


class ZExt(_FromUnsigned, meaning.ZeroExtend, dialect=llvm, name="zext"):
    """Widens an integer with zeros."""


class Trunc(
    Conversion,
    WithOverflow,
    meaning.Truncate,
    dialect=llvm,
    name="trunc",
    syntax="{operand}{? overflow<{overflow}>} : {operand.type} to {result.type}",
):
    """The low bits of an integer."""


class SIToFP(Conversion, meaning.SignedToFloat, dialect=llvm, name="sitofp"):
    """The float nearest to a signed integer."""


class UIToFP(_FromUnsigned, meaning.UnsignedToFloat, dialect=llvm, name="uitofp"):
    """The float nearest to an unsigned integer."""


class FPToSI(Conversion, meaning.FloatToSigned, dialect=llvm, name="fptosi"):
    """A float as a signed integer, rounded toward zero."""


class FPToUI(Conversion, meaning.FloatToUnsigned, dialect=llvm, name="fptoui"):
    """A float as an unsigned integer, rounded toward zero."""


class FPExt(Conversion, meaning.ExtendFloat, dialect=llvm, name="fpext"):
    """A float as a wider one."""


class FPTrunc(Conversion, meaning.TruncateFloat, dialect=llvm, name="fptrunc"):
    """The nearest value of a narrower float type."""


class PtrToInt(Conversion, meaning.Cast, dialect=llvm, name="ptrtoint"):
    """The address of a pointer."""

    operand: Operand[PointerLike]
    result: Result[FixedIntegerLike] = given(alias="type")

    def evaluate(self, operand: Pointer) -> int:
        address = machine().expose(operand) if operand.allocation else operand.address
        return address % (1 << 64)


class IntToPtr(Conversion, meaning.Cast, dialect=llvm, name="inttoptr"):
    """The pointer that has an address."""

    operand: Operand[FixedIntegerLike]
    result: Result[PointerLike] = given(alias="type")

    def evaluate(self, operand: int) -> Pointer:
        return machine().pointer_at(self.source.unsigned(operand) % (1 << 64))


class AddrSpaceCast(Conversion, meaning.Cast, dialect=llvm, name="addrspacecast"):
    """A pointer in another address space."""

    operand: Operand[PointerLike]
    result: Result[PointerLike] = given(alias="type")

    def check(self) -> None:
        if self.source is self.target:
            raise self.error("must change the address space")

    def evaluate(self, operand: Pointer) -> Pointer:
        return operand


class Bitcast(Conversion, Pure, HandlesPoison, dialect=llvm, name="bitcast"):
    """The same bits as another type. Lane 0 has the lowest."""

    operand: Operand
    result: Result = given(alias="type")

    def check(self) -> None:
        source, target = self.operand.type, self.result.type
        if source is target and isinstance(scalar_type(source), PointerType):
            return
        if _total_bits(source) is None or _total_bits(source) != _total_bits(target):
            raise self.error(f"needs numbers of the same total width, unlike {source} and {target}")

    def evaluate(self, operand: Any) -> Any:
        if self.operand.type is self.result.type:
            return operand
        source, target = scalar_type(self.operand.type), scalar_type(self.result.type)
        lanes = reinterpret_lanes(operand if type(operand) is tuple else (operand,), source, target)
        return lanes if isinstance(self.result.type, VectorType) else lanes[0]


def _total_bits(type: Type) -> int | None:
    if not is_number_type(scalar_type(type)):
        return None
    width: int = scalar_type(type).bit_width
    return width * type.element_count if isinstance(type, VectorType) else width
