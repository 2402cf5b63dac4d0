"""Allocations, pointers and accesses, as alias analysis and the memory passes see them.

A pointer is any value through which memory is reached, so a memref is one. Offsets and sizes are
in whatever unit suits the pointer's type, such as elements for a memref and bytes for LLVM's.
"""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from irkit.core.ir.attribute import Type
from irkit.core.ir.operation import Op, OpInterface
from irkit.core.ir.value import Value


class Place(NamedTuple):
    """`size` units of memory that start `offset` units past `pointer`; None where not constant.

    Without an offset, `indices` holds all else that decides where the place is.
    """

    pointer: Value
    offset: int | None = 0
    size: int | None = 1
    indices: tuple[Value, ...] = ()


class StackAllocation(OpInterface):
    """Its one result points to fresh memory, which lasts until the function returns."""

    def has_static_size(self) -> bool:
        """Whether the size is known at compile time. Any operands are then constants."""
        return not self.operands

    def byte_size(self) -> int | None:
        """About how many bytes it takes, if that is known."""
        return None


class PromotableAllocation(StackAllocation):
    """A slot that `mem2reg` may replace by the values that are stored in it."""

    @abstractmethod
    def build_unwritten(self, type: Type) -> Value:
        """Build what a load of `type` gives before any store."""


class SplittableAllocation(PromotableAllocation):
    """An aggregate that `sroa` may replace by one slot for each part that is accessed."""

    @abstractmethod
    def stored_type(self) -> Type | None:
        """The type of the whole, if it is one value, as in a slot that `build_slot` built."""

    @abstractmethod
    def build_slot(self, type: Type) -> Value:
        """Build an allocation like this one for a single value of `type`."""

    @abstractmethod
    def build_load(self, slot: Value, type: Type) -> Value:
        """Build a load of the value in such a slot."""

    @abstractmethod
    def build_store(self, slot: Value, value: Value) -> Op:
        """Build a store to such a slot."""


class SlotMarker(OpInterface):
    """Only describes the slot that it is given, as a lifetime marker does, and may go with it."""


class PlainAccess(OpInterface):
    """Reads or writes one place, and does nothing else."""

    @abstractmethod
    def place(self) -> Place | None:
        """What is accessed, or None if this access is volatile or atomic."""


class PlainLoad(PlainAccess):
    """Its one result is the value in its place."""


class PlainStore(PlainAccess):
    """Overwrites its place with a value."""

    @abstractmethod
    def stored_value(self) -> Value:
        """The operand that is written."""

    def build_copy(self, load: Op, *, may_overlap: bool) -> Op | None:
        """Build one op that does what `load` and this store of its result do, if there is one."""
        return None


class DerivedPointer(OpInterface):
    """Its first result points into the same object as an operand: a view, a cast, an offset."""

    @abstractmethod
    def base_pointer(self) -> Value:
        """That operand."""

    def constant_offset(self) -> int | None:
        """How far the result is past the operand; None if that varies or their units differ."""
        return None


class GlobalAddress(OpInterface):
    """Its one result points to the start of a global object."""

    @abstractmethod
    def global_identity(self) -> Hashable | None:
        """Equal for one object and different for two, as a name is; None if that is not known."""


class Choice(OpInterface):
    """Its one result is one of some of its operands, unchanged."""

    @abstractmethod
    def alternatives(self) -> Sequence[Value]:
        """Those operands."""


class BorrowsPointers(OpInterface):
    """Neither stores nor returns the pointers that it is given, so they do not escape by it."""
