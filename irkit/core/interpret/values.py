"""Outcomes of evaluation that are not numbers."""

import enum
from typing import Final, NoReturn

from irkit.core.errors import IRError


class UndefinedBehavior(IRError):  # noqa: N818 (the term of art)
    """Raised by `evaluate` where the program has no meaning. Folding leaves such an op alone."""


class Abort(UndefinedBehavior):
    """The program ends itself, as a failed assertion does. Passes must keep that."""


class CannotEvaluate(IRError):  # noqa: N818 (reads as a statement where it is raised)
    """Raised by `evaluate` for an op that has a meaning, but not one that it can compute."""


_BINARY = "add sub mul truediv floordiv mod divmod pow lshift rshift and or xor".split()  # noqa: SIM905
_OTHERS = "bool index int float neg abs invert lt le gt ge getitem len iter".split()  # noqa: SIM905


def _refuse_operators(cls: type, error: type[IRError], message: str, *more: str) -> None:
    def refuse(*operands: object) -> NoReturn:
        raise error(message)

    for name in (*_BINARY, *("r" + name for name in _BINARY), *_OTHERS, *more):
        setattr(cls, f"__{name}__", refuse)


class Poison(enum.Enum):
    """The result of an overflowing `nsw` addition and the like, which may become any value.

    Ops without effects pass it on. For any other op, deciding something by it is undefined, so
    testing it or computing with it raises.
    """

    POISON = "poison"

    def __repr__(self) -> str:
        return "poison"


class Unknown:
    """Stands for an operand that is not constant. Using it raises `CannotEvaluate`."""


POISON: Final = Poison.POISON
UNKNOWN: Final = Unknown()

_refuse_operators(Poison, UndefinedBehavior, "a poison value decides what happens")
_refuse_operators(Unknown, CannotEvaluate, "the value is not known at compile time", "eq", "hash")
