"""Small pieces of IR that several passes build."""

from collections.abc import Iterable, Sequence
from typing import Any

from irkit.core import Block, Builder, Op, Type, Value, ValueLike, as_value
from irkit.core.builtin import i1, i64, index
from irkit.dialects import arith, cube, scf
from irkit.passes.cpu.dialect import Scratch


def constant(number: Any, type: Type = i64) -> Value:
    built = arith.Constant.materialize(number, type) or cube.Constant.build(number, type)
    return built.result


def zero_of(type: Type) -> Value:
    if cube.is_numeric(type):
        return constant(0, type)
    return cube.Constant(cube.ZeroAttr(type)).result


def compare(predicate: str, lhs: ValueLike, rhs: ValueLike) -> Value:
    return arith.CmpI(arith.IntPredicate[predicate], lhs, rhs).result


def both(first: Value, second: ValueLike) -> Value:
    """Unlike a bitwise and, this is false even if `second` is poison."""
    return arith.Select(first, second, zero_of(first.type)).result


def negated(condition: Value) -> Value:
    return arith.XOrI(condition, constant(True, condition.type)).result


def offset(pointer: Value, count: ValueLike) -> Value:
    return cube.Offset(pointer, arith.IndexCast(count, index)).result


def unit_position() -> Value:
    return cube.Builtin(cube.BuiltinName.unit_pos).result


def scratch(kernel: cube.Kernel, count: int, type: Type) -> Value:
    with Builder.at_start(kernel.body.entry):
        return Scratch(count, cube.PointerType(type)).result


def conditional(condition: ValueLike, types: Sequence[Type] = ()) -> tuple[scf.If, Block]:
    """An `scf.if` that gives zeros if the condition fails, and its first block, still empty."""
    assert as_value(condition).type is i1
    built = scf.If.build(condition, types)
    if types:
        with built.else_region.entry:
            scf.Yield([zero_of(type) for type in types])
    return built, built.then_region.entry


def counting_loop(numbers: range, inits: Sequence[Value] = (), type: Type = index) -> scf.For:
    lower, upper, step = (constant(n, type) for n in (numbers.start, numbers.stop, numbers.step))
    return scf.For.build(lower, upper, step, inits)


def body_of(block: Block) -> list[Op]:
    """All ops but the terminator."""
    return block.ops[:-1]


def is_barrier(op: Op) -> bool:
    """Whether all units of the cube meet at `op`. Those of a plane always run in step."""
    return isinstance(op, cube.Sync) and op.scope is not cube.Scope.plane


def with_holders(ops: Iterable[Op]) -> set[Op]:
    """The ops, and all ops around them."""
    found: set[Op] = set()
    for op in ops:
        holder: Op | None = op
        while holder is not None and holder not in found:
            found.add(holder)
            holder = holder.parent_op
    return found


def insert_copy(
    op: Op,
    operands: Sequence[Value],
    result_types: Sequence[Type] | None = None,
    *,
    others: dict[Any, Any] | None = None,
) -> Op:
    """Build `op` anew. `others` maps the values that its regions use."""
    regions = [region.clone(others) for region in op.regions]
    types = result_types or [result.type for result in op.results]
    copy = op.create(operands, types, op.properties, attributes=op.attributes, regions=regions)
    copy.location = op.location
    return copy
