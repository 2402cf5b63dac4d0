"""Making up for what the atomic instructions of a GPU, as LLVM picks them, leave out."""

from irkit.core import Builder, Op, Rewriter, define_pass
from irkit.core.builtin import f32
from irkit.dialects import arith, cube, llvm, math, scf
from irkit.passes.cpu.building import constant

# From here up, a subnormal changes no sum, and no sum is subnormal.
_LEAST_SAFE_ADDEND = 2.0**-100

_FENCE_BEFORE = {"release": "release", "acq_rel": "release", "seq_cst": "seq_cst"}
_FENCE_AFTER = {"acquire": "acquire", "acq_rel": "acquire", "seq_cst": "acquire"}


@define_pass()
def keep_subnormal_sums(kernel: cube.Kernel) -> None:
    """Subtracts tiny f32 addends in a retry loop, since `atom.add.f32` flushes subnormals."""
    for op in kernel.walk(cube.Atomic):
        if not isinstance(op, cube.AtomicRMW | cube.AtomicFetchAdd) or op.result.type is not f32:
            continue
        if isinstance(op, cube.AtomicRMW) and op.kind is not cube.Update.add:
            continue
        with Builder.before(op, location=op):
            limit = constant(_LEAST_SAFE_ADDEND, f32)
            is_tiny = arith.CmpF(arith.FloatPredicate.olt, math.AbsF(op.value), limit)
            choice = scf.If.build(is_tiny, [f32])
            with choice.then_region.entry:
                opposite = arith.NegF(op.value)
                scf.Yield([cube.AtomicRMW(op.ordering, op.pointer, opposite, cube.Update.sub)])
            with choice.else_region.entry:
                scf.Yield([cube.AtomicRMW(op.ordering, op.pointer, op.value, cube.Update.add)])
        Rewriter().replace(op, choice.results)


@define_pass()
def fence_atomics(root: Op) -> None:
    """Moves the ordering of each `llvm.atomicrmw` into fences, since LLVM's NVPTX drops it."""
    for op in root.walk(llvm.AtomicRMW):
        if before := _FENCE_BEFORE.get(op.ordering.name):
            with Builder.before(op, location=op):
                llvm.Fence(llvm.Ordering[before], syncscope=op.syncscope)
        if after := _FENCE_AFTER.get(op.ordering.name):
            with Builder.after(op, location=op):
                llvm.Fence(llvm.Ordering[after], syncscope=op.syncscope)
        if before or after:
            op.ordering = llvm.Ordering.monotonic
