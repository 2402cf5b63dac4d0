"""Ordered atomics, in the system's scope, and the spin hint of each target."""

from irkit.core import Converted, DialectConversionRewriter, OperandsInfo, implements
from irkit.core.builtin import FloatType, i32
from irkit.dialects import cube, llvm
from irkit.passes.to_llvm.cube.pointers import scalar_alignment
from irkit.passes.to_llvm.interfaces import ToLLVMDialect

_ARM_YIELD = 1


@implements(ToLLVMDialect)
def lower_atomic_load(
    op: cube.AtomicLoad, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    pointer = operands_info[op.pointer]
    return llvm.Load(
        pointer,
        rewriter.convert_type(op.result.type),
        ordering=llvm.Ordering[op.ordering.name],
        alignment=scalar_alignment(pointer, rewriter, operands_info),
    )


@implements(ToLLVMDialect)
def lower_atomic_store(
    op: cube.AtomicStore, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    pointer = operands_info[op.pointer]
    return llvm.Store(
        operands_info[op.value],
        pointer,
        ordering=llvm.Ordering[op.ordering.name],
        alignment=scalar_alignment(pointer, rewriter, operands_info),
    )


@implements(ToLLVMDialect)
def lower_atomic_fetch_add(
    op: cube.AtomicFetchAdd, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    pointer = operands_info[op.pointer]
    return llvm.AtomicRMW(
        llvm.AtomicKind["fadd" if isinstance(op.value.type, FloatType) else "add"],
        pointer,
        operands_info[op.value],
        llvm.Ordering[op.ordering.name],
        alignment=scalar_alignment(pointer, rewriter, operands_info),
    )


@implements(ToLLVMDialect)
def lower_spin_loop_hint(
    op: cube.SpinLoopHint, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    # Intrinsics, because llvmlite cannot assemble inline assembly for a foreign target.
    architecture = rewriter.target.architecture
    if architecture == "x86_64":
        llvm.CallIntrinsic("llvm.x86.sse2.pause")
    elif architecture == "aarch64":
        llvm.CallIntrinsic("llvm.aarch64.hint", [llvm.Constant.build(_ARM_YIELD, i32)])
    return ()
