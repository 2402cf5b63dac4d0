"""What the lowerings of arithmetic have in common."""

import functools
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from irkit.core import Converted, DialectConversionRewriter, Op, OperandsInfo, Value, attach
from irkit.core.ir.interface import subject_classes
from irkit.dialects import llvm
from irkit.passes.to_llvm.interfaces import ToLLVMDialect

F = TypeVar("F", bound=Callable[..., Converted | None])

_FLAG_FIELDS = ("overflow", "exact", "fastmath")


def attach_lowering(function: Callable[..., Converted | None], classes: Iterable[type[Op]]) -> None:
    """Lower `classes` by `function`, but decline an op on tensors or on vectors of vectors."""

    @functools.wraps(function)
    def rewrite(
        op: Op, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
    ) -> Converted | None:
        types = rewriter.converter.expand(op.results[0].type)
        if len(types) != 1 or not llvm.is_compatible(types[0]):
            return None
        return function(op, rewriter, operands_info)

    for cls in classes:
        attach(ToLLVMDialect, cls, rewrite=rewrite)


def lowers_numbers(function: F) -> F:
    """`attach_lowering`, for the classes that annotate the first parameter."""
    attach_lowering(function, subject_classes(function))
    return function


def counterpart(op: Op, table: dict[type, Any]) -> Any:
    """The entry of `table` for the class of `op`, or for the nearest of its bases."""
    return next(table[base] for base in type(op).__mro__ if base in table)


def flags_of(op: Op) -> dict[str, Any]:
    """The flags that `op` has set, as keywords for the constructor of an op like it."""
    return {name: flags for name in _FLAG_FIELDS if (flags := getattr(op, name, None))}


def converted_operands(op: Op, operands_info: OperandsInfo) -> list[Value]:
    return [operands_info[operand] for operand in op.operands]
