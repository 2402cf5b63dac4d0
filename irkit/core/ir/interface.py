"""Interfaces, the one way to extend ops, types and attributes.

A class implements an interface by inheriting it, or has it attached from anywhere. Attached
methods never become methods of the class, so two interfaces may use the same method name.
"""

from __future__ import annotations

import functools
import inspect
import types
import typing
from collections.abc import Callable
from typing import Any, ClassVar, Self, TypeVar

from irkit.core.errors import DeclarationError, suggestion
from irkit.core.location import locate_function

F = TypeVar("F", bound=Callable[..., Any])


class View:
    """An object, seen through an interface that was attached to its class."""

    __slots__ = ("subject",)

    def __init__(self, subject: object) -> None:
        self.subject = subject

    def __getattr__(self, name: str) -> Any:
        return getattr(self.subject, name)


class Extensible:
    """The base of ops, types and attributes. `Pure in op.interfaces` tests for an interface."""

    __slots__ = ()

    interfaces: ClassVar[dict[type, type[View] | None]] = {}
    _attached: ClassVar[dict[type, type[View]]] = {}
    _abstract: ClassVar[tuple[str, ...]] = ()
    _checks: ClassVar[tuple[Callable[[Any], None], ...]] = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._attached = {}
        cls._abstract = tuple([name for name, member in vars(cls).items() if _is_abstract(member)])
        _collect_interfaces(cls)

    def check(self) -> None:
        """Raise `IRError` if this breaks a rule that its declaration cannot state.

        The `check` of every base class and interface runs, so none calls `super()`.
        """


class Interface:
    """The base of `OpInterface`, `TypeInterface` and `AttributeInterface`."""

    __slots__ = ()

    @classmethod
    def of(cls, subject: Extensible) -> Self | None:
        """`subject` as this interface, or None if it does not implement it."""
        interfaces = subject.interfaces
        if cls not in interfaces:
            return None
        view = interfaces[cls]
        return subject if view is None else view(subject)  # type: ignore[return-value]


def _collect_interfaces(cls: type[Extensible]) -> None:
    bases = [base for base in reversed(cls.__mro__) if issubclass(base, Extensible)]
    found: dict[type, type[View] | None] = {
        base: None for base in bases if issubclass(base, Interface)
    }
    for base in bases:
        for interface, view in base._attached.items():
            inherits_its_own = issubclass(cls, interface) and not issubclass(base, interface)
            if not inherits_its_own:
                found[interface] = view
    # A class's own check comes first, so that those of its interfaces can count on it.
    checks = [vars(base)["check"] for base in bases[:0:-1] if "check" in vars(base)]
    for interface, attached in found.items():
        if attached is not None and "check" in vars(interface):
            checks.append(_checking_through(attached, vars(interface)["check"]))
    cls.interfaces = found
    cls._checks = tuple(checks)


def _checking_through(view: type[View], check: Callable[[Any], None]) -> Callable[[Any], None]:
    return lambda subject: check(view(subject))


def _calling_with_subject(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function` as a method. It may leave out the last parameters if it does not need them."""
    code = function.__code__ if isinstance(function, types.FunctionType) else None
    count = (
        None if code is None or code.co_flags & inspect.CO_VARARGS else max(code.co_argcount - 1, 0)
    )

    @functools.wraps(function)
    def method(view: View, *arguments: Any, **keywords: Any) -> Any:
        return function(view.subject, *arguments[:count], **keywords)

    return method


def abstract_methods(cls: type) -> list[str]:
    """The methods of interfaces that `cls` has yet to define."""
    declared = {name for base in cls.__mro__ for name in vars(base).get("_abstract", ())}
    return sorted(name for name in declared if _is_abstract(getattr(cls, name)))


def _is_abstract(member: object) -> bool:
    return getattr(member, "__isabstractmethod__", False)


def unless(is_implied: Callable[[Any], bool]) -> Callable[[F], F]:
    """Spare a `check` for the classes whose declaration already implies it."""

    def decorate(check: F) -> F:
        check.is_implied = is_implied  # type: ignore[attr-defined]
        return check

    return decorate


def needed_checks(cls: type[Extensible]) -> list[Callable[[Any], None]]:
    return [
        check
        for check in cls._checks
        if not (hasattr(check, "is_implied") and check.is_implied(cls))
    ]


def attach(interface: Any, cls: type[Extensible], **methods: Callable[..., Any]) -> None:
    """Make `cls` and its subclasses implement `interface`, with `methods` as plain functions."""
    # The class that the interface's own root derives from: `Op`, `Type` or `Attribute`.
    kind = next(
        base
        for base in interface.__mro__
        if not issubclass(base, Interface) and "_is_root" in vars(base)
    )
    if not issubclass(cls, kind):
        raise DeclarationError(
            f"{interface.__name__} is for subclasses of {kind.__name__}, unlike {cls.__name__}"
        )
    added = [
        base
        for base in reversed(interface.__mro__)
        if base in interface.interfaces and (base is interface or base not in cls.interfaces)
    ]
    members: dict[str, Any] = {
        name: member
        for base in added
        for name, member in vars(base).items()
        if isinstance(member, types.FunctionType | property) and not name.startswith("__")
    }
    for name in methods:
        if not hasattr(interface, name):
            raise DeclarationError(
                f"{interface.__name__} has no method '{name}'{suggestion(name, members)}"
            )
    for name in abstract_methods(interface):
        if name in members and name not in methods:
            raise DeclarationError(
                f"attaching {interface.__name__} to {cls.__name__} needs `{name}=<function>`"
            )
    members.update({name: _calling_with_subject(function) for name, function in methods.items()})
    view = type(f"{cls.__name__}As{interface.__name__}", (View,), {**members, "__slots__": ()})
    cls._attached.update(dict.fromkeys(added, view))
    pending = [cls]
    while pending:
        subclass = pending.pop()
        _collect_interfaces(subclass)
        pending.extend(type.__subclasses__(subclass))


def implements(interface: type) -> Callable[[F], F]:
    """Attach an interface with one abstract method to the class of the first parameter."""
    names = abstract_methods(interface)
    if len(names) != 1:
        raise DeclarationError(
            f"{interface.__name__} does not have exactly one abstract method; use `attach`"
        )

    def decorate(function: F) -> F:
        for cls in subject_classes(function):
            attach(interface, cls, **{names[0]: function})
        return function

    return decorate


def subject_classes(function: Callable[..., Any]) -> tuple[Any, ...]:
    """The class, or each class of the union, that annotates the first parameter."""
    parameters = list(inspect.signature(function).parameters.values())
    annotation = parameters[0].annotation if parameters else None
    if isinstance(annotation, str):
        annotation = eval(annotation, inspect.unwrap(function).__globals__)
    classes = typing.get_args(annotation) or (annotation,)
    if not all(isinstance(cls, type) and issubclass(cls, Extensible) for cls in classes):
        raise DeclarationError(
            f"annotate the first parameter of '{function.__name__}' with the class that it is "
            "for, as in `def fold(op: Add)`",
            locate_function(function),
        )
    return classes
