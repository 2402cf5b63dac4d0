"""Which function of the compiler stands for which of the user's."""

from collections.abc import Callable
from typing import Any, TypeVar

Handler = Callable[..., Any]
HandlerT = TypeVar("HandlerT", bound=Handler)

# By identity, since what a kernel calls need not be hashable.
_handlers: dict[int, Handler] = {}


def compiles(function: Any) -> Callable[[HandlerT], HandlerT]:
    """Registers a handler, which takes the call's arguments as the compiler holds them."""

    def register(handler: HandlerT) -> HandlerT:
        _handlers[id(function)] = handler
        return handler

    return register


def find_intrinsic(function: Any) -> Handler | None:
    return _handlers.get(id(function))
