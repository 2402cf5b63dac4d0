"""Branches with one and two successors."""

from collections.abc import Sequence
from typing import Annotated, Any

from irkit.core import (
    Block,
    Branch,
    NoEffects,
    Op,
    Operand,
    Operands,
    Successor,
    Value,
    given,
    prop,
    successor,
)
from irkit.core.builtin import I1, i32
from irkit.dialects.cf.dialect import cf


class CfBranch(Branch, NoEffects):
    """What the dialect's branches share."""

    def build_jump(self, target: Block, values: Sequence[Value]) -> Op:
        return Br(target, values)


class Br(CfBranch, dialect=cf, name="br", syntax="{target}{?({arguments} : {arguments.type})}"):
    """Goes to `target`."""

    target: Successor = successor(operands="arguments")
    arguments: Operands = given(default=())

    def evaluate(self, *arguments: Any) -> int:
        return 0


class CondBr(
    CfBranch,
    dialect=cf,
    name="cond_br",
    syntax="{condition}{? weights([{branch_weights}])}, "
    "{true_target}{?({true_arguments} : {true_arguments.type})}, "
    "{false_target}{?({false_arguments} : {false_arguments.type})}",
):
    """Goes to `true_target` if `condition` holds, else to `false_target`."""

    condition: Operand[I1]
    true_target: Successor = successor(operands="true_arguments")
    false_target: Successor = successor(operands="false_arguments")
    true_arguments: Operands = given(default=())
    false_arguments: Operands = given(default=())
    branch_weights: tuple[Annotated[int, i32], ...] | None = prop(default=None, kw_only=True)

    def check(self) -> None:
        if self.branch_weights and len(self.branch_weights) != 2:
            raise self.error(f"has 2 successors, but weights for {len(self.branch_weights)}")

    def evaluate(self, condition: int, *arguments: Any) -> int:
        return 0 if condition else 1
