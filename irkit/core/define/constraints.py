"""Constraints on the types of operands and results."""

from collections.abc import Callable
from typing import Any

from irkit.core.define.introspection import split_annotated, union_members
from irkit.core.errors import DeclarationError
from irkit.core.ir.attribute import Type

_REMEMBERED = 256


class TypeConstraint:
    """A rule for a type, used as `Operand[Annotated[Type, constraint]]`.

    `description` completes "must be ...".
    """

    def __init__(
        self, description: str, predicate: Callable[[Any], bool], exact: Type | None = None
    ) -> None:
        self.description = description
        self.exact = exact
        self.accepted: set[Type] = set()
        self._predicate = predicate

    def accepts(self, candidate: Type) -> bool:
        if candidate in self.accepted:
            return True
        if not self._predicate(candidate):
            return False
        if len(self.accepted) >= _REMEMBERED:
            self.accepted.clear()
        self.accepted.add(candidate)
        return True


def constraint_for(annotation: Any) -> TypeConstraint | None:
    """What the `T` of `Operand[T]` asks for; None if any type will do."""
    if annotation in (Any, Type):
        return None
    members = union_members(annotation)
    if len(members) > 1:
        choices = [constraint_for(member) for member in members]
        return _any_of([c for c in choices if c]) if all(choices) else None
    cls, extras = split_annotated(annotation)
    if extras:
        return _refine(constraint_for(cls), extras[-1])
    if isinstance(cls, Type):
        raise DeclarationError(
            f"`{cls}` is a type, not a class; write `Annotated[{type(cls).__name__}, <that type>]`"
        )
    if not (isinstance(cls, type) and issubclass(cls, Type)):
        raise DeclarationError(f"{cls!r} cannot constrain a type; use a subclass of `Type`")
    return TypeConstraint(
        f"of class {cls.__name__}", lambda found: isinstance(found, cls) or cls in found.interfaces
    )


def _any_of(choices: list[TypeConstraint]) -> TypeConstraint:
    return TypeConstraint(
        " or ".join(choice.description for choice in choices),
        lambda found: any(choice.accepts(found) for choice in choices),
    )


def _refine(base: TypeConstraint | None, extra: object) -> TypeConstraint:
    if isinstance(extra, Type):
        return TypeConstraint(str(extra), lambda found: found is extra, exact=extra)
    if not isinstance(extra, TypeConstraint):
        raise DeclarationError(f"`Annotated` takes a type or a `TypeConstraint`, not {extra!r}")
    if base is None:
        return extra
    return TypeConstraint(
        extra.description, lambda found: base.accepts(found) and extra.accepts(found), extra.exact
    )
