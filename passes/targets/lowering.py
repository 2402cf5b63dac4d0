"""The interface between the shared kernel pipeline and a target."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Unpack, cast

from irkit.core import Op, Target
from irkit.core.builtin import DictAttr, IntegerAttr, i64
from irkit.core.pipeline.pipeline import Step
from irkit.core.registry import Registry
from irkit.passes.targets.description import Parameter, Resources, Slot

_RESOURCES = "cube.resources"


class EntryArgLayout(ABC):
    """Where a launch puts its arguments. The entry and the launcher both follow it."""

    @abstractmethod
    def slots(self, parameters: Sequence[Parameter]) -> list[Slot]: ...


class TargetLowering(ABC):
    """A target's share of `lower_kernel`. Steps are passes, or their names."""

    def __init__(self, target: Target) -> None:
        self.target = target

    @property
    @abstractmethod
    def layout(self) -> EntryArgLayout: ...

    def prologue(self) -> Sequence[Step]:
        """Runs on optimized kernels, whose buffers are still whole."""
        return ()

    @abstractmethod
    def entry(self) -> Sequence[Step]:
        """Runs after `flatten-buffers`, and leaves functions in the place of kernels."""

    def epilogue(self) -> Sequence[Step]:
        """Runs after `convert-to-llvm`, which leaves the ops that are `LegalForLLVM`."""
        return ()

    def entry_name(self, kernel_name: str) -> str:
        """The symbol of the function that a kernel becomes."""
        return kernel_name


# By the first word of a triple. "cpu" serves every architecture that has no entry of its own.
target_lowerings: Registry[Callable[[Target], TargetLowering]] = Registry("kernel target")
target_lowerings.provide("cpu", "irkit.passes.cpu")
target_lowerings.provide("nvptx64", "irkit.passes.nvptx")


def lowering_for(target: Target) -> TargetLowering:
    make = target_lowerings.get(target.architecture) or target_lowerings.get("cpu")
    assert make is not None
    return make(target)


def record_resources(module: Op, kernel_name: str, **numbers: Unpack[Resources]) -> None:
    """Keep numbers for the launcher in the module, where they outlive the kernel op."""
    merged = cast(dict[str, int], {**recorded_resources(module, kernel_name), **numbers})
    own = DictAttr.from_mapping({name: IntegerAttr(each, i64) for name, each in merged.items()})
    entries = {**_entries(module), kernel_name: own}
    module.set_attribute(_RESOURCES, DictAttr.from_mapping(entries))


def recorded_resources(module: Op, kernel_name: str) -> Resources:
    own = _entries(module).get(kernel_name)
    numbers = cast(dict[str, IntegerAttr], own.entries if own else {})
    return cast(Resources, {name: number.value for name, number in numbers.items()})


def _entries(module: Op) -> dict[str, DictAttr]:
    recorded = module.attributes.get(_RESOURCES)
    return cast(dict[str, DictAttr], recorded.entries if isinstance(recorded, DictAttr) else {})
