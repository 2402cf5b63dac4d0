"""The range of each integer value."""

import functools
from collections.abc import Sequence
from typing import Any

from irkit.core.analysis.dataflow import Dataflow
from irkit.core.analysis.integer_range import IntegerRange
from irkit.core.builtin import IndexType, IntegralType, scalar_type
from irkit.core.interfaces.evaluation import ConstantLike, HandlesPoison
from irkit.core.interfaces.ranges import BoundedCounters, BoundedResults
from irkit.core.interpret.evaluate import constant_value
from irkit.core.ir.operation import Op
from irkit.core.ir.value import Value
from irkit.core.rewrite.folding import Folder, is_foldable
from irkit.core.target import index_width_of

# A growing bound stops at these on its way out, so that one that is masked or clamped settles.
_STOPS = (0, 1 << 8, 1 << 16, 1 << 31)


class IntegerRanges(Dataflow[IntegerRange | None]):
    """`ranges[value]` holds `value` unless that is poison; it is None if `value` is no integer."""

    def __init__(self, root: Op) -> None:
        self._folder = Folder(root)
        self._has_narrow_index = index_width_of(root) < 64
        super().__init__(root)

    def unknown(self, value: Value) -> IntegerRange | None:
        scalar = scalar_type(value.type)
        return IntegerRange.full(scalar.bit_width) if isinstance(scalar, IntegralType) else None

    def join(self, first: IntegerRange | None, second: IntegerRange | None) -> IntegerRange | None:
        return first and second and first.union(second)

    def widen(self, old: IntegerRange | None, new: IntegerRange | None) -> IntegerRange | None:
        assert old is not None and new is not None
        full = IntegerRange.full(new.width)
        signed, unsigned = (
            _widened(*(each.bounds(signed=reading) for each in (old, new, full)))
            for reading in (True, False)
        )
        return IntegerRange(new.width, *signed, *unsigned)

    def constant(self, value: Value) -> Any:
        if not isinstance(value.type, IntegralType):
            return constant_value(value)
        known = self.facts.get(value)
        only = known.constant if known else None
        return None if only is None else value.type.normalize(only)

    def entry(
        self, argument: Value, op: Op, operands: Sequence[IntegerRange | None]
    ) -> IntegerRange | None:
        rule = BoundedCounters.of(op)
        return self._fitted(argument, rule.counter_range(argument, operands) if rule else None)

    def transfer(
        self, op: Op, operands: Sequence[IntegerRange | None]
    ) -> Sequence[IntegerRange | None] | None:
        ranges = self._folded(op)
        if ranges is None:
            rule = BoundedResults.of(op)
            if rule is None or not any(map(self.unknown, op.results)):
                return None
            given = rule.result_ranges(*operands)
            ranges = [given] if len(op.results) == 1 else given
        return ranges and list(map(self._fitted, op.results, ranges))

    def _folded(self, op: Op) -> list[IntegerRange | None] | None:
        # An operand with one value in its range may yet be poison.
        can_fold = is_foldable(type(op)) and HandlesPoison not in op.interfaces
        if not (can_fold or ConstantLike in op.interfaces):
            return None
        constants = list(map(self.constant, op.operands))
        if any(constant is None for constant in constants):
            return None
        results = self._folder.evaluate(op, constants)
        return None if results is None else list(map(_range_of_constant, op.results, results))

    def _fitted(self, value: Value, known: IntegerRange | None) -> IntegerRange | None:
        """Rules compute an index in 64 bits, which agrees with 32 only for small results."""
        is_narrow = self._has_narrow_index and isinstance(scalar_type(value.type), IndexType)
        if known is None or (is_narrow and known.unsigned_max >= 1 << 31):
            return self.unknown(value)
        return known


def _range_of_constant(value: Value, constant: Any) -> IntegerRange | None:
    scalar = scalar_type(value.type)
    lanes = constant if isinstance(constant, tuple) else (constant,)
    numbers = {lane for lane in lanes if isinstance(lane, int)}
    if not numbers or not isinstance(scalar, IntegralType):
        return None
    exact = [IntegerRange.between(number, number, scalar.bit_width) for number in numbers]
    return functools.reduce(IntegerRange.union, exact)


def _widened(
    old: tuple[int, int], new: tuple[int, int], limits: tuple[int, int]
) -> tuple[int, int]:
    low, high = new
    if low < old[0]:
        low = max([limits[0], *(-stop for stop in _STOPS if -stop <= low)])
    if high > old[1]:
        high = min([limits[1], *(stop - 1 for stop in _STOPS if stop > high)])
    return low, high
