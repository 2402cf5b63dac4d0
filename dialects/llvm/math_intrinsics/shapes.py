"""The syntax of intrinsics, by their number of operands."""

from irkit.dialects.llvm.intrinsics import Intrinsic
from irkit.dialects.llvm.types import OnCompatibleTypes


def call_syntax(*operands: str) -> str:
    values = ", ".join(f"{{{name}}}" for name in operands)
    types = ", ".join(f"{{{name}.type}}" for name in operands)
    return f"({values}) : ({types}) -> {{result.type}}"


class UnaryIntrinsic(Intrinsic, OnCompatibleTypes, syntax=call_syntax("operand")):
    pass


class BinaryIntrinsic(Intrinsic, OnCompatibleTypes, syntax=call_syntax("lhs", "rhs")):
    pass
