"""Erasing ops and blocks. What is erased raises when it is touched."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn

from irkit.core.errors import IRError
from irkit.core.ir.changes import THREAD, announce_change
from irkit.core.ir.operation import BlankOp, Op
from irkit.core.ir.uses import remove_uses
from irkit.core.ir.value import Value
from irkit.core.ir.walk import walk_pre_order

if TYPE_CHECKING:
    from irkit.core.ir.block import Block

_STILL_READABLE = frozenset({"erased", "location", "_origin", "_offset", "__class__"})


class ErasedOp(Op):
    """The class that an op takes when it is erased. It is also the use list of its results."""

    erased: ClassVar[bool] = True
    _is_root: ClassVar[bool] = True

    def __getattribute__(self, name: str) -> Any:
        if name in _STILL_READABLE:
            return object.__getattribute__(self, name)
        if name == "name":
            return object.__getattribute__(self, "_properties")[0]
        _refuse(self)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        _refuse(self)

    def __len__(self) -> NoReturn:
        _refuse(self)

    def __iter__(self) -> NoReturn:
        _refuse(self)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"<erased {self.name}>"


def _refuse(op: Op) -> NoReturn:
    raise IRError(f"'{op.name}' op was erased, and it or its result is used again", op.location)


class _ErasedUses:
    """The use list of an erased block, block argument or single result."""

    def _refuse(self, *arguments: object) -> NoReturn:
        raise IRError("a block, block argument or result was erased, and is used again")

    append = extend = remove = __len__ = __iter__ = _refuse


ERASED_USES: Any = _ErasedUses()


def erase_op(op: Op) -> None:
    """`erase_all` for one op. Rewriting spends much of its time here, so this avoids calls."""
    block = op._parent
    if block is None or block._symbols or op._regions or op._successors:
        return erase_all([op])
    for result in op._results:
        if result._users:
            return erase_all([op])
    state = THREAD.state
    state.revision += 1
    for listener in state.listeners:
        listener.erasing(op)
    name = op.name
    op.__class__ = BlankOp
    remove_uses(op._operands, op)
    block._unlink(op)
    return _destroy(op, name)


def erase_all(ops: Iterable[Op] = (), blocks: Iterable[Block] = ()) -> None:
    """Erase ops and blocks that may use each other, but that nothing else uses."""
    outer_blocks = list(blocks)
    roots = [*ops, *(op for block in outer_blocks for op in block)]
    doomed = dict.fromkeys(walk_pre_order(roots))
    inner_blocks = [block for op in doomed for region in op._regions for block in region]
    doomed_blocks = dict.fromkeys(outer_blocks + inner_blocks)
    _require_unused(doomed, doomed_blocks)

    for block in outer_blocks:
        announce_change(block.parent_op)
    state = THREAD.state
    state.revision += bool(doomed)
    for listener in state.listeners:
        for op in doomed:
            listener.erasing(op)
    for op in doomed:
        remove_uses(op._operands + op._successors, op)
        if op._parent is not None:
            op._parent._unlink(op)
    for block in doomed_blocks:
        if block._parent is not None:
            block._parent._unlink(block)
        block._users = ERASED_USES
        for argument in block._arguments:
            argument._users = ERASED_USES
            argument._block = None
    for op in doomed:
        for region in op._regions:
            region._parent = None
        name = op.name
        op.__class__ = BlankOp
        _destroy(op, name)


def _require_unused(ops: dict[Op, None], blocks: dict[Block, None]) -> None:
    values = [result for op in ops for result in op._results]
    values += [argument for block in blocks for argument in block._arguments]
    for value in values:
        for user in value._users:
            if user not in ops:
                raise _still_used(value, user)
    for block in blocks:
        for user in block._users:
            if user not in ops:
                raise user.error("still branches to a block that is being erased")


def without_values(
    values: tuple[Value, ...], unwanted: Iterable[Value], holder: Op | None
) -> tuple[Value, ...]:
    """Erase some unused results or arguments, and renumber those that are left."""
    doomed = dict.fromkeys(unwanted)
    for value in doomed:
        if values[value._index : value._index + 1] != (value,):
            raise IRError(f"{value.describe()} belongs to another op or block", value.location)
        if value._users:
            raise _still_used(value, value.users[0])
    if not doomed:
        return values
    announce_change(holder)
    kept = tuple(value for value in values if value not in doomed)
    for index, value in enumerate(kept):
        value._index = index
    for value in doomed:
        value._users = ERASED_USES
        value._op = value._block = None
    return kept


def _still_used(value: Value, user: Op) -> IRError:
    owner = f"'{value._op.name}' op" if value._op else "a block argument"
    error = IRError(f"cannot erase {owner}: {value.describe()} is still used", value.location)
    return error.note(f"used by '{user.name}' here", user.location)


def _destroy(op: Op, name: str) -> None:
    for result in op._results:
        result._users = op  # type: ignore[assignment]
    # Without these references, reference counting frees the op at once.
    op._operands = op._results = op._regions = op._successors = ()
    op._properties = (name,)
    op.__class__ = ErasedOp
