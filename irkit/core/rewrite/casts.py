"""The casts that bridge converted and unconverted code."""

from collections.abc import Iterable, Sequence

from irkit.core.builtin import UnrealizedConversionCast
from irkit.core.ir.attribute import Type
from irkit.core.ir.operation import Op
from irkit.core.ir.value import Value, types_of


def before_casts(values: Sequence[Value], types: tuple[Type, ...]) -> Sequence[Value] | None:
    """Values of `types` that a chain of casts turned into `values`, or `values` themselves."""
    passed = set()
    while types_of(values) != types:
        cast = values[0]._op if values else None
        is_whole_cast = isinstance(cast, UnrealizedConversionCast) and cast._results == tuple(
            values
        )
        if cast is None or not is_whole_cast or cast in passed:
            return None
        passed.add(cast)
        values = cast._operands
    return values


def reconcile_casts(casts: Iterable[Op]) -> None:
    """Remove those of `casts` that undo earlier ones, and the casts that this leaves unused."""
    pending = [cast for cast in casts if not cast.erased]
    for cast in pending:
        originals = before_casts(cast._operands, types_of(cast._results))
        for result, original in zip(cast._results, originals or (), strict=False):
            result.replace_uses(original)
    while pending:
        unused = pending.pop()
        if isinstance(unused, UnrealizedConversionCast) and not unused.is_used:
            pending += [operand._op for operand in unused._operands if operand._op]
            unused.erase()
