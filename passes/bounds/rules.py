"""How the result of an op that is no polynomial is bounded by its operands.

A rule takes the operands as signed numbers. It gives a function that states the bounds of the
result, so that the atoms which it needs are made first, and rank lower.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from irkit.core import Op
from irkit.dialects import arith
from irkit.passes.bounds.atoms import Atoms, Bitwise, Definition
from irkit.passes.bounds.facts import Case, Fact
from irkit.passes.bounds.polynomial import Polynomial, Varies, signed_limits

Describe: TypeAlias = Callable[[Polynomial, Definition], None]


def binary_rule(op: Op, lhs: Polynomial, rhs: Polynomial, atoms: Atoms) -> Describe | None:
    match op:
        case arith.FloorDivSI() | arith.DivSI() | arith.DivUI():
            return _quotient(lhs, rhs, rounds_down=isinstance(op, arith.FloorDivSI))
        case arith.RemSI() | arith.RemUI():
            return _remainder(lhs, rhs, is_signed=isinstance(op, arith.RemSI))
        case arith.ShRSI() | arith.ShRUI():
            return _shifted_right(lhs, rhs)
        case arith.MinSI() | arith.MaxSI() | arith.MinUI() | arith.MaxUI():
            return _extremum(op, lhs, rhs)
        case arith.AndI() | arith.OrI() | arith.XOrI():
            return _bitwise(op, lhs, rhs, atoms)
    return None


def _quotient(dividend: Polynomial, divisor: Polynomial, *, rounds_down: bool) -> Describe:
    positive = divisor - 1
    provisos = (positive,) if rounds_down else (positive, dividend)

    def describe(result: Polynomial, definition: Definition) -> None:
        remainder = dividend - result * divisor
        if divisor.constant is None:
            definition.bound(result, positive, dividend)
        definition.bound(remainder, *provisos)
        definition.bound(positive - remainder, *provisos)
        if divisor.constant is None:
            definition.bound(dividend - result, positive, dividend)

    return describe


def _remainder(dividend: Polynomial, divisor: Polynomial, *, is_signed: bool) -> Describe:
    def describe(result: Polynomial, definition: Definition) -> None:
        # The divisor is not zero, or the op would have had no meaning.
        definition.bound(divisor - 1 - result, divisor)
        definition.bound(dividend - result, dividend)
        definition.bound(result, dividend if is_signed else divisor)
        if is_signed:
            definition.bound(result + divisor - 1, divisor)

    return describe


def _shifted_right(number: Polynomial, amount: Polynomial) -> Describe:
    def describe(result: Polynomial, definition: Definition) -> None:
        if amount.constant is not None and 0 <= amount.constant < 64:
            _quotient(number, Polynomial.of(1 << amount.constant), rounds_down=False)(
                result, definition
            )
        else:
            definition.bound(result, number)
            definition.bound(number - result, number)

    return describe


def _extremum(op: Op, lhs: Polynomial, rhs: Polynomial) -> Describe:
    is_signed = isinstance(op, arith.MinSI | arith.MaxSI)
    direction = 1 if isinstance(op, arith.MaxSI | arith.MaxUI) else -1
    provisos = () if is_signed else (lhs, rhs)

    def describe(result: Polynomial, definition: Definition) -> None:
        # A clamp's limit, which varies less, is the likelier bound.
        for one, other in sorted([(lhs, rhs), (rhs, lhs)], key=lambda pair: pair[0].varies):
            definition.cases.append(Case(one, (Fact((one - other) * direction, provisos),)))
            if isinstance(op, arith.MinUI):
                definition.bound(result, one)
                definition.bound(one - result, one)
            else:
                definition.bound((result - one) * direction, *provisos)

    return describe


def _bitwise(op: Bitwise, lhs: Polynomial, rhs: Polynomial, atoms: Atoms) -> Describe:
    blocks = list(_blocks(op, lhs, rhs, atoms))

    def describe(result: Polynomial, definition: Definition) -> None:
        if isinstance(op, arith.AndI):
            for mask in sorted((lhs, rhs), key=lambda operand: operand.varies):
                definition.bound(result, mask)
                definition.bound(mask - result, mask)
        for start, size in blocks:
            definition.bound(result - start)
            definition.bound(start + size - 1 - result)
        if not isinstance(op, arith.AndI):
            definition.bound(result, lhs, rhs)
            definition.bound(lhs + rhs - result, lhs, rhs)

    return describe


def _blocks(
    op: Bitwise, lhs: Polynomial, rhs: Polynomial, atoms: Atoms
) -> Iterator[tuple[Polynomial, int]]:
    """If units differ only in the low bits of one operand, their results share an aligned block."""
    varying, shared = (lhs, rhs) if Varies.unit in lhs.varies else (rhs, lhs)
    if Varies.unit in shared.varies or shared.constant is not None:
        return
    low_bits = varying.where(lambda term, _: any(Varies.unit in atom.varies for atom in term))
    high_bits = varying - low_bits
    size = 1 << low_bits.high.bit_length()
    is_aligned = all(factor % size == 0 for factor in high_bits.terms.values())
    if low_bits.low >= 0 and 1 < size <= signed_limits(32)[1] and is_aligned:
        number = atoms.bits(type(op), high_bits.floor_divided(size), atoms.quotient(shared, size))
        yield number * size, size
