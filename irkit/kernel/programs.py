"""What a kernel is made from, and its forms for particular arguments."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit.kernel.arguments import Argument, argument_error, read_argument
from irkit.kernel.arrays import UnsuitableError
from irkit.kernel.dependencies import Dependencies
from irkit.kernel.errors import refusal
from irkit.kernel.grid import Triple

if TYPE_CHECKING:
    from inspect import Signature

    from irkit.core import Module


class Specialization:
    """A kernel for one set of argument types, constants and cube dim, on any target."""

    def __init__(
        self,
        name: str,
        cube_dim: Triple,
        build: Callable[[], Module],
        dependencies: Dependencies,
        identity: str | None,
    ) -> None:
        self.name = name
        self.cube_dim = cube_dim
        # Gives a new module of cube IR with this one kernel.
        self.build = build
        self.dependencies = dependencies
        # Stands for all that affects the IR. Without it, nothing is cached on disk.
        self.identity = identity
        # Each launcher keeps here what it has loaded, under a key of its own.
        self.loaded: dict[Hashable, Any] = {}


class Source(NamedTuple):
    """A parameter's value, and its position among those that the call gave; None for a default."""

    value: Any
    position: int | None


class Call(NamedTuple):
    specialization: Specialization
    # One for each parameter of the IR's kernel, and where it came from.
    arguments: list[Argument]
    sources: list[Source]
    constants: list[Source]


class Program(ABC):
    name: str
    signature: Signature
    const_names: frozenset[str] = frozenset()

    @abstractmethod
    def specialize(self, values: Mapping[str, Any], cube_dim: Triple) -> Specialization:
        """`values` has an `Argument` or a constant for each parameter, in order."""

    def convert(self, name: str, value: Any, stream: Any) -> Argument:
        return read_argument(value, stream)

    def call(
        self, cube_dim: Triple, args: Sequence[Any], kwargs: Mapping[str, Any], stream: Any = None
    ) -> Call:
        sources = self._bind(args, kwargs)
        values = {}
        for name, (value, _) in sources.items():
            try:
                is_const = name in self.const_names
                values[name] = value if is_const else self.convert(name, value, stream)
            except UnsuitableError as problem:
                raise argument_error(self.name, name, problem) from None
        passed = [name for name in sources if name not in self.const_names]
        return Call(
            self.specialize(values, cube_dim),
            [values[name] for name in passed],
            [sources[name] for name in passed],
            [source for name, source in sources.items() if name in self.const_names],
        )

    def _bind(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, Source]:
        signature = self.signature
        positional = [Source(value, position) for position, value in enumerate(args)]
        named = {
            name: Source(value, position)
            for position, (name, value) in enumerate(kwargs.items(), len(args))
        }
        try:
            given = signature.bind(*positional, **named).arguments
        except TypeError as error:
            raise refusal(f"the call of the kernel '{self.name}' is wrong: {error}") from None
        return {
            name: given.get(name) or Source(parameter.default, None)
            for name, parameter in signature.parameters.items()
        }
