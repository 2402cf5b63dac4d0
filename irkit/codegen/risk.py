"""Which modules LLVM may compile in this process: those made only of what it handles daily.

For anything else it may report an error by ending the process, so a child does the work.
"""

from irkit.codegen.accesses import constant_size
from irkit.codegen.machines import architecture_of, is_host
from irkit.codegen.spelling import is_plain_name, scalar_count
from irkit.codegen.writer import IRWriter
from irkit.core import Op, Type, constant_value
from irkit.core.builtin import (
    ArrayAttr,
    IntegerType,
    StringAttr,
    VectorType,
    f32,
    f64,
    i1,
    i8,
    i16,
    i32,
    i64,
)
from irkit.dialects import llvm

_MOST_LINES = 5000
_MOST_LANES = 256
_LANE_TYPES = (i1, i8, i16, i32, i64, f32, f64, llvm.ptr)
_USUAL_LINKAGES = (llvm.Linkage.external, llvm.Linkage.internal, llvm.Linkage.private)
_PAGE_SIZE = 4096
_NO_BUILTINS = ArrayAttr((StringAttr("no-builtins"),))


def is_safe(writer: IRWriter) -> bool:
    if not is_host(writer.target) or len(writer.lines) > _MOST_LINES:
        return False
    if not all(cls.__module__.startswith(llvm.__name__) for cls in writer.op_classes):
        return False
    intrinsics = architecture_of(writer.target).safe_intrinsics
    return all(map(_is_usual_type, writer.types)) and all(
        _is_usual_op(op, intrinsics) for op in writer.origins
    )


def _is_usual_type(type: Type) -> bool:
    if scalar_count(type) > _MOST_LANES:
        return False
    match type:
        case IntegerType(width):
            return width <= 128
        case VectorType():
            return type.element_type in _LANE_TYPES and not type.scalable
        case llvm.ArrayType(_, element):
            return _is_usual_type(element)
        case llvm.StructType(members):
            return all(map(_is_usual_type, members))
        case _:
            return type in _LANE_TYPES or type is llvm.void


def _is_usual_op(op: Op, intrinsics: tuple[str, ...]) -> bool:
    if isinstance(op, llvm.WithAlignment) and (op.alignment or 0) > _PAGE_SIZE:
        return False
    match op:
        case llvm.CallIntrinsic() if op.intrinsic == "llvm.prefetch.p0":
            return _is_usual_prefetch(op)
        case llvm.CallIntrinsic():
            return op.intrinsic in intrinsics and not op.operands and not op.results
        case llvm.Call():
            return op.tail_call is not llvm.TailCall.musttail and _has_usual_attributes(op)
        case llvm.AtomicRMW() | llvm.CmpXchg():
            return _is_usual_atomic(op, op.value.type)
        case llvm.Load() | llvm.Store() if op.ordering:
            return _is_usual_atomic(op, (op.results or op.operands)[0].type)
        case llvm.Alloca():
            # A count that is no constant yet may become an enormous one.
            return _is_usual_object(op.element_type) and constant_size(op) is not None
        case llvm.Func():
            is_plain = op.passthrough in (None, _NO_BUILTINS)
            return _is_usual_symbol(op) and is_plain and _has_usual_attributes(op)
        case llvm.Global():
            is_plain = op.initializer.is_empty and not op.thread_local and not op.address_space
            return _is_usual_symbol(op) and is_plain and _is_usual_object(op.global_type)
        case _:
            return True


def _is_usual_prefetch(op: llvm.CallIntrinsic) -> bool:
    """Of data to read, into every level of the cache."""
    types = [operand.type for operand in op.operands]
    flags = [constant_value(operand) for operand in op.operands[1:]]
    return types == [llvm.ptr, i32, i32, i32] and flags == [0, 3, 1] and not op.results


def _is_usual_object(type: Type) -> bool:
    while isinstance(type, llvm.ArrayType):
        type = type.element_type
    return _is_usual_type(type)


def _is_usual_atomic(op: llvm.Access, type: Type) -> bool:
    return type in _LANE_TYPES and (op.alignment or 8) >= getattr(type, "bit_width", 64) // 8


def _is_usual_symbol(op: llvm.GlobalValue) -> bool:
    has_plain_name = is_plain_name(op.link_name) and not op.link_name.startswith(("llvm.", "__"))
    return bool(has_plain_name) and op.linkage in _USUAL_LINKAGES and op.section is None


def _has_usual_attributes(op: llvm.Func | llvm.Call) -> bool:
    dictionaries = (*(op.arg_attrs or ()), *(op.res_attrs or ()))
    names = {name for dictionary in dictionaries for name in dictionary.names}
    return names.isdisjoint(("llvm.byref", "llvm.byval", "llvm.inreg", "llvm.sret"))
