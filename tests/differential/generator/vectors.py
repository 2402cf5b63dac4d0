"""Statements that move lanes and reduce them."""

from generator.body import listed
from generator.operands import below, comparison, operand
from generator.types import INDEX, integer

_INTEGER_KINDS = ("add", "mul", "minui", "minsi", "maxui", "maxsi", "and", "or", "xor")
_FLOAT_KINDS = ("add", "mul", "minnumf", "maxnumf", "minimumf", "maximumf")


def lane_statement(body):
    if body.unit.vectors:
        body.random.choice(_STATEMENTS)(body, body.random.choice(body.unit.vectors))


def mask(body, type):
    """A mask for the vector `type`."""
    if body.chance(0.3):
        count = body.random.randint(0, type.lanes)
        return body.temporary(f"vector.constant_mask [{count}] : {type.condition}", type.condition)
    if body.chance(0.5):
        return comparison(body, type)
    return first_lanes(body, body.binary("arith.subi", below(body, type.lanes + 4), 2), type)


def first_lanes(body, count, type):
    return body.temporary(f"vector.create_mask {count} : {type.condition}", type.condition)


def _position(body, type):
    return body.random.randrange(type.lanes) if body.chance(0.6) else below(body, type.lanes)


def _extract(body, type):
    source, position = operand(body, type), _position(body, type)
    body.define(f"vector.extract {source}[{position}] : {type.scalar} from {type}", type.scalar)


def _insert(body, type):
    operands = listed([operand(body, type.scalar), operand(body, type)])
    position = _position(body, type)
    body.define(f"vector.insert {operands}[{position}] : {type.scalar} into {type}", type)


def _broadcast(body, type):
    body.define(f"vector.broadcast {operand(body, type.scalar)} : {type.scalar} to {type}", type)


def _from_elements(body, type):
    elements = listed(operand(body, type.scalar) for _ in range(type.lanes))
    body.define(f"vector.from_elements {elements} : {type}", type)


def _to_elements(body, type):
    elements = body.fresh_all([type.scalar] * type.lanes)
    body.assign(elements, f"vector.to_elements {operand(body, type)} : {type}")
    body.offer(*body.random.sample(elements, min(type.lanes, 2)))


def _shuffle(body, type):
    operands = listed([operand(body, type), operand(body, type)])
    picks = listed(body.random.randrange(2 * type.lanes) for _ in range(type.lanes))
    body.define(f"vector.shuffle {operands} [{picks}] : {type}, {type}", type)


def _step(body, type):
    indices = INDEX.with_lanes(type.lanes)
    body.define(f"vector.step : {indices}", indices)


def _bitcast(body, type):
    if not type.is_float and not type.is_index:
        halves = integer(max(type.width // 2, 8))
        target = halves.with_lanes(type.lanes * type.width // halves.width)
        body.define(f"vector.bitcast {operand(body, type)} : {type} to {target}", target)


def _reduction(body, type):
    kind = body.random.choice(_FLOAT_KINDS if type.is_float else _INTEGER_KINDS)
    operands = [operand(body, type)]
    if body.chance(0.5):
        operands.append(operand(body, type.scalar))
    text = f"vector.reduction <{kind}>, {listed(operands)} : {type} into {type.scalar}"
    # MLIR 22 lets masked lanes count in these two, and cannot mask a reduction of indices.
    can_mask = kind not in ("minimumf", "maximumf") and not type.is_index
    results = []
    if not can_mask or body.chance(0.6):
        results.append(body.temporary(text, type.scalar))
    if can_mask and (not results or body.chance(0.3)):
        text = f"vector.mask {mask(body, type)} {{ {text} }} : {type.condition} -> {type.scalar}"
        results.append(body.temporary(text, type.scalar))
    for result in results:
        # Either zero may be the extreme of 0.0 and -0.0.
        body.offer(body.binary("arith.addf", result, 0.0) if kind.endswith("numf") else result)


_STATEMENTS = (
    *(_extract, _insert, _shuffle, _reduction) * 2,
    *(_broadcast, _from_elements, _to_elements, _step, _bitcast),
)
