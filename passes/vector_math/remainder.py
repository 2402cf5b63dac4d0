"""The exact remainder of a float division, as C's `fmod` gives it."""

from math import inf, nan

from irkit.dialects import scf
from irkit.passes.vector_math.lanes import Real


def remainder(dividend: Real, divisor: Real) -> Real:
    """Long division, with digits that a float holds. A quotient of one digit takes one trip."""
    radix = 2.0 ** (dividend.fraction_bits - 2)
    dividend, divisor = dividend.frozen(), divisor.frozen()
    size, unit = abs(dividend), abs(divisor)
    has_value = (size < inf) & (unit > 0)
    is_divided = has_value & (unit < inf)
    unit = is_divided.choose(unit, unit.like(1))
    loop = scf.While.build([is_divided.choose(size, size.like(0)).value, unit.value])
    with loop.before.entry:
        rest, place = map(Real, loop.before.entry.arguments)
        digit = (rest / place).floor()
        is_too_low = digit > 2 * radix
        reduced = (-digit).fma(place, rest)
        # The quotient was rounded, so the digit may be one too large.
        reduced = (reduced < 0).choose(reduced + place, reduced)
        following = is_too_low.choose(place * radix, (place * (1 / radix)).at_least(unit))
        carried = [is_too_low.choose(rest, reduced).value, following.value]
        scf.Condition((is_too_low | (place > unit)).any(), carried)
    with loop.after.entry:
        scf.Yield(loop.after.entry.arguments)
    result = is_divided.choose(Real(loop.outputs[0]).with_sign_of(dividend), dividend)
    return has_value.choose(result, result.like(nan))
