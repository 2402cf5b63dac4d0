"""Inlines the Python functions that a kernel calls."""

import inspect
from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import Any

from irkit.core import IRError
from irkit.core.location import locate_function
from irkit.dialects.meaning.flags import FastMath
from irkit.kernel.frontend.constants import adopt
from irkit.kernel.frontend.emission import emission
from irkit.kernel.frontend.flow import RESULT, Exit, Path, merge
from irkit.kernel.frontend.frame import Frame, lasting
from irkit.kernel.frontend.joins import Unusable, Variables
from irkit.kernel.frontend.statements import run_block

_MOST_NESTED_CALLS = 40
_NOTED_CALLS = 4
_SUSPENDS = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


def inline(function: FunctionType, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
    state = emission()
    name, call_site = function.__name__, state.location
    if state.call_depth == _MOST_NESTED_CALLS:
        raise IRError(
            f"this call of '{name}' is {_MOST_NESTED_CALLS} calls deep; "
            "recursion must end at compile time"
        )
    path = Path(state.block, _parameters(function, arguments, keywords))
    outer = state.call_depth, state.fastmath
    state.call_depth += 1
    try:
        require_plain(function)
        result = _run(Frame(function, call_site), path)
    except IRError as error:
        diagnostic = error.diagnostics[-1]
        if diagnostic.location != call_site and len(diagnostic.notes) < _NOTED_CALLS:
            error.note(f"'{name}' is called here", call_site)
        raise
    finally:
        state.call_depth, state.fastmath = outer
    if isinstance(result, Unusable):
        raise IRError(f"the result of '{name}' {result.reason}")
    return result


def require_plain(function: FunctionType) -> None:
    flags = function.__code__.co_flags
    if flags & (_SUSPENDS | inspect.CO_VARKEYWORDS):
        fault = "is a generator or is async" if flags & _SUSPENDS else "has a '**' parameter"
        message = f"'{function.__name__}' {fault}, so it cannot be compiled"
        raise IRError(message, locate_function(function))


def _run(frame: Frame, path: Path) -> Any:
    if frame.is_prelude:
        emission().fastmath = FastMath.none
    flow = run_block(frame.source.body, frame, path)
    for end in flow.leaving_by(Exit.onward):
        end.variables = {RESULT: None}
    flow.redirect(Exit.returned, Exit.onward)
    with frame.at(frame.source.node):
        return merge(flow).variables[RESULT]


def _parameters(
    function: FunctionType, arguments: Sequence[Any], keywords: Mapping[str, Any]
) -> Variables:
    signature = inspect.signature(function, follow_wrapped=False)
    try:
        given = signature.bind(*map(lasting, arguments), **keywords).arguments
    except TypeError as error:
        raise IRError(f"cannot call '{function.__name__}' like this: {error}") from None
    variables = {}
    for name, parameter in signature.parameters.items():
        default = () if parameter.default is parameter.empty else parameter.default
        variables[name] = lasting(given[name]) if name in given else adopt(default)
    return variables
