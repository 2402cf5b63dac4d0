"""Removes what facts alone prove needless."""

from irkit.core import Builder, Op
from irkit.core.builtin import i1
from irkit.dialects import arith, cube
from irkit.passes.bounds.facts import Context, Outcome
from irkit.passes.bounds.numbers import is_number
from irkit.passes.bounds.polynomial import Polynomial
from irkit.passes.bounds.prover import Prover
from irkit.passes.bounds.survey import Survey


def settle(outcome: Outcome) -> None:
    """The comparison stays, unused, since atoms may still be computed from it."""
    op = outcome.comparison
    with Builder.before(op, location=op):
        op.results[0].replace_uses(arith.Constant.build(outcome.truth, i1).result)


def clamp_slacks(op: arith.MinSI | arith.MaxSI, survey: Survey) -> list[Polynomial]:
    """For each operand, what is not negative if the op gives that operand."""
    excess = survey.numbers[op.lhs] - survey.numbers[op.rhs]
    return [-excess, excess] if isinstance(op, arith.MinSI) else [excess, -excess]


def remove_unguarded(survey: Survey, prover: Prover) -> None:
    for op, context in survey.contexts.items():
        if isinstance(op, cube.CheckIndex):
            if all(prover.holds(slack, context) for slack in survey.index_slacks(op)):
                op.erase()
        elif isinstance(op, arith.CmpI):
            _decide_comparison(op, context, survey, prover)
        elif isinstance(op, arith.MinSI | arith.MaxSI) and is_number(op.result):
            for operand, slack in zip(op.operands, clamp_slacks(op, survey), strict=True):
                if prover.holds(slack, context):
                    op.result.replace_uses(operand)
        elif isinstance(op, arith.FloorDivSI | arith.DivSI | arith.RemSI) and is_number(op.result):
            _drop_signs(op, context, survey, prover)


def _decide_comparison(op: arith.CmpI, context: Context, survey: Survey, prover: Prover) -> None:
    for outcome in (Outcome(op, True), Outcome(op, False)):
        comparison = survey.numbers.comparison(outcome)
        for slacks in comparison.proofs() if comparison else ():
            if all(prover.holds(slack, context) for slack in slacks):
                settle(outcome)
                return


def _drop_signs(op: Op, context: Context, survey: Survey, prover: Prover) -> None:
    """Unsigned division is cheaper, and by a power of two it keeps neighbouring units together."""
    if not all(prover.holds(survey.numbers[operand], context) for operand in op.operands):
        return
    kind = arith.RemUI if isinstance(op, arith.RemSI) else arith.DivUI
    with Builder.before(op, location=op):
        unsigned = kind(*op.operands).result
    survey.numbers.define_copies([unsigned], op.results)
    op.results[0].replace_uses(unsigned)
