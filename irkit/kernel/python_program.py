"""A kernel that is written as a Python function."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Hashable, Mapping, Sequence
from types import FunctionType
from typing import TYPE_CHECKING, Any

from irkit.kernel.arguments import parameter_for
from irkit.kernel.dependencies import dependencies_of
from irkit.kernel.errors import refusal
from irkit.kernel.grid import Triple
from irkit.kernel.locking import compiler_lock
from irkit.kernel.programs import Call, Program, Specialization
from irkit.kernel.signature import ConstParameter, Options, Parameter, const_names
from irkit.kernel.sources import remember_source

if TYPE_CHECKING:
    from irkit.core import Module

# A loop over the values of a constant must not fill the memory.
_MOST_SPECIALIZATIONS = 256


class PythonProgram(Program):
    def __init__(self, function: FunctionType, options: Options) -> None:
        if function.__code__.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS):
            place = f"{function.__code__.co_filename}:{function.__code__.co_firstlineno}"
            raise refusal(f"{place}: a kernel cannot take *args or **kwargs")
        remember_source(function)
        self.function = function
        self.options = options
        self.name = function.__name__
        self.const_names = const_names(function)
        self._specializations: dict[Hashable, Specialization] = {}
        self._read_signature()

    def _read_signature(self) -> None:
        self.signature = inspect.signature(self.function, follow_wrapped=False)
        self._code = self.function.__code__

    def call(
        self, cube_dim: Triple, args: Sequence[Any], kwargs: Mapping[str, Any], stream: Any = None
    ) -> Call:
        # A reloader gives a function new code and defaults in place.
        function = self.function
        if function.__defaults__ or function.__kwdefaults__ or function.__code__ is not self._code:
            self._read_signature()
            self.const_names = const_names(function)
        return super().call(cube_dim, args, kwargs, stream)

    def specialize(self, values: Mapping[str, Any], cube_dim: Triple) -> Specialization:
        parameters = tuple(
            ConstParameter(value) if name in self.const_names else parameter_for(value)
            for name, value in values.items()
        )
        known = self._specializations.get((parameters, cube_dim))
        if known and known.dependencies.are_current():
            return known
        with compiler_lock:
            return self._refresh(parameters, cube_dim)

    def _refresh(self, parameters: tuple[Parameter, ...], cube_dim: Triple) -> Specialization:
        constants = [each.value for each in parameters if isinstance(each, ConstParameter)]
        dependencies = dependencies_of(self.function, constants)
        identity = ascii((self.name, dependencies.digest, parameters, cube_dim, self.options))
        build = functools.partial(_translate, self.function, parameters, cube_dim, self.options)
        specialization = Specialization(self.name, cube_dim, build, dependencies, identity)
        previous = self._specializations.pop((parameters, cube_dim), None)
        if previous and previous.identity == identity:
            specialization.loaded = previous.loaded
        if len(self._specializations) >= _MOST_SPECIALIZATIONS:
            del self._specializations[next(iter(self._specializations))]
        self._specializations[parameters, cube_dim] = specialization
        return specialization


def _translate(
    function: FunctionType, parameters: Sequence[Parameter], cube_dim: Triple, options: Options
) -> Module:
    from irkit.kernel.frontend import translate

    return translate(function, parameters, cube_dim, options)
