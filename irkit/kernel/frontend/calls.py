"""Calls: of a type, of a function that the compiler knows, or of a helper."""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from types import FunctionType
from typing import Any

from irkit.core import IRError
from irkit.kernel.dependencies import is_library
from irkit.kernel.frontend import prelude
from irkit.kernel.frontend.emission import emission
from irkit.kernel.frontend.intrinsics import find_intrinsic
from irkit.kernel.frontend.kinds import Kind
from irkit.kernel.frontend.numbers.conversions import cast
from irkit.kernel.frontend.operators import elementwise
from irkit.kernel.frontend.values import Method, describe
from irkit.kernel.language.types import ScalarType


def call(function: Any, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
    if handler := _handler(function):
        try:
            _signature(handler).bind(*arguments, **keywords)
        except TypeError as error:
            raise IRError(f"cannot call {describe(function)} like this: {error}") from None
        return handler(*arguments, **keywords)
    is_python = isinstance(function, FunctionType)
    if is_python and (function.__module__ == prelude.__name__ or not is_library(function)):
        return emission().inline(function, arguments, keywords)
    hint = "; use the math module" if type(function).__name__ == "ufunc" else ""
    raise IRError(f"a kernel cannot call {describe(function)}{hint}")


def _handler(function: Any) -> Callable[..., Any] | None:
    if isinstance(function, Method):
        return function.call
    if isinstance(function, ScalarType):
        return _caster(function)
    return find_intrinsic(function)


@functools.cache
def _caster(type: ScalarType[Any]) -> Callable[..., Any]:
    return lambda value, /: elementwise(functools.partial(cast, kind=Kind(type)), value)


_signature = functools.lru_cache(maxsize=256)(inspect.signature)
