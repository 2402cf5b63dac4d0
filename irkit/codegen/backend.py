"""Running LLVM: reading, verifying and optimizing its IR, and generating code."""

import contextlib
import functools
import os
from typing import Any

import attrs
from llvmlite import binding

from irkit.codegen.helpers import helpers_for
from irkit.codegen.machines import Machine
from irkit.codegen.masked_stores import with_guarded_stores

# A fork waits until no other thread is in LLVM, or the child would find LLVM locked for good.
if hasattr(os, "register_at_fork"):
    _llvm_lock = binding.ffi.lib._lock
    os.register_at_fork(
        before=_llvm_lock.__enter__,
        after_in_parent=_llvm_lock.__exit__,
        after_in_child=_llvm_lock.__exit__,
    )


@attrs.frozen
class Job:
    """`emit` is "llvm", "asm" or "obj"."""

    text: str
    machine: Machine
    opt_level: int
    emit: str
    # Whether to find out which pointer parameters are never written through.
    finds_read_only: bool = False
    # A file of bitcode, from which the functions that are called are linked in.
    library: str = ""


@attrs.frozen
class Output:
    code: Any
    # The optimized module's functions and globals that are used, and defined elsewhere.
    undefined: tuple[str, ...]
    # By function, the numbers of the parameters that it never writes through.
    read_only: dict[str, frozenset[int]]
    helpers: tuple[str, ...] = ()


class RefusedError(Exception):
    """LLVM's own words about a job that it did not finish."""


@functools.cache
def initialize() -> None:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()


def target_machine(machine: Machine, opt_level: int) -> Any:
    initialize()
    return binding.Target.from_triple(machine.triple).create_target_machine(
        machine.cpu, machine.features, opt_level, "pic", "small", abiname=machine.abi
    )


def run(job: Job) -> Output:
    """Some jobs end the process; `worker.run` is for those."""
    try:
        with contextlib.ExitStack() as owned:
            return _run(job, owned)
    except RuntimeError as error:
        raise RefusedError(str(error)) from None


def _run(job: Job, owned: contextlib.ExitStack) -> Output:
    machine = owned.enter_context(target_machine(job.machine, job.opt_level))
    # The shared context would keep every type and constant for good.
    context = owned.enter_context(binding.create_context())
    # On the first line, so that the others keep their numbers.
    header = f'target triple = "{job.machine.triple}" target datalayout = "{machine.target_data}" '
    module = owned.enter_context(binding.parse_assembly(header + job.text, context))
    module.verify()
    if job.library:
        _link_library(module, job.library, context)
    _optimize(module, machine, job)
    text = str(module)
    symbols = [*module.functions, *module.global_variables]
    undefined = tuple([symbol.name for symbol in symbols if symbol.is_declaration])
    read_only = _read_only_parameters(module) if job.finds_read_only else {}
    if job.emit == "llvm":
        return Output(text, undefined, read_only)
    defined = {symbol.name for symbol in symbols if not symbol.is_declaration}
    if job.machine.triple.startswith("x86_64") and (guarded := with_guarded_stores(text)):
        module = owned.enter_context(binding.parse_assembly(guarded, context))
    helpers = {} if job.machine.triple.startswith("nvptx") else helpers_for(text)
    if helpers:
        source = "".join(helpers.values())
        for name in defined.intersection(helpers):
            source = source.replace(f"@{name}(", f"@{name}.spare(")
        module.link_in(binding.parse_assembly(header + source, context))
        for name in helpers:
            module.get_function(f"{name}.spare" if name in defined else name).linkage = "internal"
    code = machine.emit_object(module) if job.emit == "obj" else machine.emit_assembly(module)
    return Output(code, undefined, read_only, tuple(helpers))


def _link_library(module: Any, path: str, context: Any) -> None:
    with open(path, "rb") as file:
        library = binding.parse_bitcode(file.read(), context)
    library.triple, library.data_layout = module.triple, module.data_layout
    provided = set()
    # With this linkage, only the functions that are called come along.
    for function in library.functions:
        if not function.is_declaration and function.linkage == binding.Linkage.external:
            function.linkage = "linkonce_odr"
            provided.add(function.name)
    module.link_in(library)
    for function in module.functions:
        if function.name in provided:
            function.linkage = "internal"


def _optimize(module: Any, machine: Any, job: Job) -> None:
    if not job.opt_level and not job.finds_read_only:
        return
    with binding.create_pipeline_tuning_options(job.opt_level) as tuning:
        tuning.loop_vectorization = tuning.slp_vectorization = job.opt_level >= 2
        with binding.create_pass_builder(machine, tuning) as builder:
            manager = builder.getModulePassManager()
            try:
                if not job.opt_level:
                    manager.add_post_order_function_attributes_pass()
                manager.run(module, builder)
            finally:
                # llvmlite's own `close` forgets to free a module pass manager.
                binding.ffi.lib.LLVMPY_DisposeNewModulePassManger(manager)
                manager.detach()


def _read_only_parameters(module: Any) -> dict[str, frozenset[int]]:
    return {
        function.name: frozenset(
            number
            for number, parameter in enumerate(function.arguments)
            if not {b"readonly", b"readnone"}.isdisjoint(parameter.attributes)
        )
        for function in module.functions
        if not function.is_declaration
    }
