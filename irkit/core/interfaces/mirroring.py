"""Ops that compute the same with their operands exchanged and a property changed to match."""

from abc import abstractmethod
from collections.abc import Mapping

from irkit.core.ir.operation import OpInterface


class Mirrored(OpInterface):
    """An op of two operands with a mirror image in its own class, as `a > b` has in `b < a`."""

    @abstractmethod
    def mirrored_properties(self) -> Mapping[str, object]:
        """The fields that differ in the mirror image, with the values that they have there."""
