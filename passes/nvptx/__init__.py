"""The target of cube kernels for NVIDIA's GPUs: cubes are blocks, and planes are warps."""

from collections.abc import Sequence

from irkit.core import Op, Target, attach
from irkit.core.pipeline.pipeline import Step
from irkit.dialects import nvvm
from irkit.passes.cpu.short_vectors import scalarize_vectors
from irkit.passes.cpu.switches import expand_switches
from irkit.passes.nvptx.arguments import NVPTXArgLayout
from irkit.passes.nvptx.arrays import pack_device_arrays
from irkit.passes.nvptx.atomics import fence_atomics, keep_subnormal_sums
from irkit.passes.nvptx.entry import emit_nvptx_entry, entry_name
from irkit.passes.nvptx.faults import expand_checks
from irkit.passes.nvptx.libdevice import call_libdevice
from irkit.passes.nvptx.masking import mask_and_meet
from irkit.passes.nvptx.positions import read_special_registers
from irkit.passes.nvptx.printing import expand_device_print
from irkit.passes.targets.lowering import TargetLowering, target_lowerings
from irkit.passes.to_llvm import LegalForLLVM


class NVPTXLowering(TargetLowering):
    def __init__(self, target: Target, grid_constants: bool = True) -> None:
        super().__init__(target)
        self.grid_constants = grid_constants

    @property
    def layout(self) -> NVPTXArgLayout:
        return NVPTXArgLayout(self.grid_constants)

    def prologue(self) -> Sequence[Step]:
        return ["remove-bounds-checks{budget=0}", scalarize_vectors, expand_switches]

    def entry(self) -> Sequence[Step]:
        def emit_entry(module: Op) -> None:
            emit_nvptx_entry(module, grid_constants=self.grid_constants)

        return [
            "canonicalize",
            "cse",
            pack_device_arrays,
            expand_device_print,
            keep_subnormal_sums,
            expand_checks,
            mask_and_meet,
            read_special_registers,
            emit_entry,
        ]

    def epilogue(self) -> Sequence[Step]:
        return [fence_atomics, call_libdevice]

    def entry_name(self, kernel_name: str) -> str:
        return entry_name(kernel_name)


attach(LegalForLLVM, nvvm.ReadRegister)
attach(LegalForLLVM, nvvm.Collective)
target_lowerings.add("nvptx64", NVPTXLowering, __name__)
