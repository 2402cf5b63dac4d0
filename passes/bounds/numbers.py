"""Each integer of a kernel as a polynomial.

Sums and products wrap, so a value only has the low bits of its polynomial. Where its size counts,
as in a comparison, a polynomial that may not fit is replaced by an atom for its wrapped value.
"""

from collections.abc import Sequence

from irkit.core import NoEffects, Op, Value, constant_value
from irkit.core.analysis.integer_range import IntegerRange
from irkit.core.builtin import IntegerType, i1
from irkit.core.interfaces.ranges import BoundedResults
from irkit.dialects import arith, cube, scf
from irkit.passes.bounds.atoms import Atoms, Trip
from irkit.passes.bounds.comparisons import Comparison, choice_of, outcomes_of
from irkit.passes.bounds.facts import Case, Fact, Outcome
from irkit.passes.bounds.polynomial import ZERO, Polynomial, Varies, signed_limits, variation_of
from irkit.passes.bounds.rules import binary_rule

_MOST_TERMS = 16
_HIGHEST_DEGREE = 4
_LARGEST_FACTOR = 1 << 64
_LARGEST_SIZE = signed_limits(64)[1]
# Launchers refuse more, so that no position wraps.
_MOST_UNITS_IN_LAUNCH = 1 << 62


def is_number(value: Value) -> bool:
    return isinstance(value.type, IntegerType) and 1 <= value.type.width <= 64


def _is_small(polynomial: Polynomial) -> bool:
    return (
        len(polynomial.terms) <= _MOST_TERMS
        and polynomial.degree <= _HIGHEST_DEGREE
        and all(abs(factor) <= _LARGEST_FACTOR for factor in polynomial.terms.values())
    )


class Numbers:
    """Ops are given to `define` in order, each after the ops inside it."""

    def __init__(self, kernel: cube.Kernel) -> None:
        self.atoms = Atoms()
        self._kernel = kernel
        self._low_bits: dict[Value, Polynomial] = {}
        self._builtins: dict[str, Polynomial] = {}
        self._sizes: dict[tuple[Value, int], Polynomial] = {}

    def __getitem__(self, value: Value) -> Polynomial:
        """Exactly the value, read as signed."""
        return self.atoms.wrapped(self._congruent(value), value.type.width)

    def comparison(self, outcome: Outcome) -> Comparison | None:
        op = outcome.comparison
        if not isinstance(op, arith.CmpI) or not is_number(op.lhs):
            return None
        return Comparison.of(op.predicate, self[op.lhs], self[op.rhs], outcome.truth)

    def facts(self, condition: Value, truth: bool) -> list[Fact]:
        """What holds where `condition` came out as `truth`."""
        facts = []
        for outcome in outcomes_of(condition, truth):
            if comparison := self.comparison(outcome):
                facts += comparison.consequences(outcome)
        return facts

    def define(self, op: Op) -> None:
        for result in op.results:
            if is_number(result) and result.type is not i1:
                exact = self._polynomial(op)
                if exact is None or not _is_small(exact):
                    exact = self._atom_for(result)
                self._low_bits[result] = exact

    def define_counter(self, loop: scf.For) -> None:
        counter = loop.induction_variable
        if loop.unsigned or not is_number(counter):
            return
        lower, upper, step = self[loop.lower], self[loop.upper], self[loop.step]
        varies = variation_of([lower, upper, step]) | Varies.trip
        if step.constant is not None and step.constant > 1:
            last_trip = self.atoms.quotient(upper - 1 - lower, step.constant)
            source = Trip(counter, lower, step.constant)
            trip, definition = self.atoms.new(source, (0, max(last_trip.high, 0)), varies)
            definition.bound(last_trip - trip)
            definition.is_loose = True
            self._low_bits[counter] = lower + trip * step
            return
        limits = lower.low, max(lower.low, upper.high - 1)
        number, definition = self.atoms.new(counter, limits, varies)
        definition.bound(number - lower)
        definition.bound(upper - 1 - number)
        definition.is_loose = True
        self._low_bits[counter] = number

    def define_copies(self, copies: Sequence[Value], originals: Sequence[Value]) -> None:
        for copy, original in zip(copies, originals, strict=True):
            if is_number(copy):
                self._low_bits[copy] = self._congruent(original)

    def _congruent(self, value: Value) -> Polynomial:
        if value not in self._low_bits:
            self._low_bits[value] = self._unknown(value)
        return self._low_bits[value]

    def _unknown(self, value: Value) -> Polynomial:
        if value.op is not None:
            varies = Varies.data
        else:
            varies = Varies.never if value.block is self._kernel.body.entry else Varies.trip
        number, definition = self.atoms.new(value, signed_limits(value.type.width), varies)
        definition.is_loose = value.type.width > 8
        return number

    def _polynomial(self, op: Op) -> Polynomial | None:
        """One with the low bits of the op's result, if the op is that simple."""
        match op:
            case arith.Constant() | cube.Constant():
                number = constant_value(op.result)
                return Polynomial.of(number) if isinstance(number, int) else None
            case cube.Builtin():
                return self._builtin(op.which)
            case cube.Dim():
                return self._size(op)
        if not all(map(is_number, op.operands)):
            return None
        match op:
            case arith.AddI():
                return self._congruent(op.lhs) + self._congruent(op.rhs)
            case arith.SubI():
                return self._congruent(op.lhs) - self._congruent(op.rhs)
            case arith.MulI():
                return self._congruent(op.lhs) * self._congruent(op.rhs)
            case arith.ShLI() if factor := self._shift_factor(op.rhs):
                return self._congruent(op.lhs) * factor
            case arith.TruncI() | arith.ExtSI() | arith.ExtUI() | cube.Cast():
                return self._cast(op)
            case arith.FloorDivSI() | arith.DivSI() | arith.DivUI() | arith.ShRSI() | arith.ShRUI():
                return self._quotient(op)
        return None

    def _shift_factor(self, amount: Value) -> int | None:
        number = self[amount].constant
        return 1 << number if number is not None and 0 <= number < amount.type.width else None

    def _quotient(self, op: Op) -> Polynomial | None:
        lhs, rhs = op.operands
        is_shift = isinstance(op, arith.ShRSI | arith.ShRUI)
        divisor = self._shift_factor(rhs) if is_shift else self[rhs].constant
        rounds_down = isinstance(op, arith.FloorDivSI | arith.ShRSI) or self[lhs].low >= 0
        if divisor is None or divisor < 1 or not rounds_down:
            return None
        return self.atoms.quotient(self[lhs], divisor)

    def _cast(self, op: Op) -> Polynomial:
        (operand,), (result,) = op.operands, op.results
        width = operand.type.width
        if result.type.width <= width:
            return self._congruent(operand)
        signed = self[operand]
        if signed.low >= 0 or not _extends_with_zeros(op):
            return signed
        number, definition = self.atoms.new(result, (0, (1 << width) - 1), signed.varies)
        definition.bound(number - signed)
        definition.bound(signed - number, signed)
        definition.is_loose = width > 8
        return number

    def _builtin(self, which: cube.BuiltinName) -> Polynomial:
        dims = self._kernel.cube_dim
        if which is cube.BuiltinName.unit_pos and self._kernel.unit_count not in dims:
            x, y, z = (self._builtin(cube.BuiltinName[f"unit_pos_{axis}"]) for axis in "xyz")
            return x + (y + z * dims[1]) * dims[0]
        size = self._kernel.unit_count if which.axis is None else dims[which.axis]
        most_cubes = _MOST_UNITS_IN_LAUNCH // self._kernel.unit_count
        match which.quantity:
            case "cube_dim":
                return Polynomial.of(size)
            case "unit_pos" if size == 1:
                return ZERO
            case "unit_pos":
                which = cube.BuiltinName.unit_pos if size == self._kernel.unit_count else which
                limits, varies = (0, size - 1), Varies.unit
            case "cube_pos":
                limits, varies = (0, most_cubes - 1), Varies.cube
            case _:
                limits, varies = (1, most_cubes), Varies.never
        if which.name not in self._builtins:
            self._builtins[which.name], _ = self.atoms.new(which, limits, varies)
        return self._builtins[which.name]

    def _size(self, op: cube.Dim) -> Polynomial | None:
        """Only of a parameter: a slice's size is whatever it was given."""
        if op.buffer not in self._kernel.arguments:
            return None
        key = op.buffer, op.axis
        if key not in self._sizes:
            self._sizes[key], _ = self.atoms.new(op.result, (0, _LARGEST_SIZE), Varies.never)
        return self._sizes[key]

    def _atom_for(self, result: Value) -> Polynomial:
        if choice := choice_of(result):
            return self._choice(result, *choice)
        op = result.op
        assert op is not None
        is_arithmetic = NoEffects in op.interfaces and all(map(is_number, op.operands))
        if not is_arithmetic or len(op.results) > 1:
            return self._unknown(result)
        operands = [self[operand] for operand in op.operands]
        describe = (
            binary_rule(op, operands[0], operands[1], self.atoms) if len(operands) == 2 else None
        )
        limits = _result_limits(op, operands)
        number, definition = self.atoms.new(result, limits, variation_of(operands))
        definition.is_loose = limits[1] - limits[0] >= 1 << 30
        if describe:
            describe(number, definition)
        return number

    def _choice(self, result: Value, condition: Value, first: Value, second: Value) -> Polynomial:
        cases = [
            Case(self[value], tuple(self.facts(condition, truth)))
            for value, truth in ((first, True), (second, False))
        ]
        values = [case.value for case in cases]
        slacks = [fact.slack for case in cases for fact in case.facts]
        varies = variation_of([*values, *slacks]) | (Varies.never if slacks else Varies.data)
        limits = min(value.low for value in values), max(value.high for value in values)
        number, definition = self.atoms.new(result, limits, varies)
        definition.cases = cases
        definition.is_loose = True
        return number


def _extends_with_zeros(op: Op) -> bool:
    if isinstance(op, cube.Cast):
        return op.source is i1 or bool(op.source.is_unsigned)
    return isinstance(op, arith.ExtUI)


def _result_limits(op: Op, operands: Sequence[Polynomial]) -> tuple[int, int]:
    ranges = [
        IntegerRange.between(number.low, number.high, operand.type.width)
        for number, operand in zip(operands, op.operands, strict=True)
    ]
    rule = BoundedResults.of(op)
    known = rule.result_ranges(*ranges) if rule else None
    return known.bounds(signed=True) if known else signed_limits(op.results[0].type.width)
