"""Building arithmetic in whichever dialect suits an op."""

from collections.abc import Sequence
from typing import TypeVar

from irkit.core import Op, Type, Value, build_constant, dialects, materialize
from irkit.dialects.meaning import Select

OpT = TypeVar("OpT", bound=Op)


def class_for(meaning: type[OpT], near: Op) -> type[OpT] | None:
    """An op class with that meaning, from the dialect of `near` or one that it folds to."""
    for dialect in (near.dialect, *map(dialects.get, near.dialect.constants)):
        for cls in dialect.ops.values() if dialect else ():
            if issubclass(cls, meaning):
                return cls
    return None


def can_select(near: Op, when_true: Sequence[Value], when_false: Sequence[Value]) -> bool:
    types = [one.type for one, other in zip(when_true, when_false, strict=True) if one is not other]
    if not types:
        return True
    select = class_for(Select, near)
    if select is None:
        return False
    return not any(map(select.declaration.fields["true_value"].type_problem, types))


def build_selects(
    near: Op, condition: Value, when_true: Sequence[Value], when_false: Sequence[Value]
) -> list[Value]:
    """One value for each pair, for which `can_select` holds."""
    select = class_for(Select, near)
    chosen = []
    for one, other in zip(when_true, when_false, strict=True):
        if one is not other:
            assert select is not None
            one = select(condition, one, other).result
        chosen.append(one)
    return chosen


def has_constants(near: Op, type: Type) -> bool:
    return materialize(0, type, near) is not None


def replace_by_constant(value: Value, known: int, users: Sequence[Op], near: Op) -> None:
    if users and has_constants(near, value.type):
        constant = build_constant(known, value.type, near)
        for user in users:
            user.operands = [constant if each is value else each for each in user.operands]
