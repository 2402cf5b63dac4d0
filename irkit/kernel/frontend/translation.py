"""A whole kernel: its parameters, its body, and tidying up."""

import inspect
from collections.abc import Sequence
from types import FunctionType

from irkit.core import Builder, IRError, Module, Pure, Type
from irkit.core.location import locate_function
from irkit.dialects import cube
from irkit.kernel.frontend.constants import adopt
from irkit.kernel.frontend.emission import Emission
from irkit.kernel.frontend.flow import Exit, Path, close
from irkit.kernel.frontend.frame import Frame
from irkit.kernel.frontend.helpers import inline, require_plain
from irkit.kernel.frontend.joins import Variables
from irkit.kernel.frontend.kinds import Kind
from irkit.kernel.frontend.numbers.conversions import from_stored
from irkit.kernel.frontend.statements import run_block
from irkit.kernel.frontend.values import Array
from irkit.kernel.language.types import SCALAR_TYPES
from irkit.kernel.signature import (
    ArrayParameter,
    ConstParameter,
    Options,
    Parameter,
    ScalarParameter,
    parameter_names,
)


def translate(
    function: FunctionType,
    parameters: Sequence[Parameter],
    cube_dim: Sequence[int],
    options: Options = Options(),
) -> Module:
    """A verified module that holds one `cube.kernel`, unoptimized. `cube_dim` has three sizes.

    There is one of `parameters` for each of the function's; the constant ones are compiled in.
    """
    require_plain(function)
    if function.__code__.co_flags & inspect.CO_VARARGS:
        raise IRError("a kernel cannot have a '*' parameter", locate_function(function))
    frame = Frame(function)
    types = [_type_of(each) for each in parameters if not isinstance(each, ConstParameter)]
    module = Module.build()
    module.location = location = frame.locate(frame.source.node)
    with Builder.at_end(module.block, location):
        kernel = cube.Kernel.build(function.__name__.strip("<>"), types, cube_dim)
    try:
        with Emission(kernel, options, inline).active(), frame.at(frame.source.node):
            _build_body(kernel, frame, _variables(kernel, function, parameters))
    except RecursionError:
        raise IRError("the kernel's calls or expressions nest too deeply", location) from None
    _erase_unused(kernel)
    module.verify()
    return module


def _type_of(parameter: ArrayParameter | ScalarParameter) -> Type:
    stored = Kind(SCALAR_TYPES[parameter.dtype]).stored
    if isinstance(parameter, ScalarParameter):
        return stored
    return cube.BufferType((None,) * parameter.rank, stored, parameter.contiguous)


def _variables(
    kernel: cube.Kernel, function: FunctionType, parameters: Sequence[Parameter]
) -> Variables:
    variables = {}
    arguments = iter(kernel.arguments)
    for name, parameter in zip(parameter_names(function), parameters, strict=True):
        if isinstance(parameter, ConstParameter):
            variables[name] = adopt(parameter.value)
            continue
        argument = next(arguments)
        argument.name = name
        if isinstance(parameter, ArrayParameter):
            variables[name] = Array(argument)
        else:
            kind = Kind(SCALAR_TYPES[parameter.dtype], parameter.weak)
            variables[name] = from_stored(argument, kind)
    return variables


def _build_body(kernel: cube.Kernel, frame: Frame, variables: Variables) -> None:
    entry = kernel.body.entry
    flow = run_block(frame.source.body, frame, Path(entry, variables))
    close(flow, {Exit.onward: {}})
    if isinstance(entry.last, cube.Exit):
        entry.last.erase()
    cube.Return()


def _erase_unused(kernel: cube.Kernel) -> None:
    """Folding and the discarded attempts at loops leave ops behind."""
    for op in reversed(list(kernel.walk())):
        is_harmless = Pure in op.interfaces or isinstance(op, cube.Declaration)
        if is_harmless and op.results and not op.is_used:
            op.erase()
