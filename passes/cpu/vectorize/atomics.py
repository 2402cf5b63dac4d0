"""Atomics with few locks. One thread runs a whole cube, so shared and local arrays need none."""

from collections.abc import Callable, Sequence
from typing import Any

from irkit.core import Value
from irkit.core.builtin import FloatType, IntegerType
from irkit.dialects import arith, cube, scf
from irkit.dialects.cube import Update
from irkit.passes.cpu.building import compare, scratch
from irkit.passes.cpu.dialect import Scratch

_FLOAT_UPDATES: dict[Update, Any] = {
    Update.add: arith.AddF,
    Update.sub: arith.SubF,
    Update.min: arith.MinimumF,
    Update.max: arith.MaximumF,
}
_SIGNED_UPDATES: dict[Update, Any] = {
    Update.add: arith.AddI,
    Update.sub: arith.SubI,
    Update.min: arith.MinSI,
    Update.max: arith.MaxSI,
    Update.and_: arith.AndI,
    Update.or_: arith.OrI,
    Update.xor: arith.XOrI,
}
_UNSIGNED_UPDATES = {**_SIGNED_UPDATES, Update.min: arith.MinUI, Update.max: arith.MaxUI}


def is_in_scratch(pointer: Value) -> bool:
    while isinstance(pointer.op, cube.Offset):
        pointer = pointer.op.pointer
    return isinstance(pointer.op, Scratch)


def without_lock(op: cube.Atomic, pointer: Value, *operands: Value) -> tuple[Value, ...]:
    """Build plain accesses that do what `op` would with these operands."""
    if isinstance(op, cube.AtomicStore):
        cube.Store(pointer, operands[0])
        return ()
    old = cube.Load(pointer).result
    if isinstance(op, cube.AtomicCompareExchange):
        expected, value = operands
        cube.Store(pointer, arith.Select(compare("eq", _bits(old), _bits(expected)), value, old))
    elif not isinstance(op, cube.AtomicLoad):
        kind = op.kind if isinstance(op, cube.AtomicRMW) else Update.add
        cube.Store(pointer, _updated(kind, old, operands[0]))
    return (old,)


def in_one_exchange(
    op: cube.Atomic, pointer: Value, update: Callable[[Value], Sequence[Value]]
) -> Sequence[Value]:
    """Let `update` work on a copy of a value in memory, until that can be swapped in."""
    kernel = cube.enclosing_kernel(op)
    assert kernel is not None
    copy = scratch(kernel, 1, pointer.type.pointee)
    retrying = scf.While.build([cube.AtomicLoad(cube.Ordering.monotonic, pointer)])
    with retrying.before.entry:
        (seen,) = retrying.before.entry.arguments
        cube.Store(copy, seen)
        results = update(copy)
        found = cube.AtomicCompareExchange(op.ordering, pointer, seen, cube.Load(copy)).result
        scf.Condition(compare("ne", _bits(found), _bits(seen)), [found, *results])
    with retrying.after.entry:
        scf.Yield(retrying.after.entry.arguments)
    types = [result.type for result in results]
    retrying.after.entry.add_arguments(types)
    return retrying.add_results(types)


def _bits(value: Value) -> Value:
    cast = arith.Bitcast if isinstance(value.type, FloatType) else cube.Cast
    return cast(value, IntegerType(value.type.bit_width)).result


def _updated(kind: Update, old: Value, value: Value) -> Value:
    if kind is Update.exchange:
        return value
    if isinstance(old.type, FloatType):
        new: Value = _FLOAT_UPDATES[kind](old, value).result
        return new
    updates = _UNSIGNED_UPDATES if old.type.is_unsigned else _SIGNED_UPDATES
    return cube.Cast(updates[kind](_bits(old), _bits(value)), old.type).result
