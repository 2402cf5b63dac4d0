"""What a launcher needs to know about a lowered kernel. All of it survives a trip through JSON."""

from typing import Literal, TypedDict


class Parameter(TypedDict):
    """A parameter of a kernel. `type` is its element or scalar type, as in "f32", "ui8" or "i1"."""

    name: str
    type: str
    # None for a scalar. A size that is None is given at the launch.
    shape: list[int | None] | None
    # Whether the innermost stride must be 1.
    contiguous: bool
    written: bool


class Slot(TypedDict):
    """One number that a launch passes, at `offset` bytes into the block of arguments `block`."""

    # "cube_count", "address", "size", "stride" (in elements), "scalar", or a target's own.
    kind: str
    # The parameter's number, or -1 if the slot belongs to the launch as a whole.
    parameter: int
    axis: int
    type: str
    block: str
    offset: int


class FaultSite(TypedDict):
    """A place where a kernel can fault. The fault record holds its number plus one."""

    kind: Literal["index", "zero_division", "assertion", "value", "divergence"]
    file: str
    line: int
    column: int
    array: str
    axis: int
    message: str


class Resources(TypedDict, total=False):
    """What running a kernel takes, as far as the target says."""

    # For each thread of a CPU.
    scratch_bytes: int
    # Roughly the nanoseconds that one cube takes; a loop with no known bound counts as a long one.
    cost: int
    # 1 if a cube has a loop that polls the stop flag, whose time is then unknown.
    polls: int
    # For each cube of a GPU.
    shared_bytes: int


class KernelDescription(TypedDict):
    """`name` is the kernel's, and `entry` that of the function that it became."""

    name: str
    entry: str
    cube_dim: list[int]
    parameters: list[Parameter]
    slots: list[Slot]
    fault_sites: list[FaultSite]
    resources: Resources
