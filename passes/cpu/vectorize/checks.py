"""Checks for a group of units.

Which other units' writes happen after a fault is left open, so the first one ends the whole run of
cubes. No lane is switched off by a check, and the code after it needs no mask.
"""

from collections.abc import Sequence

from irkit.core import Op, Value
from irkit.core.builtin import VectorType
from irkit.dialects import arith, cube, scf, vector
from irkit.passes.cpu.building import compare, conditional, constant, negated
from irkit.passes.cpu.dialect import Fault
from irkit.passes.cpu.vectorize.group import Group
from irkit.passes.cpu.vectorize.masks import Mask, any_lane, first_lane, narrowed
from irkit.passes.targets.fault_sites import site_of

# With a longer stride, the indices between two that are in bounds could wrap around.
_LONGEST_STRIDE = 1 << 32


def check(op: cube.Check, group: Group, mask: Mask) -> None:
    if group.is_uniform(op.condition):
        fails = negated(group.pieces(op.condition)[0])
    else:
        fails = any_lane(narrowed(mask, [negated(each) for each in group.vectors(op.condition)]))
    with conditional(fails)[1]:
        Fault(site_of(op), constant(0), constant(0))
        scf.Yield()


def check_index(op: cube.CheckIndex, group: Group, mask: Mask) -> None:
    stride = group.stride(op.index)
    if stride is None or abs(stride) >= _LONGEST_STRIDE or group.stride(op.size) != 0:
        _check_lanes(op, group, mask)
        return
    indices, sizes = _ends(op, group, stride)
    failures = _out_of_bounds(indices, sizes)
    with conditional(any_lane(failures))[1]:
        if any(mask) and not (group.is_uniform(op.index) and group.is_uniform(op.size)):
            _check_lanes(op, group, mask)
        else:
            _report(op, failures, indices, sizes)
        scf.Yield()


def _out_of_bounds(indices: Sequence[Value], sizes: Sequence[Value]) -> list[Value]:
    """A size is never negative, so as unsigned, a negative index is too large."""
    return [compare("uge", *pair) for pair in zip(indices, sizes, strict=True)]


def _check_lanes(op: cube.CheckIndex, group: Group, mask: Mask) -> None:
    indices, sizes = group.vectors(op.index), group.vectors(op.size)
    failures = narrowed(mask, _out_of_bounds(indices, sizes))
    with conditional(any_lane(failures))[1]:
        _report(op, failures, indices, sizes)
        scf.Yield()


def _ends(op: cube.CheckIndex, group: Group, stride: int) -> tuple[list[Value], list[Value]]:
    """A linear index is in bounds in all lanes if it is in the first and in the last."""
    indices, sizes = list(group.pieces(op.index)), list(group.pieces(op.size))
    is_one_run = group.uniformity[op.index].span >= group.layout.span and group.is_uniform(op.size)
    lanes = group.layout.units if is_one_run else group.width
    if is_one_run:
        indices, sizes = indices[:1], sizes[:1]
    if not stride:
        return indices, sizes
    distance = constant(stride * (lanes - 1))
    return indices + [arith.AddI(first, distance).result for first in indices], sizes * 2


def _report(
    op: Op, failures: Sequence[Value], indices: Sequence[Value], sizes: Sequence[Value]
) -> None:
    """The first index that fails is the one to report."""
    *others, (failed, index, size) = zip(failures, indices, sizes, strict=True)
    for fails, other_index, other_size in reversed(others):
        failed = arith.OrI(fails, failed).result
        index = arith.Select(fails, other_index, index).result
        size = arith.Select(fails, other_size, size).result
    if isinstance(failed.type, VectorType):
        lane = first_lane(failed)
        index, size = (vector.Extract.build(each, lane).result for each in (index, size))
    Fault(site_of(op), index, size)
