"""A launch on the checking interpreter."""

from irkit.core import detached, run_passes
from irkit.dialects import cube
from irkit.kernel.arguments import require_writable
from irkit.kernel.arrays import Array
from irkit.kernel.checking import run_checked
from irkit.kernel.grid import Triple
from irkit.kernel.locking import compiler_lock
from irkit.kernel.programs import Call
from irkit.passes.targets.parameters import parameters_of


def interpret(call: Call, cube_count: Triple) -> None:
    specialization = call.specialization
    with compiler_lock, detached():
        if __name__ not in specialization.loaded:
            module = specialization.build()
            # As for native code, a write through a call is found after inlining.
            inlined = module.clone()
            run_passes(["inline"], inlined)
            specialization.loaded[__name__] = module, parameters_of(next(inlined.walk(cube.Kernel)))
        module, parameters = specialization.loaded[__name__]
    require_writable(specialization.name, parameters, call.arguments)
    values = [each.to_numpy() if isinstance(each, Array) else each for each in call.arguments]
    run_checked(module, cube_count, values)
