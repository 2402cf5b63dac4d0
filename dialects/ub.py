"""MLIR's ub dialect: poison values, and code that is never reached."""

from typing import Any, NoReturn, Self

from irkit.core import (
    POISON,
    Attribute,
    ConstantLike,
    Dialect,
    Result,
    Terminator,
    Type,
    UndefinedBehavior,
    given,
    prop,
)
from irkit.core.evaluation import poison_of

ub = Dialect("ub")


class PoisonAttr(Attribute, dialect=ub, name="poison"):
    """Says that the whole value is poison."""


class Poison(
    ConstantLike, dialect=ub, name="poison", syntax="{attrs}{? <{value}>} : {result.type}"
):
    """A value that may become any other, and that must not decide what the program does."""

    result: Result = given(alias="type")
    value: PoisonAttr = prop(default=PoisonAttr(), kw_only=True)

    @classmethod
    def materialize(cls, value: Any, type: Type) -> Self | None:
        lanes = value if isinstance(value, tuple) and value else (value,)
        return cls(type) if all(lane is POISON for lane in lanes) else None

    def evaluate(self) -> Any:
        return poison_of(self.result.type)


class Unreachable(Terminator, dialect=ub, name="unreachable", syntax=""):
    """Ends a block that the program never runs to its end."""

    def evaluate(self) -> NoReturn:
        raise UndefinedBehavior("the program reached code that is marked as unreachable")
