"""`irkit.jit`: a module's functions as native code in this process."""

import ctypes
import functools
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, NamedTuple

import attrs

from irkit.codegen import failures
from irkit.codegen.calling import Invoke, python_callable
from irkit.codegen.entries import build_entry, signature_key
from irkit.codegen.export import export
from irkit.codegen.library import Library
from irkit.codegen.pipeline import lowered_copy, require_module, require_opt_level, run_llvm
from irkit.codegen.process import is_in_process, may_print, ordered_output
from irkit.codegen.spelling import is_plain_name
from irkit.codegen.variables import is_declaration
from irkit.core import (
    FunctionLike,
    IRError,
    Module,
    Op,
    Target,
    TypeConverter,
    detached,
    symbol_references,
)
from irkit.core.builtin import FunctionType, StringAttr
from irkit.core.interpret.program import Functions, defined_functions
from irkit.core.target import index_width_of
from irkit.dialects import llvm
from irkit.passes.to_llvm import ToLLVMType

# ctypes releases the GIL around a call of either.
_Entry = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 3)
_Guard = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 4)


class _Exported(NamedTuple):
    """A function's type before lowering, and the native names of it and of its entry."""

    type: FunctionType
    symbol: str
    entry: str


def jit(module: Op, opt_level: int = 2) -> Functions:
    """The functions of a copy of `module`, compiled for this CPU.

    Calls take and return what those of `interpret` do, and release the GIL.
    """
    require_opt_level(opt_level)
    with detached():
        return Functions(_Program(require_module(module), opt_level))


class _Program(Mapping[str, Callable[..., Any]]):
    """Compiles at once, and makes a function's callable when it is first asked for."""

    def __init__(self, module: Module, opt_level: int) -> None:
        target = attrs.evolve(Target.host(), index_width=index_width_of(module))
        lowered = lowered_copy(module, target)
        self._converter = TypeConverter(ToLLVMType, target)
        self._failures = failures.Failures(lowered)
        _rename_definitions(lowered)
        self._exported = self._export_functions(module, lowered)
        self._callables: dict[str, Callable[..., Any]] = {}

        declared = {op.link_name: op for op in _symbols(lowered) if is_declaration(op)}
        guards = [failures.GUARD] if self._failures.are_possible else []
        runtime = self._failures.runtime(set(declared)) if guards else ""
        writer = export(lowered, target, provided=[failures.CHECK])
        output = run_llvm(writer, opt_level, "obj", runtime=runtime, finds_read_only=True)
        _require_resolved(
            [declared[name] for name in output.undefined if name in declared], lowered
        )
        self._read_only = output.read_only
        self._prints = may_print(output.undefined)
        names = [name for each in self._exported.values() for name in (each.symbol, each.entry)]
        self._library = Library(output.code, names + guards, output.helpers) if names else None

    def _export_functions(self, module: Module, lowered: Module) -> dict[str, _Exported]:
        entries: dict[Hashable, str] = {}
        exported = {}
        for name, op in defined_functions(module).items():
            source, function = FunctionLike.of(op), lowered.lookup(name)
            if source is None or not isinstance(function, llvm.Func):
                continue
            function.linkage, function.sym_visibility = llvm.Linkage.external, None
            function.linker_visibility = llvm.Visibility.default
            result_count = len(self._converter.expand_all(source.call_type().outputs))
            key = signature_key(function), result_count
            if key not in entries:
                entries[key] = build_entry(lowered, function, result_count).sym_name
            exported[name] = _Exported(source.call_type(), function.link_name, entries[key])
        return exported

    def __iter__(self) -> Iterator[str]:
        return iter(self._exported)

    def __len__(self) -> int:
        return len(self._exported)

    def __contains__(self, name: object) -> bool:
        return name in self._exported

    def __getitem__(self, name: str) -> Callable[..., Any]:
        if name not in self._callables:
            type, symbol, entry = self._exported[name]
            assert self._library is not None
            invoke = _invoker(self._library, symbol, entry, self._failures)
            self._callables[name] = python_callable(
                name,
                type,
                self._converter,
                self._read_only[symbol],
                ordered_output()(invoke) if self._prints else invoke,
            )
        return self._callables[name]


def _symbols(module: Module) -> list[llvm.GlobalValue]:
    return [op for op in module.block.ops if isinstance(op, llvm.GlobalValue)]


def _rename_definitions(module: Module) -> None:
    """Give them names that the linker takes, and that hide nothing of the C library's."""
    for number, op in enumerate(_symbols(module)):
        if isinstance(op, llvm.Global) and op.thread_local:
            raise op.error("is thread-local, which the JIT does not support")
        if not is_declaration(op):
            stem = op.sym_name if is_plain_name(op.sym_name) else "symbol"
            op.set_attribute(llvm.LINK_NAME, StringAttr(f"jit.{number}.{stem}"))


def _require_resolved(declarations: list[llvm.GlobalValue], module: Module) -> None:
    missing = {
        op.sym_name: op
        for op in declarations
        if op.linkage is not llvm.Linkage.extern_weak
        and not op.link_name.startswith("llvm.")
        and not is_in_process(op.link_name)
    }
    # Without optimization, a declaration stays even if nothing uses it.
    for user in module.walk() if missing else ():
        for reference in symbol_references(user):
            if reference.root in missing:
                problem = f"{reference} is only declared, and nothing in this process defines it"
                error = IRError(problem, missing[reference.root].location)
                raise error.note("used here", user.location)


def _invoker(library: Library, symbol: str, entry: str, failing: failures.Failures) -> Invoke:
    """The result holds the library, so that the code lives as long as it can be called."""
    function, entry_address = library.address(symbol), library.address(entry)
    native: Any
    if not failing.are_possible:
        native = _Entry(entry_address)
        native.library = library
        return functools.partial(native, function)
    native = _Guard(library.address(failures.GUARD))
    native.library = library

    def invoke(arguments: bytes, results: Any) -> None:
        if failure := native(entry_address, function, arguments, results):
            raise failing.error(failure)

    return invoke
