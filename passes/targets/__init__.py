"""What all targets of cube kernels share: one pipeline, and what a target plugs into it."""

from irkit.passes.targets.description import (
    FaultSite,
    KernelDescription,
    Parameter,
    Resources,
    Slot,
)
from irkit.passes.targets.lowering import (
    EntryArgLayout,
    TargetLowering,
    lowering_for,
    record_resources,
    target_lowerings,
)
from irkit.passes.targets.pipeline import lower_kernel

__all__ = [
    "EntryArgLayout",
    "FaultSite",
    "KernelDescription",
    "Parameter",
    "Resources",
    "Slot",
    "TargetLowering",
    "lower_kernel",
    "lowering_for",
    "record_resources",
    "target_lowerings",
]
