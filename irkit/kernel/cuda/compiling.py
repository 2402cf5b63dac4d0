"""From a specialization to PTX for a launch. Importing this loads the compiler."""

from irkit.codegen.machines import GPU_CAPABILITIES, choose_target
from irkit.codegen.ptx import compile_for_gpu
from irkit.core import detached
from irkit.kernel import cache
from irkit.kernel.errors import refusal
from irkit.kernel.programs import Specialization
from irkit.passes.nvptx import NVPTXLowering
from irkit.passes.nvptx.arrays import MOST_STATIC_SHARED_BYTES
from irkit.passes.nvptx.positions import block_of
from irkit.passes.targets import lower_kernel

_OPT_LEVEL = 2


def compile_for_device(
    specialization: Specialization, capability: int, grid_constants: bool
) -> cache.Entry:
    # The driver compiles the PTX of an older GPU for a newer one.
    known = [each for each in GPU_CAPABILITIES if each <= capability]
    if not known:
        raise refusal(f"this GPU is sm_{capability}, and kernels need sm_{GPU_CAPABILITIES[0]}")
    with detached():
        module = specialization.build()
        target = choose_target(module, f"sm_{known[-1]}", None, None, None)
        (description,) = lower_kernel(module, NVPTXLowering(target, grid_constants))
        code = compile_for_gpu(module, target, "asm", _OPT_LEVEL)
    shared_bytes = description["resources"]["shared_bytes"]
    facts = {
        "description": description,
        "block": block_of(description["cube_dim"]),
        "dynamic_shared_bytes": shared_bytes if shared_bytes > MOST_STATIC_SHARED_BYTES else 0,
    }
    return cache.Entry(code.encode(), facts)
