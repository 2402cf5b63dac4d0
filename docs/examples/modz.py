"""Integers modulo a constant. Try `irkit run --load modz.py modz.mlir 10`."""

from irkit import core
from irkit.core import Attribute, ConstantLike, Operand, Pure, Replacement, Result, Type, Value
from irkit.core.builtin import i64
from irkit.dialects import arith
from irkit.passes.to_llvm import ToLLVMDialect, ToLLVMType

modz = core.Dialect("modz")


class Mod(Type, dialect=modz, name="int", syntax="<{modulus}>"):
    modulus: int

    def check(self) -> None:
        if not 0 < self.modulus <= 2**31:  # So that a product fits in 64 bits.
            raise core.IRError(f"a modulus is from 1 to 2^31, not {self.modulus}")


class Residue(Attribute, dialect=modz, name="residue", syntax="<{value}>"):
    value: int


class Const(ConstantLike, dialect=modz, name="const", syntax="{value} : {result.type}"):
    value: Residue
    result: Result[Mod] = core.given(alias="type")

    def evaluate(self) -> int:
        return self.value.value % self.result.type.modulus

    @classmethod
    def materialize(cls, value: int, type: Type) -> "Const | None":
        return cls(Residue(value), type) if isinstance(type, Mod) else None


class Binary(Pure, syntax="{lhs}, {rhs} : {result.type}"):
    lhs: Operand[Mod]
    rhs: Operand[Mod] = core.same_as("lhs")
    result: Result[Mod] = core.infer("lhs")


class Add(Binary, dialect=modz, name="add"):
    def evaluate(self, lhs: int, rhs: int) -> int:
        return (lhs + rhs) % self.result.type.modulus


class Mul(Binary, dialect=modz, name="mul"):
    def evaluate(self, lhs: int, rhs: int) -> int:
        return (lhs * rhs) % self.result.type.modulus


@core.canonical
def drop_zero(op: Add) -> Replacement:
    return op.lhs if core.constant_value(op.rhs) == 0 else None


@core.canonical
def double(op: Mul) -> Replacement:
    match op:
        case Mul(x, Value(Const(Residue(2)))):
            return Add(x, x)
    return None


@core.implements(ToLLVMType)
def lower_mod(type: Mod) -> Type:
    return i64


@core.implements(ToLLVMDialect)
def lower_const(op: Const) -> Replacement:
    return arith.Constant.build(op.evaluate(), i64)


@core.implements(ToLLVMDialect)
def lower_binary(op: Add | Mul, rewriter: core.Rewriter, info: core.OperandsInfo) -> Replacement:
    lhs, rhs = info[op.lhs], info[op.rhs]
    exact = arith.AddI(lhs, rhs) if isinstance(op, Add) else arith.MulI(lhs, rhs)
    return arith.RemSI(exact, arith.Constant.build(op.result.type.modulus, i64))
