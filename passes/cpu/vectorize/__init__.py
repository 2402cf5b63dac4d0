"""`vectorize-units`: a loop over units runs groups of them at once, one unit to a lane.

A group is one or more parts, each a native vector, and every op is built for each part in turn.
A value that is uniform or linear within a part stays a scalar: that of the part's first lane.
Divergent control flow becomes masks, as in Karrenberg and Hack, "Whole-Function Vectorization"
(2011). No code runs unless some lane of the group is active, and inactive lanes touch no memory.
"""

from irkit.core import Builder, IRError, Target, Value, define_pass, run_task
from irkit.core.builtin import i64
from irkit.dialects import arith, cube, scf
from irkit.dialects.cube.uniformity import Uniformity
from irkit.passes.cpu.building import compare, conditional, constant, counting_loop
from irkit.passes.cpu.dialect import Units
from irkit.passes.cpu.layout import Layout, Vectors, choose_layout, runs_of
from irkit.passes.cpu.vectorize.control import vectorize_ops
from irkit.passes.cpu.vectorize.group import Group, Spreads

_WIDTHS = (1, 2, 4, 8, 16, 32)


@define_pass()
def vectorize_units(kernel: cube.Kernel, *, width: int = 0) -> None:
    """Replaces each `cpu.units` by vector code of `width` lanes; by default, the target's."""
    if width and width not in _WIDTHS:
        raise IRError(f"the option 'width' of 'vectorize-units' is one of {_WIDTHS}, not {width}")
    loops = list(kernel.walk(Units))
    if not loops:
        return
    vectors = Vectors.of(Target.of(kernel))
    vectors = vectors._replace(width=width or vectors.width)
    uniformity, spreads = Uniformity(kernel), Spreads()
    for loop in loops:
        with Builder.before(loop, location=loop):
            full = choose_layout(loop, kernel, uniformity, vectors)
            for first, end, layout in runs_of(loop.count, full):
                _build_groups(loop, range(first, end), Group(layout, uniformity, spreads))
        loop.erase()


def _build_groups(loop: Units, units: range, group: Group) -> None:
    layout: Layout = group.layout
    if len(units) > layout.units:
        # Counting groups, not units, shows LLVM how the first unit is aligned.
        groups = counting_loop(range(len(units) // layout.units), type=i64)
        with groups.body.entry:
            first = arith.MulI(groups.induction_variable, constant(layout.units))
            _build_group(loop, first.result, group)
            scf.Yield()
    else:
        _build_group(loop, constant(units.start), group)


def _build_group(loop: Units, first_unit: Value, group: Group) -> None:
    mask = group.start_at(first_unit)
    if loop.limit is None:
        run_task(vectorize_ops(loop.body.entry.ops, group, mask))
        return
    with conditional(compare("slt", first_unit, loop.limit))[1]:
        run_task(vectorize_ops(loop.body.entry.ops, group, mask))
        scf.Yield()
