"""Atomic updates: LLVM's own where it has one, and otherwise a compare-and-swap loop."""

from irkit.core import Block, Converted, DialectConversionRewriter, OperandsInfo, Value, implements
from irkit.core.builtin import IntegerType
from irkit.dialects import llvm, memref
from irkit.dialects.memref import AtomicKind
from irkit.passes.to_llvm.interfaces import ToLLVMDialect
from irkit.passes.to_llvm.memref.descriptor import element_address
from irkit.passes.to_llvm.memref.helpers import call_helper

_LLVM_KINDS = {
    AtomicKind.addf: "fadd",
    AtomicKind.addi: "add",
    AtomicKind.andi: "and_",
    AtomicKind.assign: "xchg",
    AtomicKind.maximumf: "fmaximum",
    AtomicKind.maxnumf: "fmax",
    AtomicKind.maxs: "max",
    AtomicKind.maxu: "umax",
    AtomicKind.minimumf: "fminimum",
    AtomicKind.minnumf: "fmin",
    AtomicKind.mins: "min",
    AtomicKind.minu: "umin",
    AtomicKind.ori: "or_",
    AtomicKind.xori: "xor",
}
_ATOMIC_WIDTHS = (8, 16, 32, 64)


def _define_multiply(function: llvm.Func, entry: Block) -> None:
    address, factor = entry.arguments
    type = factor.type
    bits = IntegerType(type.bit_width)
    attempt, done = function.body.add_block([bits]), function.body.add_block()
    (expected,) = attempt.arguments
    relaxed = llvm.Ordering.monotonic
    with entry:
        llvm.Br(attempt, [llvm.Load(address, bits, alignment=bits.width // 8, ordering=relaxed)])
    with attempt:
        old: Value = llvm.Bitcast(expected, type).result
        product = llvm.Mul(old, factor) if type is bits else llvm.FMul(old, factor)
        new = llvm.Bitcast(product, bits)
        outcome = llvm.CmpXchg(address, expected, new, llvm.Ordering.acq_rel, relaxed)
        found, is_stored = (llvm.ExtractValue.build(outcome, position) for position in (0, 1))
        llvm.CondBr(is_stored, done, attempt, false_arguments=[found])
    with done:
        llvm.Return([old])


@implements(ToLLVMDialect)
def lower_atomic_rmw(
    op: memref.AtomicRMW, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    value = operands_info[op.value]
    is_emulated = value.type is not op.value.type and op.kind is not AtomicKind.assign
    if is_emulated or value.type.bit_width not in _ATOMIC_WIDTHS:
        raise op.error(f"cannot be lowered: LLVM has no atomic '{op.kind.name}' of {op.value.type}")
    address = element_address(op.memref, op.indices, rewriter, operands_info)
    if op.kind not in _LLVM_KINDS:
        return call_helper(op, "atomic_multiply", [address, value], _define_multiply, value.type)
    kind = llvm.AtomicKind[_LLVM_KINDS[op.kind]]
    return llvm.AtomicRMW(kind, address, value, llvm.Ordering.acq_rel)
