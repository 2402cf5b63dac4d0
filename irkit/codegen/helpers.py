"""The functions that LLVM's code generator calls and a C compiler's runtime would bring.

Not every runtime has them, and the JIT has none, so each module gets its own, as LLVM IR.
"""

import re
from typing import NamedTuple

from irkit.core.builtin import FloatType, bf16, f16, f32, f64


class _Float(NamedTuple):
    type: FloatType
    text: str
    # Its part of the names of helpers.
    code: str


_HALF, _BFLOAT = _Float(f16, "half", "hf"), _Float(bf16, "bfloat", "bf")
_SINGLE, _DOUBLE = _Float(f32, "float", "sf"), _Float(f64, "double", "df")

_WIDE = r"\bi(?:6[5-9]|[7-9]\d|1[01]\d|12[0-8])\b"
_WIDE_DIVISION = re.compile(rf" [su](?:div|rem) .*{_WIDE}")
_WIDE_CONVERSION = re.compile(rf"(?: [su]itofp |fpto[su]i[ .]).*{_WIDE}")


def helpers_for(text: str) -> dict[str, str]:
    """By name, the definition of each helper that the code for some LLVM IR may call."""
    helpers: dict[str, str] = {}
    for narrow in (_HALF, _BFLOAT):
        if narrow.text in text:
            helpers |= _narrowing(_SINGLE, narrow) | _narrowing(_DOUBLE, narrow)
    if _HALF.text in text:
        helpers |= _widening(_SINGLE) | _widening(_DOUBLE)
    if _WIDE_DIVISION.search(text):
        helpers |= _divisions()
    if _WIDE_CONVERSION.search(text):
        helpers |= _wide_conversions(_SINGLE) | _wide_conversions(_DOUBLE)
        helpers |= _wide_half_conversions() if _HALF.text in text else {}
    if "@llvm.powi." in text:
        helpers |= _integer_power(_SINGLE) | _integer_power(_DOUBLE)
    return helpers


def _define(result: str, name: str, parameters: str, body: str) -> dict[str, str]:
    return {name: f"define {result} @{name}({parameters}) nounwind {{{body}}}\n"}


def _infinity(type: FloatType) -> int:
    return type.format.encode(float("inf"))


def _narrowing(wide: _Float, narrow: _Float) -> dict[str, str]:
    """Rounds to nearest, ties to even, with integer ops alone."""
    source, target = wide.type.format, narrow.type.format
    word = f"i{source.width}"
    mantissa, dropped = source.mantissa_bits, source.mantissa_bits - target.mantissa_bits
    rebias = source.bias - target.bias
    quiet_nan = _infinity(narrow.type) | 1 << (target.mantissa_bits - 1)
    # A subnormal result is rounded like a normal one whose exponent has stopped at the lowest.
    body = f"""
      %bits = bitcast {wide.text} %x to {word}
      %magnitude = and {word} %bits, {(1 << (source.width - 1)) - 1}
      %field = lshr {word} %magnitude, {mantissa}
      %exponent = call {word} @llvm.umax({word} %field, {word} 1)
      %below = sub {word} %exponent, 1
      %lowered = call {word} @llvm.umin({word} %below, {word} {rebias})
      %removed = shl {word} %lowered, {mantissa}
      %value = sub {word} %magnitude, %removed
      %wanted = sub {word} {dropped + rebias}, %lowered
      %shift = call {word} @llvm.umin({word} %wanted, {word} {source.width - 1})
      %kept = lshr {word} %value, %shift
      %odd = and {word} %kept, 1
      %unit = shl {word} 1, %shift
      %half = lshr {word} %unit, 1
      %under_half = sub {word} %half, 1
      %bias = add {word} %under_half, %odd
      %biased = add {word} %value, %bias
      %rounded = lshr {word} %biased, %shift
      %number = call {word} @llvm.umin({word} %rounded, {word} {_infinity(narrow.type)})
      %payload = and {word} %kept, {(1 << target.mantissa_bits) - 1}
      %nan = or {word} %payload, {quiet_nan}
      %is_nan = icmp ugt {word} %magnitude, {_infinity(wide.type)}
      %chosen = select i1 %is_nan, {word} %nan, {word} %number
      %top = lshr {word} %bits, {source.width - 16}
      %sign = and {word} %top, 32768
      %signed = or {word} %chosen, %sign
      %short = trunc {word} %signed to i16
      %result = bitcast i16 %short to {narrow.text}
      ret {narrow.text} %result
    """
    return _define(narrow.text, f"__trunc{wide.code}{narrow.code}2", f"{wide.text} %x", body)


def _widening(wide: _Float) -> dict[str, str]:
    format, word = wide.type.format, f"i{wide.type.bit_width}"
    body = f"""
      %short = bitcast half %x to i16
      %bits = zext i16 %short to {word}
      %magnitude = and {word} %bits, 32767
      %shifted = shl {word} %magnitude, {format.mantissa_bits - 10}
      %normal = add {word} %shifted, {(format.bias - 15) << format.mantissa_bits}
      %special = or {word} %shifted, {_infinity(wide.type)}
      %units = uitofp nneg {word} %magnitude to {wide.text}
      %scaled = fmul {wide.text} %units, 0x3E70000000000000 ; 2 ** -24
      %subnormal = bitcast {wide.text} %scaled to {word}
      %is_special = icmp uge {word} %magnitude, {_infinity(f16)}
      %is_subnormal = icmp ult {word} %magnitude, 1024
      %large = select i1 %is_special, {word} %special, {word} %normal
      %chosen = select i1 %is_subnormal, {word} %subnormal, {word} %large
      %sign_bit = lshr {word} %bits, 15
      %sign = shl {word} %sign_bit, {format.width - 1}
      %signed = or {word} %chosen, %sign
      %result = bitcast {word} %signed to {wide.text}
      ret {wide.text} %result
    """
    return _define(wide.text, f"__extendhf{wide.code}2", "half %x", body)


def _divisions() -> dict[str, str]:
    """LLVM writes out the loop itself for an integer that is wider than 128 bits."""
    helpers: dict[str, str] = {}
    for name, opcode in {"div": "sdiv", "mod": "srem", "udiv": "udiv", "umod": "urem"}.items():
        extend = "sext" if opcode.startswith("s") else "zext"
        body = f"""
          %lhs = {extend} i128 %x to i129
          %rhs = {extend} i128 %y to i129
          %wide = {opcode} i129 %lhs, %rhs
          %result = trunc i129 %wide to i128
          ret i128 %result
        """
        helpers |= _define("i128", f"__{name}ti3", "i128 %x, i128 %y", body)
    return helpers


def _wide_conversions(real: _Float) -> dict[str, str]:
    """Between 128-bit integers and floats, by way of 64-bit ones."""
    text, code = real.text, real.code
    from_unsigned = f"""
      %zeros = call i128 @llvm.ctlz(i128 %x, i1 false)
      %shift = call i128 @llvm.usub.sat(i128 65, i128 %zeros)
      %kept = lshr i128 %x, %shift
      %back = shl i128 %kept, %shift
      %is_inexact = icmp ne i128 %back, %x
      %sticky = zext i1 %is_inexact to i64
      %low = trunc i128 %kept to i64
      %odd = or i64 %low, %sticky
      %rounded = sitofp i64 %odd to {text}
      %count = trunc i128 %shift to i{real.type.bit_width}
      %exponent = add i{real.type.bit_width} %count, {real.type.format.bias}
      %power = shl i{real.type.bit_width} %exponent, {real.type.format.mantissa_bits}
      %scale = bitcast i{real.type.bit_width} %power to {text}
      %result = fmul {text} %rounded, %scale
      ret {text} %result
    """
    from_signed = f"""
      %magnitude = call i128 @llvm.abs(i128 %x, i1 false)
      %positive = call {text} @__floatunti{code}(i128 %magnitude)
      %negative = fneg {text} %positive
      %is_negative = icmp slt i128 %x, 0
      %result = select i1 %is_negative, {text} %negative, {text} %positive
      ret {text} %result
    """
    to_unsigned = f"""
      %scaled = fmul {text} %x, 0x3BF0000000000000 ; 2 ** -64
      %high = fptoui {text} %scaled to i64
      %whole = uitofp i64 %high to {text}
      %upper = fmul {text} %whole, 0x43F0000000000000 ; 2 ** 64
      %rest = fsub {text} %x, %upper
      %low = fptoui {text} %rest to i64
      %wide_high = zext i64 %high to i128
      %wide_low = zext i64 %low to i128
      %top = shl i128 %wide_high, 64
      %result = or i128 %top, %wide_low
      ret i128 %result
    """
    to_signed = f"""
      %magnitude = call {text} @llvm.fabs({text} %x)
      %positive = call i128 @__fixuns{code}ti({text} %magnitude)
      %negative = sub i128 0, %positive
      %is_negative = fcmp olt {text} %x, 0.0
      %result = select i1 %is_negative, i128 %negative, i128 %positive
      ret i128 %result
    """
    return (
        _define(text, f"__floatunti{code}", "i128 %x", from_unsigned)
        | _define(text, f"__floatti{code}", "i128 %x", from_signed)
        | _define("i128", f"__fixuns{code}ti", f"{text} %x", to_unsigned)
        | _define("i128", f"__fix{code}ti", f"{text} %x", to_signed)
    )


def _wide_half_conversions() -> dict[str, str]:
    """Every integer in the range of f16 is exact in f32, so nothing rounds twice."""
    helpers: dict[str, str] = {}
    for to_float, to_integer in ("__floatti", "__fix"), ("__floatunti", "__fixuns"):
        narrowing = f"""
          %single = call float @{to_float}sf(i128 %x)
          %result = fptrunc float %single to half
          ret half %result
        """
        widening = f"""
          %single = fpext half %x to float
          %result = call i128 @{to_integer}sfti(float %single)
          ret i128 %result
        """
        helpers |= _define("half", f"{to_float}hf", "i128 %x", narrowing)
        helpers |= _define("i128", f"{to_integer}hfti", "half %x", widening)
    return helpers


def _integer_power(real: _Float) -> dict[str, str]:
    text = real.text
    body = f"""
    entry:
      %magnitude = call i32 @llvm.abs(i32 %n, i1 false)
      br label %loop
    loop:
      %bits = phi i32 [%magnitude, %entry], [%rest, %loop]
      %power = phi {text} [%x, %entry], [%square, %loop]
      %before = phi {text} [1.0, %entry], [%product, %loop]
      %is_odd = trunc i32 %bits to i1
      %factor = select i1 %is_odd, {text} %power, {text} 1.0
      %product = fmul {text} %before, %factor
      %square = fmul {text} %power, %power
      %rest = lshr i32 %bits, 1
      %is_done = icmp eq i32 %rest, 0
      br i1 %is_done, label %done, label %loop
    done:
      %inverse = fdiv {text} 1.0, %product
      %is_negative = icmp slt i32 %n, 0
      %result = select i1 %is_negative, {text} %inverse, {text} %product
      ret {text} %result
    """
    return _define(text, f"__powi{real.code}2", f"{text} %x, i32 %n", body)
