"""Private functions for lowerings that need a loop, which cannot stand in a structured region."""

from collections.abc import Callable, Sequence

from irkit.core import Block, Builder, Op, Type, Value, nearest_symbol_table
from irkit.dialects import llvm


def call_helper(
    user: Op,
    name: str,
    arguments: Sequence[Value],
    define: Callable[[llvm.Func, Block], None],
    result: Type = llvm.void,
) -> llvm.Call:
    """Build a call of the function `name`, whose body `define` builds once for each module."""
    table = nearest_symbol_table(user)
    if table is None:
        raise user.error("must be inside a module to be lowered, since it needs a function there")
    type = llvm.FuncType(result, tuple([argument.type for argument in arguments]))
    name = f"irkit.{name}({', '.join(map(str, dict.fromkeys(type.parameters)))})"
    function = table.lookup(name)
    if not isinstance(function, llvm.Func) or function.function_type is not type:
        with Builder.at_start(table.regions[0].entry, location=user):
            function = llvm.Func(table.unique_name(name), type, linkage=llvm.Linkage.private)
        define(function, function.body.add_block(type.parameters))
    return llvm.Call.build(function, arguments)
