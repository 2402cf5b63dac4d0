"""PTX from a module of the LLVM and nvvm dialects."""

import os
import re
import shutil
import sys
from pathlib import Path

from irkit.codegen import backend, worker
from irkit.codegen import nvvm as nvvm
from irkit.codegen.export import export
from irkit.codegen.machines import Machine
from irkit.codegen.pipeline import explained
from irkit.core import IRError, Module, Target
from irkit.dialects import llvm
from irkit.dialects.nvvm.library import LIBDEVICE_PREFIX

_LIBDEVICE = "nvvm/libdevice/libdevice.10.bc"
# LLVM writes `atomicrmw` with no scope, which PTX takes for the GPU's and not the system's.
_UNSCOPED_ATOMIC = re.compile(r"^(\s*atom)(?!\S*\.(?:cta|cluster|gpu|sys)\b)(?=\.)", re.MULTILINE)


def compile_for_gpu(module: Module, target: Target, emit: str, opt_level: int) -> str:
    """`emit` is "llvm" or "asm". LLVM runs in a child, since it aborts on much that it lacks."""
    if emit == "obj":
        raise IRError("a GPU's code is PTX: emit 'asm', from which NVIDIA's ptxas makes an object")
    writer = export(module, target)
    functions = [op for op in module.block if isinstance(op, llvm.Func) and op.is_declaration()]
    needs_libdevice = any(op.link_name.startswith(LIBDEVICE_PREFIX) for op in functions)
    library = str(find_libdevice()) if needs_libdevice else ""
    job = backend.Job("\n".join(writer.lines), Machine.of(target), opt_level, emit, library=library)
    try:
        code: str = worker.run(job).code
    except backend.RefusedError as refusal:
        raise explained(str(refusal), writer) from None
    return _UNSCOPED_ATOMIC.sub(r"\1.relaxed.sys", code) if emit == "asm" else code


def find_libdevice() -> Path:
    for root in _cuda_roots():
        if (root / _LIBDEVICE).is_file():
            return root / _LIBDEVICE
    raise IRError(
        "this kernel's math needs NVIDIA's libdevice: run `pip install nvidia-nvvm`, or install "
        "the CUDA toolkit and set CUDA_HOME"
    )


def _cuda_roots() -> list[Path]:
    roots = [Path(os.environ[name]) for name in ("CUDA_HOME", "CUDA_PATH") if name in os.environ]
    roots += [Path(folder, "nvidia", "cu13") for folder in sys.path]
    if nvcc := shutil.which("nvcc"):
        roots.append(Path(nvcc).resolve().parent.parent)
    return [*roots, Path("/usr/local/cuda")]
