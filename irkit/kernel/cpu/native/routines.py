"""Functions and control flow of generated code.

A routine is a Python function that is run once, and builds the ops of an IR function as it goes.
"""

from __future__ import annotations

import contextlib
import contextvars
import ctypes
import inspect
from collections.abc import Callable, Iterator, Sequence

from irkit.core import Block, Builder, Module, Type, detached
from irkit.core.builtin import FunctionType, SymbolRefAttr, i8, i64
from irkit.dialects import arith, cf, func, llvm
from irkit.kernel.cpu.native.words import WORD_BYTES, Place, Record, Word, WordLike, ir_of

Layout = type[ctypes.Structure]


class Routine:
    """Takes words and gives one. Calling it builds a call."""

    def __init__(self, body: Callable[..., WordLike | None], layouts: dict[str, Layout]) -> None:
        self.body = body
        self.symbol = f"irkit_{body.__name__}"
        self.layouts = [layouts.get(name) for name in inspect.signature(body).parameters]

    def __call__(self, *arguments: WordLike) -> Word:
        routines = _writer.get().routines
        if self not in routines:
            routines.append(self)
        return _call(self.symbol, arguments, [i64])


def routine(**layouts: Layout) -> Callable[[Callable[..., WordLike | None]], Routine]:
    """A parameter that is given a layout arrives as a `Record`."""
    return lambda body: Routine(body, layouts)


class _Writer:
    """Writes one function."""

    def __init__(self, module: Module, function: func.Func, routines: list[Routine]) -> None:
        self.module = module
        self.body = function.body
        self.routines = routines
        self.loop_exits: list[Block] = []
        self.builder = contextlib.ExitStack()

    def continue_in(self, block: Block) -> None:
        self.builder.close()
        self.builder.enter_context(Builder.at_end(block))


_writer: contextvars.ContextVar[_Writer] = contextvars.ContextVar("writer")


def build_module(exported: Sequence[Routine]) -> Module:
    with detached():
        module = Module.build()
        routines = list(exported)
        # The list grows as calls are built.
        for each in routines:
            with Builder.at_end(module.block):
                inputs = [i64] * len(each.layouts)
                function = func.Func.build(each.symbol, inputs, [i64], private=each not in exported)
            # Inlining would gain nanoseconds for a launch, and lose far more in compiling.
            function.no_inline = True
            contextvars.copy_context().run(_write, each, _Writer(module, function, routines))
    return module


def _write(routine: Routine, writer: _Writer) -> None:
    _writer.set(writer)
    arguments = [
        Record(layout, Word(argument)) if layout else Word(argument)
        for layout, argument in zip(routine.layouts, writer.body.entry.arguments, strict=True)
    ]
    with writer.builder:
        writer.continue_in(writer.body.entry)
        result = routine.body(*arguments)
        func.Return([ir_of(0 if result is None else result)])


@contextlib.contextmanager
def when(condition: Word) -> Iterator[None]:
    writer = _writer.get()
    inside, after = writer.body.add_block(), writer.body.add_block()
    cf.CondBr(arith.CmpI(arith.IntPredicate.ne, condition.ir, ir_of(0)), inside, after)
    writer.continue_in(inside)
    yield
    cf.Br(after)
    writer.continue_in(after)


@contextlib.contextmanager
def forever() -> Iterator[None]:
    writer = _writer.get()
    inside, after = writer.body.add_block(), writer.body.add_block()
    cf.Br(inside)
    writer.continue_in(inside)
    writer.loop_exits.append(after)
    yield
    writer.loop_exits.pop()
    cf.Br(inside)
    writer.continue_in(after)


@contextlib.contextmanager
def counting(start: WordLike, end: WordLike) -> Iterator[Word]:
    counter = variable(start)
    with forever():
        number = counter.get()
        break_if(number >= end)
        counter.set(number + 1)
        yield number


def break_if(condition: Word) -> None:
    writer = _writer.get()
    with when(condition):
        cf.Br(writer.loop_exits[-1])
        writer.continue_in(writer.body.add_block())


def give(result: WordLike) -> None:
    """Return from the routine."""
    writer = _writer.get()
    func.Return([ir_of(result)])
    writer.continue_in(writer.body.add_block())


def return_if(condition: Word, result: WordLike = 0) -> None:
    with when(condition):
        give(result)


def stack_memory(size: int) -> Word:
    """The address of `size` bytes, which last until the routine returns."""
    with Builder.at_start(_writer.get().body.entry):
        memory = llvm.Alloca(ir_of(size), i8, alignment=WORD_BYTES)
        return Word(llvm.PtrToInt(memory, i64).result)


def variable(initial: WordLike) -> Place:
    place = Place(stack_memory(WORD_BYTES))
    place.set(initial)
    return place


def call_address(function: Word, *arguments: WordLike) -> None:
    type = llvm.FuncType(llvm.void, (i64,) * len(arguments))
    pointer = llvm.IntToPtr(function.ir, llvm.ptr)
    llvm.Call.build_indirect(pointer, type, list(map(ir_of, arguments)))


class External:
    """A C function of this process. Its integers and pointers are passed as words."""

    def __init__(self, name: str, result: Type | None = i64) -> None:
        self.name = name
        self.outputs = () if result is None else (result,)

    def __call__(self, *arguments: WordLike) -> Word:
        module = _writer.get().module
        if module.lookup(self.name) is None:
            with Builder.at_start(module.block):
                type = FunctionType((i64,) * len(arguments), self.outputs)
                func.Func(self.name, type, sym_visibility="private")
        return _call(self.name, arguments, self.outputs)


def _call(symbol: str, arguments: Sequence[WordLike], outputs: Sequence[Type]) -> Word:
    call = func.Call(SymbolRefAttr(symbol), list(map(ir_of, arguments)), outputs)
    result = call.results[0] if outputs else ir_of(0)
    return Word(result if result.type is i64 else arith.ExtSI(result, i64).result)
