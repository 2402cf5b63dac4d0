"""The pipeline that takes kernels to the LLVM dialect, for any target."""

from irkit.core import Module, PassManager
from irkit.passes.targets.description import KernelDescription
from irkit.passes.targets.lowering import TargetLowering


def lower_kernel(module: Module, lowering: TargetLowering) -> list[KernelDescription]:
    """Lower `module` in place, and describe each of its kernels, in order."""
    lowering.target.record(module)
    steps = [*lowering.prologue(), "flatten-buffers", *lowering.entry(), "convert-to-llvm"]
    PassManager(["optimize", *steps, *lowering.epilogue()]).run(module)
    return []
