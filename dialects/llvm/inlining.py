"""When LLVM functions may be inlined, and when they may lose parameters or their result."""

from collections.abc import Collection

from irkit.core import Op, attach
from irkit.core.builtin import ArrayAttr, StringAttr
from irkit.core.interfaces.inlining import InliningRule
from irkit.core.interfaces.signatures import EditableSignature, attributes_without, without
from irkit.dialects.llvm.branches import Unreachable
from irkit.dialects.llvm.calls import Call, CallIntrinsic, TailCall
from irkit.dialects.llvm.functions import Func
from irkit.dialects.llvm.linkage import Linkage
from irkit.dialects.llvm.types import FuncType, void

# The linker may put another body in the place of these.
_REPLACEABLE = (Linkage.linkonce, Linkage.weak, Linkage.extern_weak)
# The function gets a copy of what such a parameter points to.
_COPIED = ("llvm.byval", "llvm.inalloca", "llvm.preallocated")
_NEVER_INLINED = ("noinline", "optnone", "optimize_none", "naked", "returns_twice", "strictfp")
_TARGET = ("target-cpu", "target-features", "target_cpu", "target_features", "garbageCollector")
_ABOUT_THE_FRAME = (
    "llvm.addressofreturnaddress",
    "llvm.frameaddress",
    "llvm.localescape",
    "llvm.returnaddress",
    "llvm.va_start",
)


def _function_attributes(function: Op) -> dict[str, object]:
    found: dict[str, object] = dict(function.attributes)
    listed = function.passthrough if isinstance(function, Func) else None
    for entry in listed.elements if listed else ():
        name, *value = entry.elements if isinstance(entry, ArrayAttr) else (entry,)
        if isinstance(name, StringAttr):
            found[name.value] = value
    return found


def _has_parameter_attribute(op: Func | Call, *names: str) -> bool:
    return any(name in dictionary.entries for dictionary in op.arg_attrs or () for name in names)


def _function_allows_inlining(function: Func) -> bool:
    return not (
        function.no_inline
        or function.function_type.variadic
        or function.linkage in _REPLACEABLE
        or _has_parameter_attribute(function, *_COPIED)
        or _function_attributes(function).keys() & _NEVER_INLINED
    )


def _has_same_target(function: Func, caller: Op) -> bool:
    own, callers = _function_attributes(function), _function_attributes(caller)
    return all(own[name] == callers.get(name) for name in _TARGET if name in own)


def _may_leave_tail_position(call: Call) -> bool:
    return call.tail_call is not TailCall.musttail


def _drop_tail_marker(call: Call) -> None:
    """`tail` promises that the callee gets none of this function's stack, which has now grown."""
    if call.tail_call is TailCall.tail:
        call.tail_call = TailCall.none


attach(
    InliningRule,
    Func,
    allows_inlining=_function_allows_inlining,
    suits_caller=_has_same_target,
    insists_on_inlining=lambda function: function.always_inline,
)
attach(
    InliningRule,
    Call,
    allows_inlining=lambda call: not call.no_inline and _may_leave_tail_position(call),
    can_leave_function=_may_leave_tail_position,
    adapt_to_caller=_drop_tail_marker,
)
attach(
    InliningRule,
    CallIntrinsic,
    can_leave_function=lambda call: not call.intrinsic.startswith(_ABOUT_THE_FRAME),
)
attach(InliningRule, Unreachable)


def _function_is_editable(function: Func) -> bool:
    """A `musttail` call needs its caller's signature, and `returned` needs the result."""
    return (
        not function.function_type.variadic
        and not _has_parameter_attribute(function, "llvm.returned")
        and all(map(_may_leave_tail_position, function.walk(Call)))
    )


def _call_is_editable(call: Call) -> bool:
    return _may_leave_tail_position(call) and not _has_parameter_attribute(call, "llvm.returned")


def _drop_from_signature(
    op: Func | Call, parameters: Collection[int], results: Collection[int]
) -> None:
    op.arg_attrs = attributes_without(op.arg_attrs, parameters)
    op.res_attrs = attributes_without(op.res_attrs, results)
    if isinstance(op, Call):
        op.passed = without(op.passed, parameters)
    else:
        old = op.function_type
        result = void if results else old.result
        op.function_type = FuncType(result, without(old.parameters, parameters))


attach(
    EditableSignature,
    Func,
    can_edit_signature=_function_is_editable,
    drop_from_signature=_drop_from_signature,
)
attach(
    EditableSignature,
    Call,
    can_edit_signature=_call_is_editable,
    drop_from_signature=_drop_from_signature,
)
