"""What ops tell the analysis of integer ranges.

A range holds every value but poison, and for a vector every lane. None stands for the range of a
value that is not an integer, and may be returned for any value about which nothing is known.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from irkit.core.analysis.integer_range import IntegerRange
from irkit.core.ir.operation import OpInterface
from irkit.core.ir.value import Value


class BoundedResults(OpInterface):
    """Bounds its results, given bounds on its operands."""

    if TYPE_CHECKING:
        result_ranges: Any
    else:

        @abstractmethod
        def result_ranges(self, *operands):
            """Like `evaluate`, on ranges: that of the result, or a tuple for several."""


class BoundedCounters(OpInterface):
    """Bounds the arguments of its regions that no edge passes a value to, as a loop's counter."""

    @abstractmethod
    def counter_range(self, counter: Value, operands: Sequence[Any]) -> IntegerRange | None:
        """The range of `counter`, given the range of each of the op's operands."""
