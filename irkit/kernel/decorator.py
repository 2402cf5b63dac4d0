"""The `kernel` decorator, and the object that it makes."""

from __future__ import annotations

import functools
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import TYPE_CHECKING, Any, overload

from irkit.kernel.arrays import Array
from irkit.kernel.cpu.launcher import CPULauncher
from irkit.kernel.errors import refusal
from irkit.kernel.grid import read_cube_dim, read_grid
from irkit.kernel.programs import Call, Program
from irkit.kernel.python_program import PythonProgram
from irkit.kernel.signature import BOUNDS, Bounds, Options

if TYPE_CHECKING:
    from irkit.core import Module, Target


class Kernel:
    """Launched as `kernel[cube count, cube dim](arguments)`."""

    def __init__(self, program: Program, cpu: str | None = None) -> None:
        self._program = program
        self._cpu = CPULauncher(cpu)
        # Replaced by native code, which passes on to `_launch` the calls that it has not seen.
        self._latest: Callable[..., None] = self._launch
        self._entry: Callable[..., None] = self._launch_latest
        self.__name__ = program.name
        if isinstance(program, PythonProgram):
            functools.update_wrapper(self, program.function, updated=())

    @staticmethod
    def from_ir(source: str | Module, name: str | None = None) -> Kernel:
        """A `cube.kernel` of some IR. Only a module that has several needs `name`."""
        from irkit.kernel.ir_program import IRProgram

        return Kernel(IRProgram(source, name))

    def __getitem__(self, grid: Any) -> Callable[..., None]:
        return MethodType(self._entry, grid)

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        raise refusal(f"a kernel is launched as {self.__name__}[cube count, cube dim](arguments)")

    # Without this, Python would iterate by subscripting, for ever.
    __iter__ = None

    def __repr__(self) -> str:
        return f"<kernel {self.__name__}>"

    def __reduce__(self) -> str:
        """Pickled by name, as a function is."""
        return getattr(self, "__qualname__", self.__name__)

    @property
    def interpret(self) -> _Interpreter:
        """Launched as the kernel is, but with no native code, and with checks for races."""
        return _Interpreter(self._program)

    def for_cpu(self, level: str) -> Kernel:
        """This kernel, held to the instructions of a lesser CPU: "x86-64-v3" is AVX2."""
        return Kernel(self._program, level)

    def compile(
        self,
        /,
        *args: Any,
        cube_dim: Any,
        target: Target | str | None = None,
        emit: str = "llvm",
        grid_constants: bool = True,
        cpu: str | None = None,
        features: str | None = None,
        **kwargs: Any,
    ) -> Any:
        """The code for a launch with these arguments: "ir", "llvm" or "asm" text, or "obj" bytes.

        `target` is a triple or a GPU such as "sm_90"; the default is this CPU.
        """
        from irkit.kernel.compiling import emit_code

        specialization = self._program.call(read_cube_dim(cube_dim), args, kwargs).specialization
        return emit_code(specialization, emit, target, cpu, features, grid_constants)

    def _launch(self, subscript: Any, /, *args: Any, **kwargs: Any) -> None:
        cube_count, cube_dim = read_grid(subscript)
        takes_stream = "stream" in self._program.signature.parameters
        stream = None if takes_stream else kwargs.pop("stream", None)
        call = self._program.call(cube_dim, args, kwargs, stream)
        if _is_on_device(call):
            from irkit.kernel import cuda

            cuda.launch(call.specialization, cube_count, call.arguments, stream)
        elif stream is not None:
            raise refusal("`stream` is for a launch whose arrays are on a GPU")
        else:
            self._cpu.launch(call, cube_count)
            shortcut = self._cpu.shortcut(call, len(args), tuple(kwargs), self._launch)
            self._entry = self._latest = shortcut

    def _launch_latest(self, /, *args: Any, **kwargs: Any) -> None:
        """A `kernel[grid]` that was saved before the first launch gets the shortcut too."""
        self._latest(*args, **kwargs)


class _Interpreter:
    def __init__(self, program: Program) -> None:
        self._program = program

    def __getitem__(self, grid: Any) -> Callable[..., None]:
        return functools.partial(self._launch, grid)

    def _launch(self, subscript: Any, /, *args: Any, **kwargs: Any) -> None:
        from irkit.kernel.interpreting import interpret

        cube_count, cube_dim = read_grid(subscript)
        call = self._program.call(cube_dim, args, kwargs)
        if _is_on_device(call):
            raise refusal("the interpreter takes no arrays that are on a GPU")
        interpret(call, cube_count)


def _is_on_device(call: Call) -> bool:
    devices = {each.device for each in call.arguments if isinstance(each, Array)}
    if len(devices) > 1:
        places = sorted("the host" if each is None else f"GPU {each}" for each in devices)
        name = call.specialization.name
        raise refusal(f"the arrays of the kernel '{name}' are on {' and on '.join(places)}")
    return bool(devices - {None})


@overload
def kernel(
    function: Callable[..., Any], /, *, fastmath: bool = False, bounds: Bounds = "raise"
) -> Kernel: ...
@overload
def kernel(
    *, fastmath: bool = False, bounds: Bounds = "raise"
) -> Callable[[Callable[..., Any]], Kernel]: ...
def kernel(function: Any = None, /, *, fastmath: bool = False, bounds: Bounds = "raise") -> Any:
    """Make a kernel of a function. It is compiled at the first launch with new argument types."""
    if bounds not in BOUNDS:
        raise refusal(f"`bounds` is one of {', '.join(map(repr, BOUNDS))}, not {bounds!r}")
    if not isinstance(fastmath, bool):
        raise refusal(f"`fastmath` is True or False, not {fastmath!r}")
    if function is None:
        return functools.partial(kernel, fastmath=fastmath, bounds=bounds)
    if not isinstance(function, FunctionType):
        raise refusal(f"a kernel is made from a Python function, not from {function!r:.80}")
    return Kernel(PythonProgram(function, Options(fastmath, bounds)))
