"""Ordered atomics, in the system's scope, and the spin hint of each target."""

from irkit.core import Converted, DialectConversionRewriter, OperandsInfo, Type, Value, implements
from irkit.core.builtin import FloatType, IntegerType, IntegralType, i32
from irkit.core.evaluation import stored
from irkit.dialects import cube, llvm
from irkit.passes.to_llvm.cube.pointers import scalar_alignment
from irkit.passes.to_llvm.interfaces import ToLLVMDialect

_ARM_YIELD = 1
_FLOAT_KINDS = {"add": "fadd", "sub": "fsub", "min": "fminimum", "max": "fmaximum"}
# An exchange that fails writes nothing, so it cannot release.
_WITHOUT_RELEASE = {"release": "monotonic", "acq_rel": "acquire"}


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


def _update_kind(update: cube.Update, type: Type) -> str:
    if update is cube.Update.exchange:
        return "xchg"
    if isinstance(type, FloatType):
        return _FLOAT_KINDS[update.name]
    is_extremum = update in (cube.Update.min, cube.Update.max)
    is_unsigned = isinstance(type, IntegralType) and type.is_unsigned
    return f"u{update.name}" if is_extremum and is_unsigned else update.name


@implements(ToLLVMDialect)
def lower_atomic_update(
    op: cube.AtomicFetchAdd | cube.AtomicRMW,
    rewriter: DialectConversionRewriter,
    operands_info: OperandsInfo,
) -> Converted:
    pointer = operands_info[op.pointer]
    update = op.kind if isinstance(op, cube.AtomicRMW) else cube.Update.add
    return llvm.AtomicRMW(
        llvm.AtomicKind[_update_kind(update, op.result.type)],
        pointer,
        operands_info[op.value],
        llvm.Ordering[op.ordering.name],
        alignment=scalar_alignment(pointer, rewriter, operands_info),
    )


def _as_type(value: Value, type: Type) -> Value:
    return value if value.type is type else llvm.Bitcast(value, type).result


@implements(ToLLVMDialect)
def lower_atomic_compare_exchange(
    op: cube.AtomicCompareExchange, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    pointer = operands_info[op.pointer]
    type = rewriter.convert_type(op.result.type)
    bits = IntegerType(8 * stored(type).byte_size())
    ordering = op.ordering.name
    exchange = llvm.CmpXchg(
        pointer,
        _as_type(operands_info[op.expected], bits),
        _as_type(operands_info[op.value], bits),
        llvm.Ordering[ordering],
        llvm.Ordering[_WITHOUT_RELEASE.get(ordering, ordering)],
        alignment=scalar_alignment(pointer, rewriter, operands_info),
    )
    return _as_type(llvm.ExtractValue.build(exchange.result, 0).result, type)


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
