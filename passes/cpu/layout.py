"""How the units of one loop are laid out in vectors."""

from collections.abc import Iterator
from typing import NamedTuple

from irkit.core import Op, Target
from irkit.core.interfaces.loops import LoopLike
from irkit.dialects import cube, scf
from irkit.passes.cpu.dialect import Units

# The most units that run together.
MOST_LANES = 128
# On an `scf.if` whose second region seldom runs, so that its size matters more than its speed.
LIKELY = "cube.likely"

_FEWEST_ROW_LANES = 4
# Enough independent chains to hide the latency of floating-point instructions.
_PARTS_IN_LOOPS = 4
# CPUs with 512-bit vectors, for a target that names one and lists no features.
_WIDE_CPUS = (
    "x86-64-v4", "znver4", "znver5", "skylake-avx512", "cascadelake", "cooperlake", "cannonlake",
    "icelake-client", "icelake-server", "tigerlake", "rocketlake", "sapphirerapids",
    "emeraldrapids", "graniterapids",
)  # fmt: skip


class Layout(NamedTuple):
    """`units` consecutive units run together, in parts of `width` lanes. The last may be short."""

    width: int
    units: int

    @property
    def parts(self) -> int:
        return -(-self.units // self.width)

    @property
    def span(self) -> int:
        return power_of_two_for(self.units)


def power_of_two_for(count: int) -> int:
    return 1 << (count - 1).bit_length()


def native_width(target: Target) -> int:
    """In 32-bit lanes. With 128-bit vectors, a part takes two of them."""
    features = target.features.split(",")
    is_wide = "+avx512f" in features or (target.cpu in _WIDE_CPUS and "-avx512f" not in features)
    return 16 if is_wide else 8


def is_rare(op: Op) -> bool:
    inner = op
    for holder in op.ancestors():
        is_guard = isinstance(holder, scf.If) and LIKELY in holder.attributes
        if is_guard and inner.parent_region is holder.regions[1]:
            return True
        inner = holder
    return False


def choose_layout(loop: Units, kernel: cube.Kernel, width: int) -> Layout:
    """The layout of each full group of units."""
    row = kernel.cube_dim[0] & -kernel.cube_dim[0]
    if kernel.cube_dim[0] < kernel.unit_count and row >= _FEWEST_ROW_LANES:
        # No vector reaches from one row into the next, so accesses along x stay contiguous.
        width = min(width, row)
    ops = list(loop.body.walk())
    has_loops = any(LoopLike in op.interfaces for op in ops)
    units = width * (_PARTS_IN_LOOPS if has_loops and not is_rare(loop) else 1)
    if any(isinstance(op, cube.PlaneOp | cube.Sync) for op in ops):
        units = max(units, cube.PLANE_DIM)
    return Layout(width, units)


def runs_of(count: int, layout: Layout) -> Iterator[tuple[int, int, Layout]]:
    """The first unit, the end and the layout of the full groups, and then of the rest."""
    rest = count % layout.units
    if count > rest:
        yield 0, count - rest, layout
    if rest:
        yield count - rest, count, Layout(min(layout.width, power_of_two_for(rest)), rest)
