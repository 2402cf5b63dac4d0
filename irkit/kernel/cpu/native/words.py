"""Values of generated code. Each is an i64, addresses too, and its operators build ops."""

from __future__ import annotations

import ctypes
from typing import Any, NoReturn

from irkit.core import Type, Value
from irkit.core.builtin import UnrealizedConversionCast, i64
from irkit.dialects import arith, cube, llvm

WORD_BYTES = 8


class Word:
    """A comparison gives 0 or 1, so `&` and `|` join conditions; both sides are evaluated."""

    def __init__(self, value: Value) -> None:
        self.ir = value

    def _apply(self, op: Any, other: WordLike) -> Word:
        return Word(op(self.ir, ir_of(other)).result)

    def _compare(self, predicate: str, other: WordLike) -> Word:
        holds = arith.CmpI(arith.IntPredicate[predicate], self.ir, ir_of(other))
        return Word(arith.ExtUI(holds, i64).result)

    def __add__(self, other: WordLike) -> Word:
        return self._apply(arith.AddI, other)

    def __sub__(self, other: WordLike) -> Word:
        return self._apply(arith.SubI, other)

    def __mul__(self, other: WordLike) -> Word:
        return self._apply(arith.MulI, other)

    def __floordiv__(self, other: WordLike) -> Word:
        """Rounds toward zero."""
        return self._apply(arith.DivSI, other)

    def __and__(self, other: WordLike) -> Word:
        return self._apply(arith.AndI, other)

    def __or__(self, other: WordLike) -> Word:
        return self._apply(arith.OrI, other)

    def at_most(self, other: WordLike) -> Word:
        return self._apply(arith.MinSI, other)

    def at_least(self, other: WordLike) -> Word:
        return self._apply(arith.MaxSI, other)

    def __eq__(self, other: WordLike) -> Word:  # type: ignore[override]
        return self._compare("eq", other)

    def __ne__(self, other: WordLike) -> Word:  # type: ignore[override]
        return self._compare("ne", other)

    def __lt__(self, other: WordLike) -> Word:
        return self._compare("slt", other)

    def __le__(self, other: WordLike) -> Word:
        return self._compare("sle", other)

    def __gt__(self, other: WordLike) -> Word:
        return self._compare("sgt", other)

    def __ge__(self, other: WordLike) -> Word:
        return self._compare("sge", other)

    def __bool__(self) -> NoReturn:
        raise TypeError("a word is not known until the code runs; use `when`")

    def item(self, index: WordLike) -> Place:
        """Of the array of words at this address."""
        return Place(self + word(index) * WORD_BYTES)


WordLike = Word | int


def ir_of(number: WordLike) -> Value:
    return number.ir if isinstance(number, Word) else arith.Constant.build(int(number), i64).result


def word(number: WordLike) -> Word:
    return Word(ir_of(number))


class Place:
    """A word in memory. Other than `get` and `set`, its methods are atomic.

    They are sequentially consistent: each handshake of the pool is a store and then a load of
    another word, which acquire and release would not keep in order.
    """

    def __init__(self, address: Word) -> None:
        self.address = address

    def _pointer(self, type: Type = i64) -> Value:
        untyped = llvm.IntToPtr(self.address.ir, llvm.ptr)
        return UnrealizedConversionCast([untyped], [cube.PointerType(type)]).results[0]

    def get(self) -> Word:
        return Word(cube.Load(self._pointer()).result)

    def get_narrow(self, type: Type) -> Word:
        return Word(arith.ExtSI(cube.Load(self._pointer(type)), i64).result)

    def set(self, number: WordLike) -> None:
        cube.Store(self._pointer(), ir_of(number))

    def load(self) -> Word:
        return Word(cube.AtomicLoad(cube.Ordering.seq_cst, self._pointer()).result)

    def store(self, number: WordLike) -> None:
        cube.AtomicStore(cube.Ordering.seq_cst, self._pointer(), ir_of(number))

    def release(self, number: WordLike) -> None:
        """A cheaper store, for the end of a critical section."""
        cube.AtomicStore(cube.Ordering.release, self._pointer(), ir_of(number))

    def fetch_add(self, number: WordLike) -> Word:
        return self._update(cube.Update.add, number)

    def exchange(self, number: WordLike) -> Word:
        return self._update(cube.Update.exchange, number)

    def replace(self, old: WordLike, new: WordLike) -> Word:
        """Whether the word was `old`, and is now `new`."""
        ordering, pointer = cube.Ordering.seq_cst, self._pointer()
        found = cube.AtomicCompareExchange(ordering, pointer, ir_of(old), ir_of(new))
        return Word(found.result) == old

    def _update(self, kind: cube.Update, number: WordLike) -> Word:
        op = cube.AtomicRMW(cube.Ordering.seq_cst, self._pointer(), ir_of(number), kind)
        return Word(op.result)


class Record(Word):
    """The address of a structure. Each field is an attribute, which gives its `Place`."""

    def __init__(self, layout: type[ctypes.Structure], address: Word) -> None:
        super().__init__(address.ir)
        self._layout = layout

    def __getattr__(self, field: str) -> Place:
        return Place(self + getattr(self._layout, field).offset)

    def following(self, count: WordLike) -> Record:
        """In an array of such records."""
        return Record(self._layout, self + word(count) * ctypes.sizeof(self._layout))
