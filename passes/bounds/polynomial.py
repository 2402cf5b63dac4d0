"""Polynomials with whole coefficients over atoms. Their arithmetic is exact, and never wraps."""

from __future__ import annotations

import enum
import functools
import itertools
import math
import operator
from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

_serial_numbers = itertools.count()


class Varies(enum.IntFlag):
    """What a number may change with. The later members change faster."""

    never = 0
    cube = 1
    unit = 2
    trip = 4
    data = 8


class Atom:
    """An integer from `low` to `high` that is no polynomial of others.

    Its `rank` is above that of every atom that it is computed from.
    """

    __slots__ = ("high", "low", "rank", "varies")

    def __init__(self, low: int, high: int, varies: Varies) -> None:
        self.low, self.high, self.varies = low, high, varies
        self.rank = (varies.bit_length(), next(_serial_numbers))


Monomial: TypeAlias = tuple[Atom, ...]
rank_of: Callable[[Atom], tuple[int, int]] = operator.attrgetter("rank")


def _monomial_range(monomial: Monomial, coefficient: int) -> tuple[int, int]:
    low = high = coefficient
    for atom in monomial:
        corners = (low * atom.low, low * atom.high, high * atom.low, high * atom.high)
        low, high = min(corners), max(corners)
    return low, high


class Polynomial:
    """`low` and `high` bound its value, from the ranges of its atoms alone."""

    __slots__ = ("_hash", "high", "low", "terms")

    def __init__(self, terms: Mapping[Monomial, int]) -> None:
        self.terms = {monomial: factor for monomial, factor in terms.items() if factor}
        self._hash = hash(frozenset(self.terms.items()))
        self.low = self.high = 0
        for monomial, factor in self.terms.items():
            low, high = _monomial_range(monomial, factor)
            self.low += low
            self.high += high

    @staticmethod
    def of(source: Atom | int) -> Polynomial:
        return Polynomial({(source,): 1} if isinstance(source, Atom) else {(): source})

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def plus(self, other: Polynomial | int, times: int) -> Polynomial:
        terms = dict(self.terms)
        for monomial, factor in _terms_of(other).items():
            terms[monomial] = terms.get(monomial, 0) + factor * times
        return Polynomial(terms)

    def __add__(self, other: Polynomial | int) -> Polynomial:
        return self.plus(other, 1)

    def __sub__(self, other: Polynomial | int) -> Polynomial:
        return self.plus(other, -1)

    def __rsub__(self, other: int) -> Polynomial:
        return Polynomial.of(other) - self

    def __neg__(self) -> Polynomial:
        return self * -1

    def __mul__(self, other: Polynomial | int) -> Polynomial:
        terms: dict[Monomial, int] = {}
        for right, right_factor in _terms_of(other).items():
            for left, left_factor in self.terms.items():
                monomial = tuple(sorted(left + right, key=rank_of)) if right else left
                terms[monomial] = terms.get(monomial, 0) + left_factor * right_factor
        return Polynomial(terms)

    @property
    def constant(self) -> int | None:
        """Its value, if the ranges of its atoms leave only one."""
        return self.low if self.low == self.high else None

    @property
    def atoms(self) -> list[Atom]:
        """In order of rank."""
        return sorted({atom for monomial in self.terms for atom in monomial}, key=rank_of)

    @property
    def degree(self) -> int:
        return max(map(len, self.terms), default=0)

    @property
    def varies(self) -> Varies:
        return functools.reduce(operator.or_, (atom.varies for atom in self.atoms), Varies.never)

    def fits(self, width: int) -> bool:
        lowest, highest = signed_limits(width)
        return lowest <= self.low and self.high <= highest

    def slope(self, atom: Atom) -> Polynomial | None:
        """What `atom` is multiplied by; None if some term has its square."""
        terms = {}
        for monomial, factor in self.terms.items():
            if monomial.count(atom) > 1:
                return None
            if atom in monomial:
                terms[tuple(each for each in monomial if each is not atom)] = factor
        return Polynomial(terms)

    def substitute(self, atom: Atom, replacement: Polynomial) -> Polynomial:
        result = self.where(lambda monomial, _: atom not in monomial)
        for monomial, factor in self.terms.items():
            if atom in monomial:
                term = Polynomial({tuple(each for each in monomial if each is not atom): factor})
                result += math.prod([replacement] * monomial.count(atom), start=term)
        return result

    def where(self, keeps: Callable[[Monomial, int], bool]) -> Polynomial:
        return Polynomial(dict(term for term in self.terms.items() if keeps(*term)))

    def floor_divided(self, divisor: int) -> Polynomial:
        """The quotient, rounded down. `divisor` must divide all but the constant term."""
        return Polynomial({monomial: factor // divisor for monomial, factor in self.terms.items()})

    @property
    def common_factor(self) -> int:
        """What divides all but the constant term; 0 if there is no other."""
        return math.gcd(*(factor for monomial, factor in self.terms.items() if monomial))


def _terms_of(source: Polynomial | int) -> Mapping[Monomial, int]:
    return {(): source} if isinstance(source, int) else source.terms


def signed_limits(width: int) -> tuple[int, int]:
    return -(1 << (width - 1)), (1 << (width - 1)) - 1


def variation_of(polynomials: Iterable[Polynomial]) -> Varies:
    return functools.reduce(operator.or_, (each.varies for each in polynomials), Varies.never)


ZERO = Polynomial.of(0)
