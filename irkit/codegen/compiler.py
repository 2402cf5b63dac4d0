"""`irkit.compile`: LLVM IR, assembly and object files."""

import re
from typing import Literal, overload

from irkit.codegen.export import export, shadowing_error
from irkit.codegen.machines import choose_target
from irkit.codegen.pipeline import lowered_copy, require_module, require_opt_level, run_llvm
from irkit.core import IRError, Module, Op, Target
from irkit.dialects import llvm

# The intrinsics that no CPU has an instruction for, so that they become calls of the C library.
_LIBRARY_INTRINSIC = re.compile(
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

    `target` is a triple, for any CPU of its architecture unless `cpu` or `features` say more.
    Without one, it is the target that the module records, or else this very CPU.
    """
    if emit not in ("llvm", "asm", "obj"):
        raise IRError(f"`emit` is 'llvm', 'asm' or 'obj', not {emit!r}")
    require_opt_level(opt_level)
    module = require_module(module)
    chosen = choose_target(module, target, cpu, features, index_width)
    lowered = lowered_copy(module, chosen)
    output = run_llvm(export(lowered, chosen), opt_level, emit)
    if emit != "llvm":
        _refuse_shadowed_library(lowered, output.undefined)
    code: str | bytes = output.code
    return code


def _refuse_shadowed_library(module: Module, undefined: tuple[str, ...]) -> None:
    """A public `@exp` that uses `math.exp` would call itself for ever."""
    for call in filter(None, map(_LIBRARY_INTRINSIC.fullmatch, undefined)):
        name = call[1] if call[2] == "f64" else f"{call[1]}f"
        own = module.lookup(name)
        if (
            isinstance(own, llvm.Func)
            and not own.is_declaration()
            and own.visibility() != "private"
        ):
            raise shadowing_error(own, name)
