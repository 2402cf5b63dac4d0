"""A kernel that is given as cube IR."""

import inspect
import keyword
from collections.abc import Mapping
from typing import Any

import numpy

from irkit.core import IRError, Module, Type, detached, parse
from irkit.core.builtin import IndexType
from irkit.core.interpret import host
from irkit.dialects import cube
from irkit.kernel.arguments import Argument, read_argument
from irkit.kernel.arrays import Array, UnsuitableError
from irkit.kernel.dependencies import Dependencies
from irkit.kernel.errors import refusal
from irkit.kernel.grid import Triple, read_cube_dim
from irkit.kernel.language.types import SCALAR_TYPES
from irkit.kernel.programs import Program, Specialization


class IRProgram(Program):
    def __init__(self, source: str | Module, name: str | None) -> None:
        if not isinstance(source, str | Module):
            raise refusal(f"a kernel's IR is text or a module, not {source!r:.80}")
        with detached():
            module = parse(source) if isinstance(source, str) else source.clone()
        module.verify()
        kernel = _keep_one_kernel(module, name)
        self.name = kernel.sym_name
        self._types = dict(zip(_parameter_names(kernel), kernel.function_type.inputs, strict=True))
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        self.signature = inspect.Signature([inspect.Parameter(each, kind) for each in self._types])
        # It has no identity, since its ops may be lowered by code that is not irkit's.
        self._specialization = Specialization(
            self.name, read_cube_dim(kernel.cube_dim), module.clone, Dependencies("", ()), None
        )

    def specialize(self, values: Mapping[str, Any], cube_dim: Triple) -> Specialization:
        own = self._specialization.cube_dim
        if cube_dim != own:
            raise refusal(f"the kernel '{self.name}' has the cube dim {own}, not {cube_dim}")
        return self._specialization

    def convert(self, name: str, value: Any, stream: Any) -> Argument:
        type = self._types[name]
        if not isinstance(type, cube.BufferType):
            return _scalar(value, type)
        array = read_argument(value, stream)
        if not isinstance(array, Array) or not _fits(array, type):
            raise UnsuitableError(f"must be a {type}, but is {_summary(array)}")
        return array


def _keep_one_kernel(module: Module, name: str | None) -> cube.Kernel:
    kernels = [op for op in module.block.ops if isinstance(op, cube.Kernel)]
    chosen = [kernel for kernel in kernels if name in (None, kernel.sym_name)]
    if len(chosen) != 1:
        wanted = "one kernel, or the name of one" if name is None else f"a kernel called '{name}'"
        raise refusal(f"expected {wanted}; the module has {[each.sym_name for each in kernels]}")
    for kernel in kernels:
        if kernel is not chosen[0]:
            kernel.erase()
    return chosen[0]


def _parameter_names(kernel: cube.Kernel) -> list[str]:
    """The values' names, if Python can take them all as keywords."""
    names = [argument.name or "" for argument in kernel.arguments]
    are_usable = all(name.isidentifier() and not keyword.iskeyword(name) for name in names)
    if are_usable and len(set(names)) == len(names):
        return names
    return [f"arg{number}" for number in range(len(names))]


def _dtype_names(type: Type) -> tuple[str, ...]:
    return ("int64",) if isinstance(type, IndexType) else host.dtype_names(type)


def _fits(array: Array, type: cube.BufferType) -> bool:
    return (
        array.dtype in _dtype_names(type.element_type)
        and len(array.shape) == len(type.shape)
        and all(size in (None, own) for size, own in zip(type.shape, array.shape, strict=True))
        and (array.is_contiguous or not type.contiguous)
    )


def _summary(argument: Argument) -> str:
    if not isinstance(argument, Array):
        return repr(argument)
    return f"an array of {argument.dtype} with shape {argument.shape}, strides {argument.strides}"


def _scalar(value: Any, type: Type) -> Any:
    """A NumPy scalar of exactly `type`."""
    names = _dtype_names(type)
    if not names:
        raise UnsuitableError(f"has the type {type}, which cannot be passed from Python")
    dtype = SCALAR_TYPES[names[0]].dtype
    if isinstance(value, numpy.generic) and value.dtype == dtype:
        return value
    try:
        return dtype.type(host.from_python(value, type))
    except IRError as error:
        raise UnsuitableError(f"is wrong: {error.diagnostics[0].message}") from None
