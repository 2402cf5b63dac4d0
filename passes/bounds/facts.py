"""What is known at a place in a kernel. Every statement says that a polynomial is not negative."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import attrs

from irkit.core import Op
from irkit.passes.bounds.polynomial import Polynomial

# Older facts are forgotten, so that a proof takes the same time in a kernel of any length.
_MOST_FACTS = 32


class Outcome(NamedTuple):
    """A comparison op, and the way that it came out."""

    comparison: Op
    truth: bool


@attrs.frozen(eq=False)
class Fact:
    """`slack` is not negative, if none of `provisos` is."""

    slack: Polynomial
    provisos: tuple[Polynomial, ...] = ()
    origin: Outcome | None = None
    induction: Induction | None = None


@attrs.frozen(eq=False)
class Induction:
    """The provisos of a fact are about the end of any trip of `loop`, where `context` holds."""

    loop: Op
    context: Context


class Case(NamedTuple):
    """One of the values that an atom may have, and what holds when it does."""

    value: Polynomial
    facts: tuple[Fact, ...]


@attrs.frozen(eq=False)
class Context:
    """The facts at a place, newest first.

    `conditions` may be chained into a proof. `remarks`, which are many and mostly say the same,
    may only end one.
    """

    conditions: tuple[Fact, ...] = ()
    remarks: tuple[Fact, ...] = ()

    def assuming(self, facts: Iterable[Fact]) -> Context:
        return Context((*facts, *self.conditions)[:_MOST_FACTS], self.remarks)

    def remarking(self, facts: Iterable[Fact]) -> Context:
        useful = [fact for fact in facts if fact.slack.low < 0]
        return Context(self.conditions, (*useful, *self.remarks)[:_MOST_FACTS])
