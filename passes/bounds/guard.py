"""Builds a guard's arithmetic, each piece in a type so wide that it cannot wrap."""

import functools
from collections.abc import Iterable

from irkit.core import Builder, Value
from irkit.core.builtin import IntegerType
from irkit.dialects import arith, cube
from irkit.passes.bounds.atoms import Atoms, Bits, Quotient, Trip, Wrapped
from irkit.passes.bounds.polynomial import Atom, Polynomial
from irkit.passes.bounds.site import Site


def _width_for(*polynomials: Polynomial) -> int:
    width = 64
    while not all(polynomial.fits(width) for polynomial in polynomials):
        width += 64
    return width


def _resized(value: Value, width: int) -> Value:
    if not value.type.is_signless:
        value = cube.Cast(value, IntegerType(value.type.width)).result
    if value.type.width == width:
        return value
    kind = arith.ExtSI if value.type.width < width else arith.TruncI
    return kind(value, IntegerType(width)).result


class GuardBuilder:
    """Builds in front of `site`, from atoms that the site can compute."""

    def __init__(self, site: Site, atoms: Atoms) -> None:
        self._site = site
        self._atoms = atoms
        self._builder = Builder.before(site.ops[0], location=site.ops[0])
        self._built: dict[Atom, Value] = {}
        self._copies: dict[Value, Value] = {}

    def build(self, requirements: Iterable[Polynomial]) -> Value:
        """Whether none of `requirements` is negative."""
        with self._builder:
            tests = map(self._test, requirements)
            return functools.reduce(lambda all, one: arith.AndI(all, one).result, tests)

    def _test(self, requirement: Polynomial) -> Value:
        larger = requirement.where(lambda term, factor: bool(term) and factor > 0)
        smaller = larger - requirement
        width = _width_for(smaller, larger)
        sides = self._low_bits(smaller, width), self._low_bits(larger, width)
        return arith.CmpI(arith.IntPredicate.sle, *sides).result

    def _low_bits(self, polynomial: Polynomial, width: int) -> Value:
        """Right whenever the whole fits `width`, even if a part of it wraps."""
        type = IntegerType(width)
        total = arith.Constant.build(0, type).result
        for monomial, factor in polynomial.terms.items():
            term = arith.Constant.build(type.normalize(factor), type).result
            for atom in monomial:
                term = arith.MulI(_resized(self._atom(atom), width), term).result
            total = arith.AddI(total, term).result
        return total

    def _atom(self, atom: Atom) -> Value:
        if atom not in self._built:
            self._built[atom] = self._computed(atom)
        return self._built[atom]

    def _computed(self, atom: Atom) -> Value:
        match self._atoms[atom].source:
            case Wrapped(exact, width):
                return self._low_bits(exact, width)
            case Quotient(dividend, divisor):
                width = _width_for(dividend, Polynomial.of(divisor))
                return _quotient(self._low_bits(dividend, width), divisor)
            case Bits(kind, lhs, rhs):
                return kind(self._low_bits(lhs, 64), self._low_bits(rhs, 64)).result
            case Trip(counter, lower, step):
                # Read as unsigned, this difference is exact.
                distance = arith.SubI(_resized(counter, 64), self._low_bits(lower, 64))
                return arith.DivUI(
                    distance, arith.Constant.build(step, distance.result.type)
                ).result
            case cube.BuiltinName() as which:
                return cube.Builtin(which).result
            case value:
                return self._copy(value)

    def _copy(self, value: Value) -> Value:
        if self._site.precedes(value):
            return value
        if value not in self._copies:
            assert value.op is not None
            operands = list(map(self._copy, self._site.inputs.operands[value.op]))
            copy = self._builder.clone(value.op)
            copy.operands = operands
            self._copies[value] = copy.results[value.index]
        return self._copies[value]


def _quotient(dividend: Value, divisor: int) -> Value:
    if divisor.bit_count() == 1:
        amount = arith.Constant.build(divisor.bit_length() - 1, dividend.type)
        return arith.ShRSI(dividend, amount).result
    return arith.FloorDivSI(dividend, arith.Constant.build(divisor, dividend.type)).result
