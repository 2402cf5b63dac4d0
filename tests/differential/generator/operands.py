"""Finding an operand of a given type, by conversion if need be, and observing values."""

from generator.types import I1, I64, INDEX, Number, integer

INTEGER_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
FLOAT_PREDICATES = (
    *("oeq", "ogt", "oge", "olt", "ole", "one", "ord"),
    *("ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true", "false"),
)


def is_number(type):
    return isinstance(type, Number)


def operand(body, type, constants=0.15):
    if body.chance(constants):
        return body.random_constant(type)
    found = body.choose(lambda other: other == type)
    return converted(body, type) if found is None else found


def converted(body, type):
    """Any value in scope, converted to `type` and offered."""
    source = body.choose(is_number)
    value = body.random_constant(type) if source is None else convert(body, source, type)
    if value != source:
        body.offer(value)
    body.unused.discard(value)
    return value


def outcome(body, type):
    """A value to hand out of a block, which most often depends on the block's last work."""
    latest = [
        value for value in body.offered[-3:] if value in body.unused and is_number(value.type)
    ]
    if not latest or body.chance(0.1):
        return operand(body, type)
    body.unused.difference_update(latest[-2:])
    parts = [convert(body, value, type) for value in latest[-2:]]
    if len(parts) == 1:
        return parts[0]
    return body.binary("arith.subf" if type.is_float else "arith.subi", *parts)


def condition(body):
    if body.chance(0.1):
        return body.random_constant(I1)
    known = body.chance(0.4) and body.choose(lambda type: type == I1)
    return known or comparison(body, body.random.choice(body.unit.scalars))


def comparison(body, type):
    predicate = body.random.choice(FLOAT_PREDICATES if type.is_float else INTEGER_PREDICATES)
    result = body.compare(predicate, operand(body, type, 0), operand(body, type, 0.4))
    body.offer(result)
    body.unused.discard(result)
    return result


def below(body, bound, type=INDEX, constants=0.5):
    """An integer from 0 up to `bound`, which is a Python number or a positive value."""
    if isinstance(bound, int) and body.chance(constants):
        return body.constant(body.random.randrange(bound), type)
    return body.binary("arith.remui", operand(body, type, 0), bound)


def without_nan(body, value):
    """The sign and payload of a NaN are not specified, so they must never be looked at."""
    return body.select(body.compare("ord", value, value), value, 3.0)


def convert(body, value, type):
    if value.type.lanes and value.type.lanes != type.lanes:
        lane = body.random.randrange(value.type.lanes)
        scalar = value.type.scalar
        value = body.temporary(
            f"vector.extract {value}[{lane}] : {scalar} from {value.type}", scalar
        )
    value = _convert_lanes(body, value, type.with_lanes(value.type.lanes))
    return value if value.type == type else body.cast("vector.broadcast", value, type)


def _convert_lanes(body, value, type):
    source = value.type
    if source == type:
        return value
    if source.is_float and type.is_float:
        return body.cast("arith.extf" if source.width < type.width else "arith.truncf", value, type)
    if source.is_float:
        return _convert_lanes(body, _float_to_integer(body, value), type)
    if type.is_float:
        if source.is_index or source.width > 64:
            value = _convert_lanes(body, value, I64.with_lanes(source.lanes))
        return body.cast(body.random.choice(("arith.sitofp", "arith.uitofp")), value, type)
    if source.is_index or type.is_index:
        names = ("arith.index_cast", "arith.index_castui")
    else:
        names = ("arith.extsi", "arith.extui") if source.width < type.width else ("arith.trunci",)
    return body.cast(body.random.choice(names), value, type)


def _float_to_integer(body, value):
    type = integer(value.type.width).with_lanes(value.type.lanes)
    if body.chance(0.8):
        return body.cast("arith.bitcast", without_nan(body, value), type)
    magnitude = body.temporary(f"math.absf {value} : {value.type}", value.type)
    name, source = body.random.choice((("arith.fptosi", value), ("arith.fptoui", magnitude)))
    return body.select(body.compare("olt", magnitude, 30000.0), body.cast(name, source, type), 7)


def digest(body, values):
    """One i64 that depends on every lane of `values`."""
    total = body.constant(17, I64)
    multiplier = body.constant(1000003, I64)
    for value in values:
        bits = convert(body, value, I64.with_lanes(value.type.lanes))
        if bits.type.lanes:
            weights = body.constant([2 * lane + 1 for lane in range(bits.type.lanes)], bits.type)
            weighted = body.binary("arith.muli", bits, weights)
            bits = body.temporary(f"vector.reduction <add>, {weighted} : {bits.type} into i64", I64)
        total = body.binary("arith.addi", body.binary("arith.muli", total, multiplier), bits)
    return total
