"""`irkit.compile`: LLVM IR, assembly and object files."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, overload

from irkit.codegen.export import export, shadowing_error
from irkit.codegen.machines import choose_target
from irkit.codegen.pipeline import lowered_copy, require_module, require_opt_level, run_llvm
from irkit.codegen.variables import is_declaration, is_internal
from irkit.codegen.writer import IRWriter
from irkit.core import IRError, Module, Op, Target
from irkit.core.builtin import f64, scalar_type
from irkit.dialects import llvm

# The intrinsics that no CPU has an instruction for, so that they become calls of the C library.
_MATH_INTRINSIC = re.compile(
    r"llvm\.(a?(?:sin|cos|tan)h?|atan2|exp(?:2|10)?|log(?:2|10)?|pow)\.(?:v\d+)?(\w+)"
)


@overload
def compile(
    module: Op,
    target: Target | str | None = None,
    emit: Literal["llvm", "asm"] = "llvm",
    opt_level: int = 2,
    *,
    cpu: str | None = None,
    features: str | None = None,
    index_width: int | None = None,
) -> str: ...
@overload
def compile(
    module: Op,
    target: Target | str | None = None,
    *,
    emit: Literal["obj"],
    opt_level: int = 2,
    cpu: str | None = None,
    features: str | None = None,
    index_width: int | None = None,
) -> bytes: ...
@overload
def compile(
    module: Op,
    target: Target | str | None = None,
    emit: str = "llvm",
    opt_level: int = 2,
    *,
    cpu: str | None = None,
    features: str | None = None,
    index_width: int | None = None,
) -> str | bytes: ...
def compile(
    module: Op,
    target: Target | str | None = None,
    emit: str = "llvm",
    opt_level: int = 2,
    *,
    cpu: str | None = None,
    features: str | None = None,
    index_width: int | None = None,
) -> str | bytes:
    """A copy of `module`, lowered and optimized: as "llvm" or "asm" text, or "obj" bytes.

    `target` is a triple, for any CPU of its architecture unless `cpu` or `features` say more, or
    a GPU such as "sm_90". Without one, it is the module's own target, or else this very CPU.
    """
    if emit not in ("llvm", "asm", "obj"):
        raise IRError(f"`emit` is 'llvm', 'asm' or 'obj', not {emit!r}")
    require_opt_level(opt_level)
    module = require_module(module)
    chosen = choose_target(module, target, cpu, features, index_width)
    lowered = lowered_copy(module, chosen)
    if chosen.architecture == "nvptx64":
        from irkit.codegen.ptx import compile_for_gpu

        return compile_for_gpu(lowered, chosen, emit, opt_level)
    writer = export(lowered, chosen)
    output = run_llvm(writer, opt_level, emit)
    if emit != "llvm":
        _refuse_shadowing(lowered, _library_calls(output.undefined, writer))
    code: str | bytes = output.code
    return code


def _library_calls(undefined: tuple[str, ...], writer: IRWriter) -> Iterator[str]:
    """The functions of the C library that the code generator calls of its own accord."""
    for name in undefined:
        if math := _MATH_INTRINSIC.fullmatch(name):
            yield math[1] if math[2] == "f64" else f"{math[1]}f"
        elif name.startswith(("llvm.memcpy.", "llvm.memmove.", "llvm.memset.")):
            yield name.split(".")[1]
    for op in writer.origins if llvm.FRem in writer.op_classes else ():
        if isinstance(op, llvm.FRem):
            yield "fmod" if scalar_type(op.result.type) is f64 else "fmodf"


def _refuse_shadowing(module: Module, calls: Iterable[str]) -> None:
    """A public `@exp` that uses `math.exp` would call itself for ever."""
    for name in calls:
        own = module.lookup(name)
        if isinstance(own, llvm.GlobalValue) and not (is_declaration(own) or is_internal(own)):
            raise shadowing_error(own, name)
