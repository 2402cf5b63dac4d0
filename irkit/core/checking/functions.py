"""Which functions a check runs, and the names that it knows them by."""

from collections.abc import Iterator

from irkit.core.interfaces.calls import FunctionLike
from irkit.core.interfaces.symbols import Symbol, symbol_references
from irkit.core.ir.operation import Op
from irkit.core.ir.symbol_index import symbol_name
from irkit.core.pipeline.passes import outermost


def named_functions(op: Op) -> Iterator[tuple[str, Op]]:
    """The functions with a body in `op`, each by its name and those of any inner modules."""
    for found in outermost(op, lambda each: FunctionLike in each.interfaces):
        if not found.regions[0].is_empty:
            holders = list(found.ancestors())[-2::-1]
            yield "::".join(symbol_name(each) or "?" for each in [*holders, found]), found


def is_private(function: Op) -> bool:
    symbol = Symbol.of(function)
    return symbol is not None and symbol.visibility() != "public"


def checkable_functions(op: Op) -> list[tuple[str, Op]]:
    """A pass that sees all calls of a private function may fit it to them, so they stand for it."""
    functions = list(named_functions(op))
    if FunctionLike in op.interfaces or not any(is_private(each) for _, each in functions):
        return functions
    references = [reference for each in op.walk() for reference in symbol_references(each)]
    called = {(reference.root, *reference.nested)[-1] for reference in references}
    return [
        (name, function)
        for name, function in functions
        if not (is_private(function) and symbol_name(function) in called)
    ]
