"""Ops without regions, for a group of units."""

from collections.abc import Sequence

from irkit.core import Elementwise, NoEffects, Op, Value, is_speculatable
from irkit.dialects import arith, cube, meaning, scf, vector
from irkit.passes.cpu.building import conditional, constant, insert_copy, zero_of
from irkit.passes.cpu.dialect import Assume, DontCare, Offsets
from irkit.passes.cpu.vectorize import accesses, checks, planes
from irkit.passes.cpu.vectorize.group import Group
from irkit.passes.cpu.vectorize.masks import Mask, any_lane
from irkit.passes.cpu.vectorize.serial import one_by_one


def vectorize_op(op: Op, group: Group, mask: Mask) -> None:
    match op:
        case cube.Builtin(cube.BuiltinName.unit_pos):
            group.define(op.result, group.first_units)
        case cube.Builtin() if op.which.quantity == "unit_pos":
            raise op.error("must be linear; run 'linearize-unit-positions' first")
        case Assume():
            _take_first_lanes(op, group)
        case cube.Load() if group.stride(op.pointer) == 0:
            _compute_scalars(op, group, mask)
        case cube.Load():
            accesses.load(op, group, mask)
        case cube.Store():
            accesses.store(op, group, mask)
        case cube.CheckIndex():
            checks.check_index(op, group, mask)
        case cube.Check():
            checks.check(op, group, mask)
        case cube.PlaneOp():
            planes.exchange(op, group, mask)
        case DontCare():
            group.define(op.result, [zero_of(op.result.type)])
        case cube.Sync():
            pass  # The lanes of a plane run in step.
        case cube.SpinLoopHint():
            cube.SpinLoopHint()
        case _ if NoEffects in op.interfaces and all(map(group.is_scalar, op.results)):
            _compute_scalars(op, group, mask)
        case cube.Offset():
            pairs = zip(group.vectors(op.pointer), group.vectors(op.count), strict=True)
            group.define(op.result, [Offsets(*pair).result for pair in pairs])
        case _ if has_vector_form(op):
            _compute_vectors(op, group, mask)
        case _:
            one_by_one(op, group, mask)


def has_vector_form(op: Op) -> bool:
    is_lanewise = Elementwise in op.interfaces or isinstance(op, meaning.Select)
    is_safe = is_speculatable(op) or isinstance(op, meaning.Division)
    return is_lanewise and is_safe and NoEffects in op.interfaces


def _take_first_lanes(op: Assume, group: Group) -> None:
    pieces = group.pieces(op.value)
    if group.is_scalar(op.result) and not group.is_scalar(op.value):
        pieces = [vector.Extract.build(piece, 0).result for piece in pieces]
    group.define(op.result, pieces)


def _define_results(op: Op, built: Sequence[Op], group: Group) -> None:
    for result in op.results:
        group.define(result, [each.results[result.index] for each in built])


def _compute_scalars(op: Op, group: Group, mask: Mask) -> None:
    is_uniform = all(map(group.is_uniform, op.results))
    needs_guard = not is_uniform and not is_speculatable(op)
    is_linear = any(map(group.stride, op.operands))
    columns = [group.pieces(operand) for operand in op.operands]
    built: list[Op] = []
    for part in group.parts[:1] if is_uniform else group.parts:
        operands = [column[part] for column in columns]
        if needs_guard and (on := mask[part]) is not None:
            copy, block = conditional(any_lane([on]), [result.type for result in op.results])
            with block:
                scf.Yield(insert_copy(op, operands).results)
            built.append(copy)
        else:
            built.append(insert_copy(op, operands))
        if is_linear:
            _drop_promises(built[-1])
    _define_results(op, built, group)


def _drop_promises(op: Op) -> None:
    """They were made for active lanes, and the first lane may not be one."""
    if meaning.overflow_flags(op):
        op.overflow = meaning.Overflow.none  # type: ignore[attr-defined]
    if getattr(op, "exact", False):
        op.exact = False  # type: ignore[attr-defined]


def _compute_vectors(op: Op, group: Group, mask: Mask) -> None:
    keeps_condition = isinstance(op, meaning.Select) and group.is_scalar(op.condition)
    columns: list[Sequence[Value]] = [
        group.pieces(operand) if keeps_condition and at == 0 else group.vectors(operand)
        for at, operand in enumerate(op.operands)
    ]
    may_trap = not is_speculatable(op)
    types = [group.vector_type(result.type) for result in op.results]
    built: dict[tuple[Value, ...], Op] = {}
    copies = []
    for part in group.parts:
        operands = tuple(column[part] for column in columns)
        if may_trap and (on := mask[part]) is not None:
            dividend, divisor = operands
            operands = (dividend, arith.Select(on, divisor, constant(1, divisor.type)).result)
        if operands not in built:
            built[operands] = insert_copy(op, operands, types)
        copies.append(built[operands])
    _define_results(op, copies, group)
