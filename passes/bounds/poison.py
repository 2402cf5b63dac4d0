"""Which values may be poison. A guard must not branch on one that the kernel would not have."""

from irkit.core import Op, Value
from irkit.dialects import arith, cube, meaning, ub
from irkit.passes.bounds.numbers import Numbers, is_number


def possible_poison(kernel: cube.Kernel, numbers: Numbers) -> set[Value]:
    pending = [
        result for op in kernel.walk() if _makes_poison(op, numbers) for result in op.results
    ]
    found: set[Value] = set()
    holders: set[Op] = {kernel}
    while pending:
        value = pending.pop()
        if value in found:
            continue
        found.add(value)
        for user in value.users:
            holder = user.parent_op if user.next is None else user
            if holder is not None and holder not in holders:
                holders.add(holder)
                pending += holder.results
                pending += (a for held in holder.regions for block in held for a in block.arguments)
    return found


def _makes_poison(op: Op, numbers: Numbers) -> bool:
    if isinstance(op, meaning.Shift):
        if not is_number(op.rhs):
            return True
        amount = numbers[op.rhs]
        if amount.low < 0 or amount.high >= op.scalar.bit_width:
            return True
    if meaning.overflow_flags(op) or getattr(op, "exact", False):
        return True
    if meaning.fastmath_flags(op) & (meaning.FastMath.nnan | meaning.FastMath.ninf):
        return True
    return isinstance(op, ub.Poison | arith.FPToSI | arith.FPToUI)
