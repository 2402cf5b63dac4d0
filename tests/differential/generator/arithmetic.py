"""Statements that compute on scalars, or lane by lane on vectors."""

from generator.body import listed
from generator.operands import below, comparison, condition, converted, operand, without_nan
from generator.structured import guarded
from generator.types import F16, INDEX, integer, random_number

_TOTAL = ("addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui")
_TOTAL_OF_INDEX = ("add", "sub", "mul", "and", "or", "xor", "mins", "maxs", "minu", "maxu")
_DIVISIONS = ("divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui")
_SHIFTS = ("shli", "shrsi", "shrui")
_BIT_COUNTS = ("ctlz", "cttz", "ctpop", "absi")
_FLOAT_BINARY = ("addf", "subf", "mulf", "divf", "addf", "mulf", "remf", "minimumf", "maximumf")
_FLOAT_UNARY = ("absf", "sqrt", "floor", "ceil", "trunc", "round", "roundeven")


def arithmetic(body):
    type = body.unit.random_type()
    statements = _FLOAT_STATEMENTS if type.is_float else _INTEGER_STATEMENTS
    body.random.choices(list(statements), statements.values())[0](body, type)


def _binary(body, name, type):
    body.define(f"{name} {operand(body, type, 0.1)}, {operand(body, type, 0.35)} : {type}", type)


def _total(body, type):
    if type == INDEX and body.chance(0.5):
        name = body.random.choice(_TOTAL_OF_INDEX)
        body.define(f"index.{name} {operand(body, type)}, {operand(body, type)}", type)
    else:
        _binary(body, "arith." + body.random.choice(_TOTAL), type)


def _division_name(body, type):
    # MLIR 22 expands `floordivsi` with a -1 that has only 64 bits set.
    return body.random.choice(_DIVISIONS if type.width > 64 else (*_DIVISIONS, "floordivsi"))


def _division(body, type):
    if type.width < 5:
        return
    name = _division_name(body, type)
    dividend = operand(body, type)
    if body.chance(0.6):
        number = random_number(body.random, type)
        is_safe = (number + 1) % (1 << type.width) > 1
        divisor = body.constant(number if is_safe else 4, type)
    else:
        divisor = operand(body, type, 0)
        divisor = body.select(_is_safe_divisor(body, divisor), divisor, 3)
    body.define(f"arith.{name} {dividend}, {divisor} : {type}", type)


def _is_safe_divisor(body, divisor):
    """Neither 0 nor -1."""
    return body.compare("ugt", body.binary("arith.addi", divisor, 1), 1)


def _guarded_division(body, type):
    if type.width < 5 or type.lanes:
        return
    name = "arith." + _division_name(body, type)
    dividend = operand(body, type)
    divisor = body.binary("arith.subi", below(body, 4, type, constants=0.2), 1)
    is_safe = _is_safe_divisor(body, divisor)
    for _ in range(body.random.randint(1, 2)):
        guarded(body, is_safe, f"{name} {dividend}, {divisor} : {type}", otherwise=dividend)


def _shift(body, type):
    name = "arith." + body.random.choice(_SHIFTS)
    value = operand(body, type)
    if type.width == 1 or body.chance(0.5):
        amount = body.constant(body.random.randrange(type.width), type)
        body.define(f"{name} {value}, {amount} : {type}", type)
        return
    # Half of the amounts give poison, which is then not chosen.
    amount = body.binary("arith.andi", operand(body, type), (2 << type.width.bit_length() - 1) - 1)
    in_range = body.compare("ult", amount, type.width)
    body.offer(body.select(in_range, body.binary(name, value, amount), value))


def _without_overflow(body, type):
    """The flagged op is poison for large operands, and its twin without the flag is not."""
    if type.width < 8:
        return
    name = body.random.choice(("addi", "muli"))
    lhs, rhs = operand(body, type), operand(body, type)
    is_small = body.compare("ult", body.binary("arith.ori", lhs, rhs), 1 << type.width // 2 - 1)
    flags = body.random.choice(("nsw", "nuw", "nsw, nuw"))
    flagged = body.temporary(f"arith.{name} {lhs}, {rhs} overflow<{flags}> : {type}", type)
    body.offer(body.select(is_small, flagged, lhs))
    if body.chance(0.5):
        body.define(f"arith.{name} {lhs}, {rhs} : {type}", type)


def _extended(body, type):
    if type.is_index or type.width > 64:
        return
    name = body.random.choice(("addui_extended", "mulsi_extended", "mului_extended"))
    has_carry = name == "addui_extended"
    results = body.fresh_all([type, type.condition if has_carry else type])
    operands = listed([operand(body, type), operand(body, type)])
    body.assign(results, f"arith.{name} {operands} : {type}" + has_carry * f", {type.condition}")
    body.offer(*results)


def _count_bits(body, type):
    if not type.is_index:
        body.define(f"math.{body.random.choice(_BIT_COUNTS)} {operand(body, type)} : {type}", type)


def _compare(body, type):
    body.unused.add(comparison(body, type))


def _convert(body, type):
    body.unused.add(converted(body, type))


def _select(body, type):
    chooser = comparison(body, type) if type.lanes and body.chance(0.7) else condition(body)
    body.offer(body.select(chooser, operand(body, type), operand(body, type, 0.3)))


def _float_binary(body, type):
    _binary(body, "arith." + body.random.choice(_FLOAT_BINARY), type)


def _float_unary(body, type):
    name = "arith.negf" if body.chance(0.25) else "math." + body.random.choice(_FLOAT_UNARY)
    body.define(f"{name} {operand(body, type)} : {type}", type)


def _number_extreme(body, type):
    """Either zero may come of 0.0 and -0.0; adding 0.0 hides which."""
    name = body.random.choice(("arith.minnumf", "arith.maxnumf"))
    extreme = body.binary(name, operand(body, type), operand(body, type))
    body.offer(body.binary("arith.addf", extreme, 0.0))


def _copy_sign(body, type):
    sign = without_nan(body, operand(body, type))
    body.define(f"math.copysign {operand(body, type)}, {sign} : {type}", type)


def _fused(body, type):
    # LLVM computes it for f16 through a wider type, and so may round twice.
    if type.scalar != F16:
        operands = listed(operand(body, type) for _ in range(3))
        body.define(f"{'vector' if type.lanes else 'math'}.fma {operands} : {type}", type)


def _from_bits(body, type):
    bits = operand(body, integer(type.width).with_lanes(type.lanes))
    body.offer(without_nan(body, body.cast("arith.bitcast", bits, type)))


_ANY_STATEMENTS = {_compare: 2, _convert: 3, _select: 2}
_INTEGER_STATEMENTS = {
    **_ANY_STATEMENTS,
    _total: 14,
    _division: 4,
    _guarded_division: 2,
    _shift: 3,
    _without_overflow: 1,
    _extended: 1,
    _count_bits: 1,
}
_FLOAT_STATEMENTS = {
    **_ANY_STATEMENTS,
    _float_binary: 12,
    _float_unary: 4,
    _number_extreme: 1,
    _copy_sign: 1,
    _fused: 1,
    _from_bits: 1,
}
