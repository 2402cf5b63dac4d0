"""The dialect, and the rules that several of its ops share."""

from collections.abc import Sequence
from typing import Annotated

from irkit.core import Dialect, Op, Type, TypeConstraint
from irkit.core.builtin import MemRefType, UnrankedMemRefType

memref = Dialect("memref", constants=["arith"])

RankedMemRef = Annotated[
    MemRefType, TypeConstraint("a memref with a rank", lambda type: isinstance(type, MemRefType))
]
AnyMemRef = Annotated[
    Type, TypeConstraint("a memref", lambda type: isinstance(type, MemRefType | UnrankedMemRefType))
]


def element_type(type: MemRefType) -> Type:
    return type.element_type


def may_be_equal(first: Sequence[int | None], second: Sequence[int | None]) -> bool:
    """Whether two lists of sizes or strides agree wherever both are static."""
    if len(first) != len(second):
        return False
    return all(a is None or b is None or a == b for a, b in zip(first, second, strict=True))


def require_alignment(op: Op, alignment: int | None) -> None:
    if alignment is not None and (alignment < 1 or alignment.bit_count() != 1):
        raise op.error(f"needs an alignment that is a power of two, not {alignment}")
