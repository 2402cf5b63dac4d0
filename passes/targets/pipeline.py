"""The pipeline that takes kernels to the LLVM dialect, for any target."""

from irkit.core import Module, Op, PassManager, run_passes
from irkit.dialects import cube
from irkit.passes.targets.buffers import flatten_buffers
from irkit.passes.targets.description import KernelDescription, Parameter, Resources
from irkit.passes.targets.fault_sites import fault_sites_of, number_fault_sites
from irkit.passes.targets.lowering import TargetLowering, recorded_resources
from irkit.passes.targets.parameters import parameters_of


def lower_kernel(
    module: Module, lowering: TargetLowering, *, verify_each: bool = False
) -> list[KernelDescription]:
    """Lower `module` in place, and describe each of its kernels, in order.

    The module is verified before and after, and with `verify_each` after every pass too.
    """
    descriptions: list[KernelDescription] = []

    def lower_kernels(root: Op) -> None:
        # Before optimizing, so that whether an array may be read-only does not depend on that.
        run_passes(["inline"], root)
        parameters = {kernel: parameters_of(kernel) for kernel in root.walk(cube.Kernel)}
        run_passes(["optimize", number_fault_sites], root)
        descriptions.extend(_describe(*each, lowering) for each in parameters.items())
        steps = [*lowering.prologue(), flatten_buffers, *lowering.entry()]
        run_passes([*steps, "convert-to-llvm", *lowering.epilogue()], root)

    module.verify()
    lowering.target.record(module)
    PassManager([lower_kernels], verify=verify_each).run(module)
    module.verify()
    for description in descriptions:
        description["resources"] = recorded_resources(module, description["name"])
    return descriptions


def _describe(
    kernel: cube.Kernel, parameters: list[Parameter], lowering: TargetLowering
) -> KernelDescription:
    return KernelDescription(
        name=kernel.sym_name,
        entry=lowering.entry_name(kernel.sym_name),
        cube_dim=list(kernel.cube_dim),
        parameters=parameters,
        slots=lowering.layout.slots(parameters),
        fault_sites=fault_sites_of(kernel),
        resources=Resources(),
    )
