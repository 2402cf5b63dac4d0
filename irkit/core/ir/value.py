"""SSA values: the results of ops and the arguments of blocks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Generic, final

from irkit.core.errors import IRError
from irkit.core.ir.attribute import Type
from irkit.core.ir.changes import THREAD, announce_change
from irkit.core.ir.uses import UserCounts, remove_uses
from irkit.core.location import UNKNOWN_LOCATION, Location

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    from irkit.core.ir.block import Block
    from irkit.core.ir.operation import Op

    T_co = TypeVar("T_co", bound=Type, covariant=True, default=Any)
else:
    from typing import TypeVar

    T_co = TypeVar("T_co", covariant=True)


def read_directly(cls: type, *names: str) -> None:
    """Swap the getter of each property for a C-level read of its slot, which is twice as fast."""
    for name in names:
        written = vars(cls)[name]
        setattr(cls, name, property(attrgetter("_" + name), written.fset, doc=written.__doc__))


@final
class Value(Generic[T_co]):
    """A result or a block argument. `case Value(Add(x, y))` matches the op that defines it."""

    __slots__ = ("_block", "_index", "_name", "_op", "_type", "_users")
    __match_args__ = ("op",)

    def __init__(self, type: T_co, op: Op | None, block: Block | None, index: int) -> None:
        self._type = type
        self._op = op
        self._block = block
        self._index = index
        self._name: str | None = None
        self._users: list[Op] | UserCounts = []

    @property
    def type(self) -> T_co:
        return self._type

    def set_type(self, type: Type) -> None:
        """Retype the value in place. Its users must accept the new type."""
        require_type(type)
        announce_change(self._block.parent_op if self._block else self._op)
        for user in self.users:
            announce_change(user)
        self._type = type  # type: ignore[assignment]

    @property
    def op(self) -> Op | None:
        """The op that defines the value; None for a block argument."""
        return self._op

    @property
    def block(self) -> Block | None:
        """The block that has the value as an argument, or holds the op that defines it."""
        return self._block if self._op is None else self._op._parent

    @property
    def index(self) -> int:
        """The position among the op's results or the block's arguments."""
        return self._index

    @property
    def name(self) -> str | None:
        """The name to print, without its `%`. The printer makes equal names distinct."""
        return self._name

    @name.setter
    def name(self, name: str | None) -> None:
        self._name = printable_name(name)

    @property
    def location(self) -> Location:
        if self._op is not None:
            return self._op.location
        return self._block.argument_location(self) if self._block else UNKNOWN_LOCATION

    @property
    def users(self) -> list[Op]:
        """The ops that use the value, each once. A copy, so it is safe to change them."""
        return list(dict.fromkeys(self._users))

    @property
    def uses(self) -> list[tuple[Op, int]]:
        """Each use, as the op and the index of its operand."""
        return [
            (user, index)
            for user in self.users
            for index, operand in enumerate(user._operands)
            if operand is self
        ]

    @property
    def use_count(self) -> int:
        return len(self._users)

    def replace_uses(self, new: Value, where: Callable[[Op], bool] | None = None) -> None:
        """Make every user, or those that `where` accepts, use `new` instead."""
        if new is self:
            return
        len(new._users)  # Raises if `new` is erased, before anything has changed.
        moved = self._users
        if where is not None:
            accepted = set(filter(where, self.users))
            moved = [user for user in moved if user in accepted]
        if not moved:
            return
        state = THREAD.state
        state.revision += 1
        for user in moved if len(moved) == 1 else dict.fromkeys(moved):
            for listener in state.listeners:
                listener.modifying(user)
            operands = user._operands
            if len(operands) == 2:
                first, second = operands
                user._operands = (
                    new if first is self else first,
                    new if second is self else second,
                )
            else:
                user._operands = _replaced(operands, self, new)
        new._users.extend(moved)
        if where is None:
            self._users = []
        else:
            for user in moved:
                remove_uses((self,), user)

    def describe(self) -> str:
        """Words for the value in a message."""
        if self._name is not None:
            return f"%{self._name}"
        if self._op is None:
            return f"block argument #{self._index}"
        return f"result #{self._index} of '{self._op.name}'"

    def __repr__(self) -> str:
        return f"<Value {self.describe()} : {self._type}>"


read_directly(Value, "type", "op", "index", "name")


def types_of(values: Iterable[Value]) -> tuple[Type, ...]:
    return tuple([value._type for value in values])


def require_type(candidate: object) -> None:
    if not isinstance(candidate, Type):
        raise IRError(f"a value needs a type, but got {candidate!r}")


def _replaced(values: tuple[Value, ...], old: Value, new: Value) -> tuple[Value, ...]:
    return tuple([new if value is old else value for value in values])


def printable_name(name: str | None) -> str | None:
    """`name` as an MLIR identifier. Plain numbers are left to the printer."""
    if not name or name.isdecimal():
        return None
    return re.sub(r"[^A-Za-z0-9_$.-]|^(?=[0-9])", "_", name)


def as_value(source: Any) -> Value:
    """A value, or the only result of an op."""
    if type(source) is Value:
        return source
    try:
        (result,) = source._results
    except AttributeError:
        raise IRError(f"expected a value or an op with one result, but got {source!r}") from None
    except ValueError:
        count = len(source._results)
        raise IRError(f"{source!r} has {count} results, so it cannot stand for one value") from None
    return result  # type: ignore[no-any-return]
