"""The LLVM IR of the nvvm dialect."""

from irkit.codegen.writer import IRWriter, ToLLVMIR
from irkit.core import implements
from irkit.dialects import nvvm


@implements(ToLLVMIR)
def write_read_register(op: nvvm.ReadRegister, writer: IRWriter) -> None:
    writer.assign(op.result, f"call i32 @llvm.{op.name}()")


@implements(ToLLVMIR)
def write_warp_collective(op: nvvm.WarpCollective, writer: IRWriter) -> None:
    name = op.name
    if isinstance(op, nvvm.Shuffle):
        name = f"nvvm.shfl.sync.{op.kind.value}.{op.value.type}"
    elif isinstance(op, nvvm.Vote):
        name = f"nvvm.vote.{op.kind.value}.sync"
    result = op.results[0] if op.results else None
    type = writer.type(result.type) if result else "void"
    writer.assign(result, f"call {type} @llvm.{name}({writer.typed(*op.operands)})")


@implements(ToLLVMIR)
def write_barrier(op: nvvm.Barrier, writer: IRWriter) -> None:
    if op.reduction is None or op.predicate is None:
        writer.assign(None, "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)")
        return
    holds = writer.temporary(f"icmp ne {writer.typed(op.predicate)}, 0")
    call = f"@llvm.nvvm.barrier.cta.red.{op.reduction.value}.aligned.all(i32 0, i1 {holds})"
    if op.reduction is nvvm.Reduction.popc:
        writer.assign(op.result, f"call i32 {call}")
    else:
        writer.assign(op.result, f"zext i1 {writer.temporary(f'call i1 {call}')} to i32")
