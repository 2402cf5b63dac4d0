"""The CPU target of cube kernels: cubes go to threads, and units to SIMD lanes."""

from collections.abc import Sequence

from irkit.core.pipeline.pipeline import Step
from irkit.passes.cpu import to_llvm as to_llvm
from irkit.passes.cpu.arguments import CPUArgLayout
from irkit.passes.cpu.arrays import place_arrays
from irkit.passes.cpu.clipping import clip_unit_loops
from irkit.passes.cpu.counters import peel_divergent_loops
from irkit.passes.cpu.divisions import specialize_divisions
from irkit.passes.cpu.entry import emit_cpu_entry, entry_name
from irkit.passes.cpu.hoisting import hoist_from_branches
from irkit.passes.cpu.loop_results import separate_loop_results
from irkit.passes.cpu.plane_checks import check_planes
from irkit.passes.cpu.polling import poll_stop_flag
from irkit.passes.cpu.positions import linearize_unit_positions
from irkit.passes.cpu.predication import mask_stopped_units
from irkit.passes.cpu.printing import expand_print
from irkit.passes.cpu.short_vectors import scalarize_vectors
from irkit.passes.cpu.splitting import split_at_barriers
from irkit.passes.cpu.streams import mark_streams
from irkit.passes.cpu.switches import expand_switches
from irkit.passes.cpu.unrolling import unroll_convergent_loops
from irkit.passes.cpu.vectorize import vectorize_units
from irkit.passes.targets.lowering import EntryArgLayout, TargetLowering, target_lowerings


class CPULowering(TargetLowering):
    @property
    def layout(self) -> EntryArgLayout:
        return CPUArgLayout()

    def prologue(self) -> Sequence[Step]:
        return [
            hoist_from_branches,
            "remove-bounds-checks",
            scalarize_vectors,
            expand_switches,
            unroll_convergent_loops,
        ]

    def entry(self) -> Sequence[Step]:
        return [
            place_arrays,
            linearize_unit_positions,
            "canonicalize",
            "cse",
            mark_streams,
            check_planes,
            mask_stopped_units,
            separate_loop_results,
            peel_divergent_loops,
            split_at_barriers,
            "dce",
            clip_unit_loops,
            specialize_divisions,
            vectorize_units,
            "expand-math",
            poll_stop_flag,
            expand_print,
            emit_cpu_entry,
        ]

    def entry_name(self, kernel_name: str) -> str:
        return entry_name(kernel_name)


target_lowerings.add("cpu", CPULowering, __name__)
