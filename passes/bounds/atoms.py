"""The atoms of a kernel: where each comes from, and what bounds it wherever it is computed."""

from typing import TypeAlias

import attrs

from irkit.core import Value
from irkit.dialects import arith, cube
from irkit.passes.bounds.facts import Case, Fact
from irkit.passes.bounds.polynomial import Atom, Polynomial, Varies, signed_limits

Bitwise: TypeAlias = arith.AndI | arith.OrI | arith.XOrI


@attrs.frozen
class Wrapped:
    """The low `width` bits of a polynomial, read as signed."""

    exact: Polynomial
    width: int


@attrs.frozen
class Quotient:
    """Rounded down. The divisor is positive."""

    dividend: Polynomial
    divisor: int


@attrs.frozen
class Bits:
    """A bitwise op on two numbers that fit in 64 bits."""

    kind: type[Bitwise]
    lhs: Polynomial
    rhs: Polynomial


@attrs.frozen
class Trip:
    """How many steps a loop's `counter` has taken from `lower`."""

    counter: Value
    lower: Polynomial
    step: int


Formula: TypeAlias = Wrapped | Quotient | Bits | Trip
Source: TypeAlias = Value | cube.BuiltinName | Formula


class Definition:
    """`source` is a value, read as signed, or a builtin, or a formula.

    `bounds` speak only of the atom and atoms of lower rank. If there are `cases`, one holds.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self.bounds: list[Fact] = []
        self.cases: list[Case] = []
        # Its range is only that of a wide type, which no array is likely to cover.
        self.is_loose = False

    def bound(self, slack: Polynomial, *provisos: Polynomial) -> None:
        self.bounds.append(Fact(slack, provisos))


def operands_of(formula: Formula) -> list[Polynomial]:
    return [part for part in attrs.astuple(formula) if isinstance(part, Polynomial)]


class Atoms:
    """Makes atoms, one for each formula, and keeps their definitions."""

    def __init__(self) -> None:
        self._definitions: dict[Atom, Definition] = {}
        self._formulas: dict[Formula, Polynomial] = {}

    def __getitem__(self, atom: Atom) -> Definition:
        return self._definitions[atom]

    def new(
        self, source: Source, limits: tuple[int, int], varies: Varies
    ) -> tuple[Polynomial, Definition]:
        atom = Atom(*limits, varies)
        polynomial, definition = Polynomial.of(atom), Definition(source)
        self._definitions[atom] = definition
        if isinstance(source, Formula):
            self._formulas[source] = polynomial
        return polynomial, definition

    def wrapped(self, exact: Polynomial, width: int) -> Polynomial:
        if exact.fits(width):
            return exact
        formula = Wrapped(exact, width)
        if formula in self._formulas:
            return self._formulas[formula]
        lowest, highest = signed_limits(width)
        if exact.constant is not None:
            return Polynomial.of((exact.constant - lowest) % (1 << width) + lowest)
        result, definition = self.new(formula, (lowest, highest), exact.varies)
        # Wrapping only lowers what is too large, and only raises what is too small.
        definition.bound(result - exact, highest - exact)
        definition.bound(exact - result, exact - lowest)
        definition.is_loose = True
        return result

    def quotient(self, dividend: Polynomial, divisor: int) -> Polynomial:
        low, high = dividend.low // divisor, dividend.high // divisor
        if low == high:
            return Polynomial.of(low)
        if dividend.common_factor % divisor == 0:
            return dividend.floor_divided(divisor)
        formula = Quotient(dividend, divisor)
        if formula in self._formulas:
            return self._formulas[formula]
        result, definition = self.new(formula, (low, high), dividend.varies)
        remainder = dividend - result * divisor
        definition.bound(remainder)
        definition.bound(divisor - 1 - remainder)
        return result

    def bits(self, kind: type[Bitwise], lhs: Polynomial, rhs: Polynomial) -> Polynomial:
        for zero, other in ((lhs, rhs), (rhs, lhs)):
            if zero.constant == 0:
                return zero if kind is arith.AndI else other
        formula = Bits(kind, lhs, rhs)
        if formula in self._formulas:
            return self._formulas[formula]
        result, definition = self.new(formula, signed_limits(64), lhs.varies | rhs.varies)
        definition.is_loose = True
        return result

    def unwrapped(self, polynomial: Polynomial) -> Polynomial:
        """What `polynomial` would be if nothing wrapped. This is for guesses, not proofs."""
        for atom in polynomial.atoms:
            if isinstance(source := self[atom].source, Wrapped):
                polynomial = polynomial.substitute(atom, source.exact)
        return polynomial
