"""Changing what a function takes and returns."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from typing import TypeVar

from irkit.core.builtin.attributes import DictAttr
from irkit.core.ir.operation import OpInterface

T = TypeVar("T")


class EditableSignature(OpInterface):
    """A function or a call that can lose parameters and results."""

    def can_edit_signature(self) -> bool:
        return True

    @abstractmethod
    def drop_from_signature(self, parameters: Collection[int], results: Collection[int]) -> None:
        """Drop those positions from the op's type and attributes, and a call's from its operands.

        The pass erases the entry block's arguments, the returned values and the call's results.
        """


def without(members: Sequence[T], positions: Collection[int]) -> tuple[T, ...]:
    return tuple([member for position, member in enumerate(members) if position not in positions])


def attributes_without(
    dictionaries: Sequence[DictAttr] | None, positions: Collection[int]
) -> tuple[DictAttr, ...] | None:
    """For `arg_attrs` and `res_attrs`, which are left out when they say nothing."""
    kept = without(dictionaries or (), positions)
    return kept if any(dictionary.entries for dictionary in kept) else None
