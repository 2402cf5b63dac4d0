"""The steps that `irkit.compile` and `irkit.jit` share."""

import re

from irkit.codegen import backend, risk
from irkit.codegen.machines import Machine
from irkit.codegen.writer import IRWriter
from irkit.core import IRError, Module, Target, detached
from irkit.passes.to_llvm.everything import convert_to_llvm


def require_opt_level(opt_level: int) -> None:
    if type(opt_level) is not int or not 0 <= opt_level <= 3:
        raise IRError(f"the optimization level is 0, 1, 2 or 3, not {opt_level!r}")


def require_module(module: object) -> Module:
    if not isinstance(module, Module):
        raise IRError(f"only a module can be compiled, not {module!r:.80}")
    return module


def lowered_copy(module: Module, target: Target) -> Module:
    """A copy of `module` in the LLVM dialect."""
    module.verify()
    with detached():
        lowered = module.clone()
        target.record(lowered)
        if any(op.name == "cube.kernel" for op in lowered.block):
            from irkit.passes.targets import lower_kernel, lowering_for

            lower_kernel(lowered, lowering_for(target))
        else:
            convert_to_llvm(lowered)
    # A user's lowering may have built something invalid, which LLVM must not be given.
    lowered.verify()
    return lowered


def run_llvm(
    writer: IRWriter, opt_level: int, emit: str, *, runtime: str = "", finds_read_only: bool = False
) -> backend.Output:
    """Compile the writer's lines, with `runtime` after them."""
    text = "\n".join([*writer.lines, runtime])
    # Whoever names the x86 bf16 instructions wants them, however they round.
    exact_bfloat = "bfloat" in text and not re.search(r"@llvm\.x86\.\S*bf16", text)
    machine = Machine.of(writer.target, exact_bfloat)
    job = backend.Job(text, machine, opt_level, emit, finds_read_only)
    try:
        if risk.is_safe(writer):
            return backend.run(job)
        from irkit.codegen import worker

        return worker.run(job)
    except backend.RefusedError as refusal:
        raise explained(str(refusal), writer) from None


def explained(message: str, writer: IRWriter) -> IRError:
    """LLVM's message, at the op that it is about where that can be told."""
    found = re.search(r"<string>:(\d+):\d+: error: (.*)", message)
    if found and int(found[1]) <= len(writer.origins):
        return writer.origins[int(found[1]) - 1].error(f"is refused by LLVM: {found[2]}")
    reason = message.removeprefix("LLVM ERROR: ").strip()
    error = IRError(f"LLVM cannot compile this for {writer.target.triple}: {reason}")
    for op in writer.origins:
        intrinsic = getattr(op, "intrinsic", None)
        if isinstance(intrinsic, str) and intrinsic in message:
            return error.locate(op.location)
    return error
