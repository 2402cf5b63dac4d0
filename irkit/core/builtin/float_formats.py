"""Binary floating-point formats: exact conversion between numbers and bits.

A value of a format no wider than f64 is a Python float. A NaN keeps its sign, payload and
signalling bit in the top of the float's own significand.
"""

import enum
import math
import struct
from fractions import Fraction

import attrs

Number = int | float | Fraction

_DOUBLE = struct.Struct("<d")
_SINGLE = struct.Struct("<f")
_DOUBLE_MANTISSA = 52


class NonFinite(enum.Enum):
    """Which encodings of a format are not numbers."""

    IEEE = "infinities and NaNs at the largest exponent"
    ALL_ONES = "one NaN of each sign, with every bit set"
    NEGATIVE_ZERO = "one NaN, in the place of -0"
    NONE = "none"


def double_bits(value: float) -> int:
    return int.from_bytes(_DOUBLE.pack(value), "little")


def double_from_bits(bits: int) -> float:
    return _DOUBLE.unpack(bits.to_bytes(8, "little"))[0]  # type: ignore[no-any-return]


@attrs.frozen
class FloatFormat:
    exponent_bits: int
    mantissa_bits: int
    bias: int
    non_finite: NonFinite = NonFinite.IEEE
    # x86's 80-bit format stores the leading bit; E8M0 is an exponent alone, with no sign or zero.
    explicit_leading_bit: bool = False
    exponent_only: bool = False

    @property
    def width(self) -> int:
        stored = self.exponent_bits + self.mantissa_bits + self.explicit_leading_bit
        return stored + (not self.exponent_only)

    @property
    def fits_double(self) -> bool:
        return self.mantissa_bits <= _DOUBLE_MANTISSA

    @property
    def _infinity(self) -> int:
        return ((1 << self.exponent_bits) - 1) << self.mantissa_bits

    @property
    def _all_ones(self) -> int:
        return (1 << (self.exponent_bits + self.mantissa_bits)) - 1

    @property
    def _largest(self) -> int:
        if self.non_finite is NonFinite.IEEE:
            return self._infinity - 1
        return self._all_ones - (self.non_finite is NonFinite.ALL_ONES)

    def round(self, value: Number) -> float:
        """The nearest value of this format, ties to even, rounded once."""
        if type(value) is float:
            if self.mantissa_bits == _DOUBLE_MANTISSA:
                return value
            if self.mantissa_bits == 23 and abs(value) < 3e38:
                return _SINGLE.unpack(_SINGLE.pack(value))[0]  # type: ignore[no-any-return]
        return self.decode(self.encode(value))

    def encode(self, value: Number, saturate: bool = False) -> int:
        """The bits of the nearest value. One too large is infinite, or else NaN, or the largest."""
        if type(value) is float:
            if self.mantissa_bits == _DOUBLE_MANTISSA:
                return double_bits(value)
            if self.mantissa_bits == 23 and abs(value) < 3e38:
                return int.from_bytes(_SINGLE.pack(value), "little")
        is_float = isinstance(value, float)
        negative = math.copysign(1, value) < 0 if is_float else value < 0
        if is_float and math.isnan(value):
            return self._encode_nan(negative, double_bits(float(value)))
        if self.exponent_only and value <= 0:
            return self._all_ones
        infinite = is_float and math.isinf(value)
        magnitude = self._all_ones + 1 if infinite else self._round_magnitude(value)
        if magnitude > self._largest:
            if saturate or self.non_finite is NonFinite.NONE:
                magnitude = self._largest
            elif self.non_finite is NonFinite.IEEE:
                magnitude = self._infinity
            else:
                return self._encode_nan(negative, 0)
        if magnitude == 0 and self.non_finite is NonFinite.NEGATIVE_ZERO:
            return 0
        return self._join(negative, magnitude)

    def _round_magnitude(self, value: Number) -> int:
        numerator, denominator = value.as_integer_ratio()
        numerator = abs(numerator)
        if numerator == 0:
            return 0
        exponent = numerator.bit_length() - denominator.bit_length()
        if numerator << max(-exponent, 0) < denominator << max(exponent, 0):
            exponent -= 1
        exponent = max(exponent, (not self.exponent_only) - self.bias)
        shift = self.mantissa_bits - exponent
        denominator <<= max(-shift, 0)
        significand, remainder = divmod(numerator << max(shift, 0), denominator)
        if 2 * remainder > denominator or (2 * remainder == denominator and significand & 1):
            significand += 1
        # The significand's leading bit carries into the exponent field.
        return max(((exponent + self.bias - 1) << self.mantissa_bits) + significand, 0)

    def _encode_nan(self, negative: bool, double: int) -> int:
        if self.non_finite is NonFinite.NEGATIVE_ZERO:
            return self._join(True, 0)
        if self.non_finite is NonFinite.NONE:
            return 0
        if self.non_finite is NonFinite.ALL_ONES:
            return self._join(negative, self._all_ones)
        fraction = double & ((1 << _DOUBLE_MANTISSA) - 1)
        payload = (fraction << self.mantissa_bits) >> _DOUBLE_MANTISSA
        return self._join(negative, self._infinity | (payload or 1 << (self.mantissa_bits - 1)))

    def _join(self, negative: bool, magnitude: int) -> int:
        if self.explicit_leading_bit:
            exponent, mantissa = divmod(magnitude, 1 << self.mantissa_bits)
            magnitude = (exponent << 1 | (exponent != 0)) << self.mantissa_bits | mantissa
        return magnitude | (negative and not self.exponent_only) << (self.width - 1)

    def decode(self, bits: int) -> float:
        """The value of `bits`: exact if the format `fits_double`, else the nearest float."""
        if self.mantissa_bits == _DOUBLE_MANTISSA:
            return double_from_bits(bits)
        negative = not self.exponent_only and bool(bits >> (self.width - 1))
        mantissa = bits & ((1 << self.mantissa_bits) - 1)
        exponent = bits >> (self.mantissa_bits + self.explicit_leading_bit)
        exponent &= (1 << self.exponent_bits) - 1
        magnitude = exponent << self.mantissa_bits | mantissa
        if self.non_finite is NonFinite.NEGATIVE_ZERO and negative and magnitude == 0:
            return math.nan
        if magnitude > self._largest:
            payload = (mantissa << _DOUBLE_MANTISSA) >> self.mantissa_bits
            if self.non_finite is not NonFinite.IEEE or (mantissa and not payload):
                payload = 1 << (_DOUBLE_MANTISSA - 1)
            return double_from_bits(negative << 63 | 0x7FF << _DOUBLE_MANTISSA | payload)
        if exponent or self.exponent_only:
            mantissa |= 1 << self.mantissa_bits
        else:
            exponent = 1
        try:
            value = math.ldexp(mantissa, exponent - self.bias - self.mantissa_bits)
        except OverflowError:
            value = math.inf
        return -value if negative else value

    def read_decimal(self, literal: str) -> Number:
        """A number that rounds to this format as the exact decimal does."""
        nearest = float(literal)
        digits = literal.lower().partition("e")[0].replace(".", "").strip("-0")
        if not self.fits_double and 17 < len(digits) < 4000 and 0 < abs(nearest) < math.inf:
            # MLIR reads these through a double, but prints them with every digit.
            return Fraction(literal)
        # Rounding twice can only go wrong where the first rounding lands on a tie of the second.
        may_be_tie = self.mantissa_bits < 24 and double_bits(nearest) & 0xFFFFFFF == 0
        if may_be_tie and math.isfinite(nearest) and nearest and self.round(nearest) != nearest:
            return Fraction(literal) if len(literal) < 4000 else nearest
        return nearest

    def literal(self, bits: int) -> str:
        """Text that reads back as `bits`: decimal where that is exact, else hexadecimal."""
        value = self.decode(bits)
        if math.isfinite(value):
            for digits in (6, 8, 15, 16):
                text = f"{value:.{digits}e}"
                if self.encode(float(text)) == bits:
                    return text
        return f"0x{bits:0{-(-self.width // 4)}X}"


FORMATS = {
    "f16": FloatFormat(5, 10, 15),
    "bf16": FloatFormat(8, 7, 127),
    "tf32": FloatFormat(8, 10, 127),
    "f32": FloatFormat(8, 23, 127),
    "f64": FloatFormat(11, 52, 1023),
    "f80": FloatFormat(15, 63, 16383, explicit_leading_bit=True),
    "f128": FloatFormat(15, 112, 16383),
    "f8E5M2": FloatFormat(5, 2, 15),
    "f8E4M3": FloatFormat(4, 3, 7),
    "f8E3M4": FloatFormat(3, 4, 3),
    "f8E4M3FN": FloatFormat(4, 3, 7, NonFinite.ALL_ONES),
    "f8E5M2FNUZ": FloatFormat(5, 2, 16, NonFinite.NEGATIVE_ZERO),
    "f8E4M3FNUZ": FloatFormat(4, 3, 8, NonFinite.NEGATIVE_ZERO),
    "f8E4M3B11FNUZ": FloatFormat(4, 3, 11, NonFinite.NEGATIVE_ZERO),
    "f8E8M0FNU": FloatFormat(8, 0, 127, NonFinite.ALL_ONES, exponent_only=True),
    "f6E2M3FN": FloatFormat(2, 3, 1, NonFinite.NONE),
    "f6E3M2FN": FloatFormat(3, 2, 3, NonFinite.NONE),
    "f4E2M1FN": FloatFormat(2, 1, 1, NonFinite.NONE),
}
