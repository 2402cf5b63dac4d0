"""How the units of one loop are laid out in vectors."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from irkit.core import Op, Target
from irkit.core.interfaces.conditionals import Costly
from irkit.core.interfaces.loops import LoopLike
from irkit.dialects import arith, cube, scf
from irkit.dialects.cube.uniformity import Uniformity
from irkit.passes.cpu.dialect import Units
from irkit.passes.cpu.gathers import is_bound_by_gathers

CACHE_LINE = 64
# The most units that run together.
MOST_LANES = 128
# On an `scf.if` whose second region seldom runs, so that its size matters more than its speed.
LIKELY = "cube.likely"

_FEWEST_ROW_LANES = 4
# Enough independent chains to hide the latency of two floating-point units.
_MOST_PARTS = 8
# The more lanes wait for the last to leave a loop, the more work is wasted.
_MOST_DIVERGENT_PARTS = 4
_MOST_OPS_IN_ALL_PARTS = 96
_COSTLY_OP = 12
_MANY_LOADS = 5
_SHORT_CODE_PARTS = 4
_MOST_SHORT_CODE_OPS = 96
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


class Vectors(NamedTuple):
    """A part has `width` lanes, and the registers hold `registers` parts of 32-bit values."""

    width: int
    registers: int

    @classmethod
    def of(cls, target: Target) -> "Vectors":
        features = target.features.split(",")
        if "+avx512f" in features or (target.cpu in _WIDE_CPUS and "-avx512f" not in features):
            return cls(16, 32)
        # AVX2 has 16 such registers, and NEON has 32 of half the size.
        return cls(8, 16)


def is_rare(op: Op) -> bool:
    inner = op
    for holder in op.ancestors():
        is_guard = isinstance(holder, scf.If) and LIKELY in holder.attributes
        if is_guard and inner.parent_region is holder.regions[1]:
            return True
        inner = holder
    return False


def choose_layout(
    loop: Units, kernel: cube.Kernel, uniformity: Uniformity, vectors: Vectors
) -> Layout:
    """The layout of each full group of units."""
    width = vectors.width
    row = kernel.cube_dim[0] & -kernel.cube_dim[0]
    if kernel.cube_dim[0] < kernel.unit_count and row >= _FEWEST_ROW_LANES:
        # No vector reaches from one row into the next, so accesses along x stay contiguous.
        width = min(width, row)
    ops = list(loop.body.walk())
    has_planes = any(isinstance(op, cube.PlaneOp | cube.Sync) for op in ops)
    if not has_planes and is_bound_by_gathers(ops, uniformity, width):
        return Layout(1, 1)
    parts = 1 if is_rare(loop) else _count_parts(ops, uniformity, vectors._replace(width=width))
    units = min(width * parts, MOST_LANES)
    if has_planes:
        units = max(units, cube.PLANE_DIM)
    return Layout(width, units)


def _count_parts(ops: Sequence[Op], uniformity: Uniformity, vectors: Vectors) -> int:
    """The processor overlaps groups of straight code by itself, but not those with loops."""
    loops = [op for op in ops if LoopLike in op.interfaces]
    if not loops:
        # A load must wait for the stores before it, so it pays to have more of them go first.
        has_many_loads = sum(isinstance(op, cube.Load) for op in ops) >= _MANY_LOADS
        return _SHORT_CODE_PARTS if has_many_loads and len(ops) <= _MOST_SHORT_CODE_OPS else 1
    if any(isinstance(op, cube.Atomic) and not op.is_used for op in ops):
        # Each lane's copy of such an update makes the code long, but a trip's overhead is shared.
        return _SHORT_CODE_PARTS if len(ops) <= _MOST_SHORT_CODE_OPS else 1
    # Some registers are left for all that is not carried from trip to trip.
    carried = max(_carried_registers(loop, uniformity, vectors.width) for loop in loops)
    varying = [op for op in ops if any(uniformity[v].span < vectors.width for v in op.results)]
    size = sum(_COSTLY_OP if Costly in op.interfaces else 1 for op in varying)
    is_small = size * _MOST_PARTS <= _MOST_OPS_IN_ALL_PARTS
    diverges = any(uniformity.diverges(loop, vectors.width) for loop in loops)
    parts = _MOST_PARTS if is_small and not diverges else _MOST_DIVERGENT_PARTS
    while parts > 1 and parts * carried > vectors.registers * 3 // 4:
        parts //= 2
    # Trips that only add to sums overlap by themselves, and each sum is a chain.
    chains = min(_count_sums(loop) for loop in loops)
    while parts > 1 and parts * chains > _MOST_PARTS:
        parts //= 2
    # A loop whose trips differ from row to row needs no masks in a group within one row.
    alike = [loop for loop in loops if not uniformity.diverges(loop, vectors.width)]
    while any(uniformity.diverges(loop, parts * vectors.width) for loop in alike):
        parts //= 2
    return parts


def _count_sums(loop: Op) -> int:
    """How many values a loop carries, if it does nothing with them but add. Otherwise 0."""
    if not isinstance(loop, scf.For):
        return 0
    for carried, following in zip(loop.carried, loop.body.entry.terminator.operands, strict=True):
        is_sum = isinstance(following.op, arith.AddF) and carried in following.op.operands
        if not is_sum or carried.use_count > 1 or following.use_count > 1:
            return 0
    return len(loop.carried)


def _carried_registers(loop: Op, uniformity: Uniformity, width: int) -> int:
    arguments = loop.regions[0].entry.arguments
    varying = [each.type for each in arguments if uniformity[each].span < width]
    return sum(1 if getattr(type, "bit_width", 64) <= 32 else 2 for type in varying)


def runs_of(count: int, layout: Layout) -> Iterator[tuple[int, int, Layout]]:
    """The first unit, the end and the layout of the full groups, and then of the rest."""
    rest = count % layout.units
    if count > rest:
        yield 0, count - rest, layout
    if rest:
        width = min(layout.width, power_of_two_for(rest))
        if (width, layout.width) == (8, 16):
            # LLVM takes the upper half of a stored 512-bit vector from it lane by lane.
            width = 4
        yield count - rest, count, Layout(width, rest)
