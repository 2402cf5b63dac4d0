"""Reading a class statement: its annotations, and its place for error messages."""

import contextlib
import inspect
import sys
import types
import typing
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, ClassVar

from irkit.core.define.specifiers import REQUIRED
from irkit.core.errors import DeclarationError, IRError
from irkit.core.location import locate_instruction


def _class_statement() -> types.FrameType:
    frame = sys._getframe(1)
    machinery = ("irkit.core.ir.", "irkit.core.define.", "contextlib", "typing", "types")
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(machinery):
        frame = frame.f_back
    return frame


@contextlib.contextmanager
def declaring(cls: type) -> Iterator[None]:
    """Gives errors the name and the line of the class that is being made."""
    try:
        yield
    except IRError as error:
        frame = _class_statement()
        message = f"in class {cls.__name__}: {error.diagnostics[0].message}"
        raise DeclarationError(message, locate_instruction(frame.f_code, frame.f_lasti)) from None


def own_annotations(cls: type) -> dict[str, Any]:
    """The annotations of the class's own fields, evaluated where the class statement stands."""
    found = {}
    for name, annotation in inspect.get_annotations(cls).items():
        while isinstance(annotation, str):
            if annotation.startswith(("ClassVar", "typing.ClassVar")):
                break
            annotation = evaluate(annotation, cls)
        else:
            if ClassVar not in (annotation, typing.get_origin(annotation)):
                found[name] = annotation
    return found


def evaluate(annotation: str, cls: type) -> Any:
    frame = _class_statement()
    scope = {} if frame.f_locals is frame.f_globals else dict(frame.f_locals)
    try:
        return eval(annotation, frame.f_globals, {**scope, cls.__name__: cls})
    except NameError as error:
        raise DeclarationError(
            f"the annotation `{annotation}` needs '{error.name}'; define or import it first"
        ) from None


def split_annotated(annotation: Any) -> tuple[Any, tuple[Any, ...]]:
    if typing.get_origin(annotation) is Annotated:
        return annotation.__origin__, annotation.__metadata__
    return annotation, ()


def union_members(annotation: Any) -> tuple[Any, ...]:
    if typing.get_origin(annotation) in (types.UnionType, typing.Union):
        return typing.get_args(annotation)
    return (annotation,)


def require_defaults_last(parameters: Iterable[tuple[str, Any, bool]]) -> None:
    """Check the order of (name, default, is keyword-only) triples."""
    optional = None
    for name, default, keyword_only in parameters:
        if keyword_only:
            continue
        if default is not REQUIRED:
            optional = name
        elif optional:
            raise DeclarationError(
                f"'{name}' has no default but follows '{optional}', which has one; "
                f"reorder them, or give '{optional}' `kw_only=True`"
            )
