"""Recognizing the `scf.while` loops that must end, which can be removed if unused."""

from irkit.core import Block, constant_value
from irkit.dialects.meaning import Add, CompareIntegers, IntPredicate

# The steps by which a counter cannot jump over its limit.
_SAFE_STEPS = {
    IntPredicate.slt: (1,),
    IntPredicate.ult: (1,),
    IntPredicate.sgt: (-1,),
    IntPredicate.ugt: (-1,),
    IntPredicate.ne: (1, -1),
}


def counts_to_fixed_limit(before: Block, after: Block) -> bool:
    """Whether the loop tests an argument against a value from outside, and steps it by one."""
    condition, *forwarded = before.terminator.operands
    test = condition.op
    if not isinstance(test, CompareIntegers) or test.rhs.block is before:
        return False
    counter = test.lhs
    if counter not in before.arguments or counter not in forwarded:
        return False
    advance = after.terminator.operands[counter.index].op
    if not isinstance(advance, Add) or advance.lhs is not after.arguments[forwarded.index(counter)]:
        return False
    return constant_value(advance.rhs) in _SAFE_STEPS.get(test.predicate, ())
