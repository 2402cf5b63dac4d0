"""The LLVM IR of the ops that address, read and write memory."""

from irkit.codegen.spelling import type_text
from irkit.codegen.writer import IRWriter, ToLLVMIR
from irkit.core import Op, Type, constant_value, implements
from irkit.core.evaluation import stored
from irkit.dialects import llvm

# No machine has more memory to address, and LLVM's sizes in bits overflow soon after.
_LARGEST_OBJECT = 1 << 48
_LARGEST_ALLOCA = 1 << 31


def _object_text(op: Op, type: Type) -> str:
    if stored(type).byte_size() > _LARGEST_OBJECT:
        raise op.error(f"works on {type}, which is larger than any memory")
    return type_text(type)


def _words(**present: bool) -> str:
    return "".join(f" {word}" for word, is_present in present.items() if is_present)


def _ordering_text(op: llvm.Access | llvm.Fence, *orderings: llvm.Ordering) -> str:
    if op.syncscope not in (None, "", "singlethread"):
        raise op.error(f"has the syncscope {op.syncscope!r}, but a CPU only has 'singlethread'")
    scope = ' syncscope("singlethread")' if op.syncscope else ""
    return scope + "".join(f" {ordering.name}" for ordering in orderings if ordering)


def alignment_text(op: llvm.WithAlignment) -> str:
    return f", align {op.alignment}" if op.alignment else ""


def _access_text(op: llvm.Load | llvm.Store, operands: str) -> str:
    keywords = _words(atomic=bool(op.ordering), volatile=op.volatile)
    hint = ", !nontemporal !{i32 1}" if op.nontemporal else ""
    return f"{keywords} {operands}{_ordering_text(op, op.ordering)}{alignment_text(op)}{hint}"


@implements(ToLLVMIR)
def write_load(op: llvm.Load, writer: IRWriter) -> None:
    operands = f"{writer.type(op.result.type)}, {writer.typed(op.address)}"
    hint = ", !invariant.load !{}" if op.invariant else ""
    writer.assign(op.result, f"load{_access_text(op, operands)}{hint}")


@implements(ToLLVMIR)
def write_store(op: llvm.Store, writer: IRWriter) -> None:
    writer.assign(None, f"store{_access_text(op, writer.typed(*op.operands))}")


def constant_size(op: llvm.Alloca) -> int | None:
    count = constant_value(op.count)
    if not isinstance(count, int):
        return None
    size: int = op.count.type.unsigned(count) * stored(op.element_type).byte_size()
    return size


@implements(ToLLVMIR)
def write_alloca(op: llvm.Alloca, writer: IRWriter) -> None:
    if (constant_size(op) or 0) > _LARGEST_ALLOCA:
        raise op.error("is larger than 2 GiB, which no stack holds")
    space = op.result.type.address_space
    operands = f"{_object_text(op, op.element_type)}, {writer.typed(op.count)}{alignment_text(op)}"
    writer.assign(op.result, f"alloca {operands}{f', addrspace({space})' if space else ''}")


@implements(ToLLVMIR)
def write_get_element_ptr(op: llvm.GetElementPtr, writer: IRWriter) -> None:
    flags, operands = address_parts(op, writer)
    writer.assign(op.result, f"getelementptr{flags} {operands}")


def address_parts(op: llvm.GetElementPtr, writer: IRWriter) -> tuple[str, str]:
    """The text of the flags, and that of the element type and the operands."""
    indices = [f"i32 {at}" if isinstance(at, int) else writer.typed(at) for at in op.indices]
    operands = [_object_text(op, op.element_type), writer.typed(op.base), *indices]
    return "".join(f" {word}" for word in op.no_wrap.words), ", ".join(operands)


@implements(ToLLVMIR)
def write_atomic_rmw(op: llvm.AtomicRMW, writer: IRWriter) -> None:
    head = f"atomicrmw{_words(volatile=op.volatile)} {op.kind.name.rstrip('_')}"
    tail = _ordering_text(op, op.ordering) + alignment_text(op)
    writer.assign(op.result, f"{head} {writer.typed(*op.operands)}{tail}")


@implements(ToLLVMIR)
def write_compare_exchange(op: llvm.CmpXchg, writer: IRWriter) -> None:
    head = f"cmpxchg{_words(weak=op.weak, volatile=op.volatile)}"
    tail = _ordering_text(op, op.success_ordering, op.failure_ordering) + alignment_text(op)
    writer.assign(op.result, f"{head} {writer.typed(*op.operands)}{tail}")


@implements(ToLLVMIR)
def write_fence(op: llvm.Fence, writer: IRWriter) -> None:
    writer.assign(None, f"fence{_ordering_text(op, op.ordering)}")
