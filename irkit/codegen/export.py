"""A module of the LLVM dialect as the text of LLVM IR."""

from collections.abc import Collection

from irkit.codegen import functions as functions
from irkit.codegen.spelling import global_text
from irkit.codegen.variables import is_declaration, is_internal
from irkit.codegen.writer import IRWriter as IRWriter
from irkit.codegen.writer import ToLLVMIR as ToLLVMIR
from irkit.core import IRError, Module, Op, Target, collector_paused
from irkit.dialects import llvm


def export(module: Module, target: Target, provided: Collection[str] = ()) -> IRWriter:
    """The writer that holds the lines for `module`. Other text will define the names `provided`."""
    symbols = [op for op in module.block.ops if isinstance(op, llvm.GlobalValue)]
    names = link_names(symbols)
    writer = IRWriter(target, {op.sym_name: global_text(name) for op, name in names.items()})
    declared = set(provided)
    with collector_paused:
        for op in module.block.ops:
            if not isinstance(op, llvm.GlobalValue):
                if ToLLVMIR not in op.interfaces or op.dialect is llvm.llvm:
                    raise op.error("cannot be compiled here: a module holds functions and globals")
                writer.write(op)
            elif names[op] not in declared:
                declared.add(names[op])
                writer.write(op)
    return writer


def link_names(symbols: list[llvm.GlobalValue]) -> dict[llvm.GlobalValue, str]:
    """The name of each symbol in the object. Only declarations may share one."""
    owners: dict[str, llvm.GlobalValue] = {}
    names = {}
    for op in symbols:
        if is_internal(op):
            continue
        name = names[op] = op.link_name
        is_reserved = name.startswith("llvm.") and not is_declaration(op)
        if not name or "\0" in name or name.startswith("\1") or is_reserved:
            raise op.error("has a name that no symbol of an object file can have")
        owner = owners.setdefault(name, op)
        if owner is not op and not (is_declaration(op) and is_declaration(owner)):
            raise shadowing_error(owner if is_declaration(op) else op, name)
    # A private `sinf` must not catch the calls that LLVM makes to the C library's.
    for op in filter(is_internal, symbols):
        name = "local." + op.sym_name.replace("\0", "_")
        while name in owners:
            name += "_"
        names[op], owners[name] = name, op
    return names


def shadowing_error(definition: Op, name: str) -> IRError:
    return definition.error(
        f"has the name of the C library's '{name}', which the compiled code calls; "
        "rename it or make it private"
    )
