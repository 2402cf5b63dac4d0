"""The C library functions that lowered code calls, for the interpreter."""

from collections.abc import Callable
from typing import Any, TypeVar

from irkit.core.builtin import i64
from irkit.core.evaluation import Abort, Pointer, as_pointer, external_functions, machine
from irkit.dialects.llvm.memory_intrinsics import copy_bytes, fill_bytes
from irkit.dialects.llvm.printf import format_text, read_string

F = TypeVar("F", bound=Callable[..., Any])


def _external(function: F) -> F:
    external_functions.add(function.__name__, function, __name__)
    return function


@_external
def malloc(size: int) -> Pointer:
    return machine().allocate(i64.unsigned(size))


@_external
def aligned_alloc(alignment: int, size: int) -> Pointer:
    return malloc(size)


@_external
def calloc(count: int, size: int) -> Pointer:
    total = i64.unsigned(count) * i64.unsigned(size)
    pointer = machine().allocate(total)
    fill_bytes(pointer, 0, total)
    return pointer


@_external
def free(pointer: Any) -> None:
    as_pointer(pointer).free()


@_external
def memcpy(destination: Any, source: Any, size: int) -> Any:
    copy_bytes(destination, source, i64.unsigned(size), may_overlap=False)
    return destination


@_external
def memmove(destination: Any, source: Any, size: int) -> Any:
    copy_bytes(destination, source, i64.unsigned(size), may_overlap=True)
    return destination


@_external
def memset(destination: Any, byte: Any, size: int) -> Any:
    fill_bytes(destination, byte, i64.unsigned(size))
    return destination


@_external
def strlen(string: Any) -> int:
    return len(read_string(string))


@_external
def abort() -> None:
    raise Abort("the program called abort")


def _write(data: bytes) -> int:
    machine().write(data.decode(errors="replace"))
    return len(data)


@_external
def putchar(character: int) -> int:
    _write(bytes([character & 0xFF]))
    return character & 0xFF


@_external
def puts(string: Any) -> int:
    return _write(read_string(string) + b"\n")


@_external
def printf(template: Any, *arguments: Any) -> int:
    return _write(format_text(read_string(template), arguments))


@_external
def fflush(stream: Any) -> int:
    return 0


for _hint in ("llvm.x86.sse2.pause", "llvm.aarch64.hint"):
    external_functions.add(_hint, lambda *arguments: None, __name__)
