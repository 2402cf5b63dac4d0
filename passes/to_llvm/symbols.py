"""What lowerings add to the module around an op: declarations and constant strings."""

import hashlib
import itertools
from collections.abc import Sequence

from irkit.core import Builder, Op, SymbolTable, Type, Value, nearest_symbol_table
from irkit.core.builtin import StringAttr, i8
from irkit.dialects import llvm


def table_around(op: Op) -> SymbolTable:
    table = nearest_symbol_table(op)
    if table is None:
        raise op.error("must be inside a module to be lowered, since it needs a symbol there")
    return table


def _declares(function: llvm.Func, name: str, type: llvm.FuncType) -> bool:
    return function.is_declaration() and (function.link_name, function.function_type) == (
        name,
        type,
    )


def declare_function(
    user: Op,
    name: str,
    parameters: Sequence[Type] = (),
    result: Type = llvm.void,
    *,
    variadic: bool = False,
) -> llvm.Func:
    """The external function `name`, declared once in the module around `user`.

    If the module has another use for the name, the declaration gets one of its own.
    """
    table = table_around(user)
    type = llvm.FuncType(result, tuple(parameters), variadic)
    for symbol in itertools.chain([name], (f"{name}.{n}" for n in itertools.count(1))):
        found = table.lookup(symbol)
        if found is None:
            break
        if isinstance(found, llvm.Func) and _declares(found, name, type):
            return found
    with Builder.at_start(table.regions[0].entry, location=user):
        function = llvm.Func(symbol, type)
    if symbol != name:
        function.set_attribute(llvm.LINK_NAME, StringAttr(name))
    return function


def string_constant(user: Op, text: str) -> Value:
    """Build the address of `text` with a NUL after it, kept once in the module around `user`."""
    table = table_around(user)
    value = StringAttr(text + "\0")
    name = f"str.{hashlib.sha256(value.data).hexdigest()[:12]}"
    found = table.lookup(name)
    if not (isinstance(found, llvm.Global) and found.constant and found.value is value):
        with Builder.at_start(table.regions[0].entry, location=user):
            found = llvm.Global(
                table.unique_name(name),
                llvm.ArrayType(len(value.data), i8),
                value,
                constant=True,
                linkage=llvm.Linkage.private,
                unnamed_addr=llvm.UnnamedAddr.unnamed_addr,
            )
    return llvm.AddressOf.build(found).result
