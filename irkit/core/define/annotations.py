"""The annotations that declare operands, results and successors.

Their methods are for type checkers. At run time each field becomes a property of the op's class.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeAlias

from irkit.core.ir.attribute import Type
from irkit.core.ir.block import Block
from irkit.core.ir.value import Value

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    T = TypeVar("T", bound=Type, default=Any)
    T_co = TypeVar("T_co", bound=Type, covariant=True, default=Any)
else:
    from typing import TypeVar

    T = TypeVar("T")
    T_co = TypeVar("T_co", covariant=True)


class Result(Generic[T]):
    """One result. The constructor takes its type, and the field reads as its value."""

    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object = None) -> Value[T]: ...
        def __set__(self, op: object, type: T) -> None: ...


class OptionalResult(Generic[T]):
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object = None) -> Value[T] | None: ...
        def __set__(self, op: object, type: T | None) -> None: ...


class Results(Generic[T]):
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object = None) -> tuple[Value[T], ...]: ...
        def __set__(self, op: object, types: Sequence[T]) -> None: ...


# An op with one `result`. mypy matches it by what the field reads as, and pyright by the field.
class _ReadsAsResult(Protocol[T_co]):
    @property
    def result(self) -> Value[T_co]: ...


class _ResultField(Protocol[T_co]):
    def __get__(self, op: object, owner: object = None) -> Value[T_co]: ...


class _DeclaresResult(Protocol[T_co]):
    @property
    def result(self) -> _ResultField[T_co]: ...


ValueLike: TypeAlias = Value[T] | _ReadsAsResult[T] | _DeclaresResult[T]


class Operand(Generic[T]):
    """One operand. It takes a value, or an op with one result."""

    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object = None) -> Value[T]: ...
        def __set__(self, op: object, value: ValueLike[T]) -> None: ...


class OptionalOperand(Generic[T]):
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object = None) -> Value[T] | None: ...
        def __set__(self, op: object, value: ValueLike[T] | None) -> None: ...


class Operands(Generic[T]):
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object = None) -> tuple[Value[T], ...]: ...
        def __set__(self, op: object, values: Sequence[ValueLike[T]]) -> None: ...


Successor: TypeAlias = Block
