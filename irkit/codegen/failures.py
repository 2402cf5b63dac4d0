"""Failed assertions, traps and calls of `abort` in the JIT, which raise in place of ending Python.

Each becomes a `longjmp` to the call from Python, with the number of the op that failed.
"""

import ctypes
import functools

from irkit.core import Builder, IRError, Location, Module, Op, UndefinedBehavior
from irkit.core.builtin import StringAttr, i1, i32
from irkit.dialects import llvm
from irkit.dialects.cf import FailedAssertion
from irkit.passes.to_llvm.cf import ASSERTION_MESSAGE

GUARD = "irkit.guard"
CHECK = "irkit.check"

# The room for `jmp_buf` is more than any C library takes.
_RUNTIME = """
define i32 @{guard}(ptr %entry, ptr %function, ptr %arguments, ptr %results) {{
  %buffer = alloca [128 x i64], align 16
  %outer = call ptr @pthread_getspecific(i64 {key})
  call i32 @pthread_setspecific(i64 {key}, ptr %buffer)
  %failure = call i32 @_setjmp(ptr %buffer) returns_twice
  %is_first = icmp eq i32 %failure, 0
  br i1 %is_first, label %run, label %leave
run:
  call void %entry(ptr %function, ptr %arguments, ptr %results)
  br label %leave
leave:
  call i32 @pthread_setspecific(i64 {key}, ptr %outer)
  ret i32 %failure
}}
define internal void @irkit.fail(i32 %failure) cold noinline noreturn nounwind {{
  %buffer = call ptr @pthread_getspecific(i64 {key})
  %is_own_thread = icmp eq ptr %buffer, null
  br i1 %is_own_thread, label %end, label %jump
jump:
  call void @_longjmp(ptr %buffer, i32 %failure)
  unreachable
end:
  call void @llvm.trap()
  unreachable
}}
define internal void @{check}(i1 zeroext %holds, i32 %failure) alwaysinline {{
  br i1 %holds, label %go_on, label %fail
go_on:
  ret void
fail:
  call void @irkit.fail(i32 %failure)
  unreachable
}}
"""
_IMPORTS = {
    "pthread_getspecific": "ptr @pthread_getspecific(i64)",
    "pthread_setspecific": "i32 @pthread_setspecific(i64, ptr)",
    "_setjmp": "i32 @_setjmp(ptr)",
    "_longjmp": "void @_longjmp(ptr, i32)",
}


@functools.cache
def _thread_key() -> int:
    """Under it each thread keeps the place to jump to."""
    key = ctypes.c_ulong()
    if ctypes.CDLL(None).pthread_key_create(ctypes.byref(key), None):
        raise IRError("the process has no thread-specific key left")
    return key.value


class Failures:
    """Redirects the ops of a lowered module that would end the process."""

    def __init__(self, module: Module) -> None:
        self._errors: list[tuple[type[IRError], str, Location]] = []
        failing = [(op, found) for op in module.walk() if (found := _failure_of(op, module))]
        if not failing:
            return
        with module.block:
            check = llvm.Func(module.unique_name(CHECK), llvm.FuncType(llvm.void, (i1, i32)))
        check.set_attribute(llvm.LINK_NAME, StringAttr(CHECK))
        for op, (kind, message) in failing:
            self._errors.append((kind, message, op.location))
            with Builder.before(op, location=op):
                holds = op.operands[0] if op.operands else llvm.Constant.build(0, i1)
                llvm.Call.build(check, [holds, llvm.Constant.build(len(self._errors), i32)])
            op.erase()

    @property
    def are_possible(self) -> bool:
        return bool(self._errors)

    def runtime(self, declared: set[str]) -> str:
        """The LLVM IR that the module now needs, given the names that it declares itself."""
        imports = [f"declare {text}\n" for name, text in _IMPORTS.items() if name not in declared]
        return "".join(imports) + _RUNTIME.format(guard=GUARD, check=CHECK, key=_thread_key())

    def error(self, number: int) -> IRError:
        kind, message, location = self._errors[number - 1]
        return kind(message, location)


def _failure_of(op: Op, module: Module) -> tuple[type[IRError], str] | None:
    if isinstance(op, llvm.Trap):
        return UndefinedBehavior, "the program ran into a trap"
    if not isinstance(op, llvm.Call) or op.callee is None or op.results:
        return None
    message = op.attributes.get(ASSERTION_MESSAGE)
    if isinstance(message, StringAttr) and op.operands and op.operands[0].type is i1:
        return FailedAssertion, f"assertion failed: {message.value}"
    callee = module.lookup(op.callee)
    if not isinstance(callee, llvm.Func) or not callee.is_declaration() or op.operands:
        return None
    if callee.link_name == "abort":
        return UndefinedBehavior, "the program called abort"
    return None
