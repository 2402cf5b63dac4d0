"""A launch in the checking interpreter, from its arguments to its schedules."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from irkit.core import IRError, Op
from irkit.core.interpret import host
from irkit.dialects import cube
from irkit.kernel.checking.arrays import Array, argument_array
from irkit.kernel.checking.machine import CheckingMachine
from irkit.kernel.checking.probes import Probed, add_probes
from irkit.kernel.checking.races import Cell
from irkit.kernel.checking.scheduler import Scheduler
from irkit.kernel.checking.units import Triple, build_cube

# Two are enough for one cube to hold a lock while another wants it.
_CONTRARY_CUBES = 2


def run_checked(
    module: Op,
    cube_count: Sequence[int],
    arguments: Sequence[Any],
    kernel: str | None = None,
    *,
    write: Callable[[str], object] | None = None,
) -> None:
    """Launch the module's only kernel, or the one of that name, on NumPy arrays and numbers.

    Cubes run in order, and so do the units of a cube between two barriers. `write` takes what the
    kernel prints.
    """
    module.verify()
    copy = module.clone()
    launch = _Launch(_find_kernel(copy, kernel), (*cube_count, 1, 1)[:3], add_probes(copy))
    mistake = launch.try_contrary_order(arguments) if launch.probed.may_wait else None
    launch.run(arguments, write, contrary=False)
    if mistake is not None:
        raise mistake


def _find_kernel(module: Op, name: str | None) -> cube.Kernel:
    kernels = [op for op in module.walk() if isinstance(op, cube.Kernel)]
    matching = [kernel for kernel in kernels if name in (None, kernel.sym_name)]
    if len(matching) != 1:
        names = ", ".join(kernel.sym_name for kernel in kernels) or "none"
        raise IRError(f"name one of the module's kernels to launch; it has {names}")
    return matching[0]


class _Launch:
    def __init__(self, kernel: cube.Kernel, cube_count: Triple, probed: Probed) -> None:
        self.kernel = kernel
        self.cube_count = cube_count
        self.probed = probed

    def run(
        self, arguments: Sequence[Any], write: Callable[[str], object] | None, *, contrary: bool
    ) -> None:
        values = self._values(arguments)
        machine = CheckingMachine([value for value in values if isinstance(value, Array)], write)
        values = [value.buffer if isinstance(value, Array) else value for value in values]
        scheduler = Scheduler(self.kernel, values, machine, self.probed, contrary=contrary)
        positions = range(math.prod(self.cube_count))
        batch = _CONTRARY_CUBES if contrary else 1
        for start in reversed(positions[::batch]) if contrary else positions:
            chosen = positions[start : start + batch]
            scheduler.run([build_cube(n, self.cube_count, self.kernel.cube_dim) for n in chosen])

    def try_contrary_order(self, arguments: Sequence[Any]) -> Exception | None:
        """What goes wrong in an order that leaves no wait hidden. Memory is put back afterwards.

        In the usual order, a unit that waits for an earlier one or for a lock never has to.
        """
        writable = [each for each in _arrays(arguments) if each.flags.writeable]
        saved = [array.copy() for array in writable]
        try:
            self.run(arguments, lambda text: None, contrary=True)
        except (IRError, IndexError, ZeroDivisionError, AssertionError, ValueError) as mistake:
            return mistake
        finally:
            for array, original in zip(writable, saved, strict=True):
                array[...] = original
        return None

    def _values(self, arguments: Sequence[Any]) -> list[Any]:
        name, parameters = self.kernel.sym_name, self.kernel.arguments
        host.require_argument_count(name, self.kernel.function_type.inputs, arguments)
        cells: dict[int, Cell] = {}
        values: list[Any] = []
        try:
            for parameter, argument in zip(parameters, arguments, strict=True):
                if isinstance(parameter.type, cube.BufferType):
                    values.append(argument_array(parameter, argument, _arrays(arguments), cells))
                else:
                    values.append(host.from_python(argument, parameter.type))
        except IRError as error:
            raise host.argument_error(name, len(values), error) from None
        return values


def _arrays(arguments: Sequence[Any]) -> list[Any]:
    return [argument for argument in arguments if isinstance(argument, np.ndarray)]
