"""Outcomes of evaluation that are not numbers."""

import enum
from typing import Final, NoReturn

from irkit.core.errors import IRError


class UndefinedBehavior(IRError):  # noqa: N818 (the term of art)
    """Raised by `evaluate` where the program has no meaning. Folding leaves such an op alone."""


class CannotEvaluate(IRError):  # noqa: N818 (reads as a statement where it is raised)
    """Raised by `evaluate` for an op that has a meaning, but not one that it can compute."""


class Poison(enum.Enum):
    """The result of an overflowing `nsw` addition and the like, which may become any value.

    Ops without effects pass it on. For any other op, deciding something by it is undefined, so
    testing it or computing with it raises.
    """

    POISON = "poison"

    def _refuse(self, *others: object) -> NoReturn:
        raise UndefinedBehavior("a poison value decides what happens")

    __bool__ = __index__ = __int__ = __float__ = __neg__ = _refuse
    __lt__ = __le__ = __gt__ = __ge__ = __and__ = __rand__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _refuse

    def __repr__(self) -> str:
        return "poison"


POISON: Final = Poison.POISON


class Unknown:
    """Stands for an operand that is not constant. Using it raises `CannotEvaluate`."""

    def _refuse(self, *others: object) -> NoReturn:
        raise CannotEvaluate("the value is not known at compile time")

    __bool__ = __index__ = __int__ = __float__ = __neg__ = __iter__ = __eq__ = __hash__ = _refuse
    __lt__ = __le__ = __gt__ = __ge__ = __and__ = __rand__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _refuse


UNKNOWN: Final = Unknown()
