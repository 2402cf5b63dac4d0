"""`clip-unit-loops`: a loop over units whose work is all under `if unit < n` ends at n."""

from irkit.core import Builder, NoEffects, Rewriter, Value, constant_value, define_pass
from irkit.dialects import arith, cube, scf
from irkit.passes.cpu.dialect import Units


@define_pass()
def clip_unit_loops(kernel: cube.Kernel) -> None:
    """Leaves out the units that fail the one guard of a `cpu.units`, such as `unit < step`."""
    for loop in kernel.walk(Units):
        while (guard := _sole_guard(loop)) and _clip(loop, guard):
            pass
        if loop.count == 0:
            loop.erase()


def _sole_guard(loop: Units) -> scf.If | None:
    """The conditional that holds everything in the loop that has an effect."""
    effectful = [op for op in loop.body.entry if NoEffects not in op.interfaces]
    while effectful and isinstance(effectful[0], cube.Load):
        del effectful[0]
    match effectful:
        case [scf.If() as guard] if guard.else_region.is_empty:
            return guard
    return None


def _is_unit(value: Value) -> bool:
    return isinstance(value.op, cube.Builtin) and value.op.which is cube.BuiltinName.unit_pos


def _clip(loop: Units, guard: scf.If) -> bool:
    """Tell whether the guard has gone."""
    test = guard.condition.op
    if not isinstance(test, arith.CmpI):
        return False
    predicate, unit, bound = test.predicate.name, test.lhs, test.rhs
    if predicate == "sgt":
        predicate, unit, bound = "slt", bound, unit
    if not _is_unit(unit):
        return False
    number = constant_value(bound)
    if not isinstance(number, int):
        if predicate == "slt" and not (bound.op and loop.contains(bound.op)):
            loop.limit = bound
        return False
    counts = {"slt": number, "sle": number + 1}
    if number >= 0:
        counts |= {"ult": number, "ule": number + 1, "eq": number + 1}
    loop.count = max(min(loop.count, counts.get(predicate, loop.count)), 0)
    if predicate not in counts or (predicate == "eq" and number):
        return False
    with Builder.before(guard):
        guard.then_region.entry.terminator.erase()
        Rewriter().inline_block(guard.then_region.entry, guard)
    guard.erase()
    return True
