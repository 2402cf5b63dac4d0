"""Conversions and divisions that LLVM leaves to helpers, with results from exact arithmetic."""

import math
import random
import struct
from fractions import Fraction

import pytest

import irkit

# The bits of the exponent and of the mantissa.
FORMATS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}


def width_of(type):
    return 1 + sum(FORMATS[type]) if type in FORMATS else int(type[1:])


def decoded(bits, type):
    if type == "bf16":
        return decoded(bits << 16, "f32")
    code = {"f16": "<e", "f32": "<f", "f64": "<d"}[type]
    return struct.unpack(code, bits.to_bytes(width_of(type) // 8, "little"))[0]


def nearest(value, type):
    """The bits of the nearest float, by bisection over the encodings; ties go to the even one."""
    exponent, mantissa = FORMATS[type]
    infinity = ((1 << exponent) - 1) << mantissa
    sign = (math.copysign(1, value) < 0) << (exponent + mantissa)
    if math.isinf(value):
        return sign | infinity

    def exact(bits):
        return (
            Fraction(decoded(bits, type)) if bits < infinity else Fraction(2) ** 2 ** (exponent - 1)
        )

    low, high, magnitude = 0, infinity, abs(Fraction(value))
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if exact(middle) <= magnitude else (low, middle)
    return sign | min((low, high), key=lambda bits: (abs(exact(bits) - magnitude), bits & 1))


def floats_near_ties(source, target, generator):
    exponent, mantissa = FORMATS[target]
    largest = (((1 << exponent) - 1) << mantissa) - 1
    lows = [0, 1, 2, (1 << mantissa) - 1, largest - 1, *generator.sample(range(largest), 10)]
    ties = [(decoded(low, target) + decoded(low + 1, target)) / 2 for low in lows]
    ties.append(decoded(largest, target) * 1.5 - decoded(largest - 1, target) / 2)
    near = [nearest(tie, source) + step for tie in ties for step in (-1, 0, 1)]
    near += [0, 1, nearest(math.inf, source), nearest(math.inf, source) - 1]
    return near + [bits | 1 << (width_of(source) - 1) for bits in near[::3]]


def integers_near_ties(width, target, generator):
    kept = FORMATS[target][1] + 1
    numbers = [0, 1, 1 << (width - 1), (1 << width) - 1, 65519, 65520]
    for _ in range(12):
        length = generator.randrange(kept + 1, width + 1)
        tie = (generator.getrandbits(kept) << 1 | 1 << kept | 1) << (length - kept - 1)
        numbers += [tie - 1, tie, tie + 1, -tie - 1, -tie + 1]
    return [number % (1 << width) for number in numbers]


def signed(bits, width):
    return bits - (bits >> (width - 1) << width)


def cases():
    """Each op with its types, and rows of the bits of its operands and of its result."""
    generator = random.Random(0)
    for narrow in ("f16", "bf16"):
        for wide in ("f32", "f64"):
            inputs = floats_near_ties(wide, narrow, generator)
            rows = [(bits, nearest(decoded(bits, wide), narrow)) for bits in inputs]
            yield "fptrunc", wide, narrow, rows
            rows = [(bits, nearest(decoded(bits, narrow), wide)) for _, bits in rows]
            yield "fpext", narrow, wide, rows
        rows = [(bits, bits, nearest(2 * decoded(bits, narrow), narrow)) for bits in (1, 3, 999)]
        yield "fadd", narrow, narrow, rows
    for real in FORMATS:
        for width in (32, 64, 128) if real.endswith("16") else (100, 128):
            inputs = integers_near_ties(width, real, generator)
            for letter, read in ("s", signed), ("u", lambda bits, width: bits):
                rows = [(bits, nearest(read(bits, width), real)) for bits in inputs]
                yield f"{letter}itofp", f"i{width}", real, rows
                values = [(bits, decoded(bits, real)) for _, bits in rows]
                whole = [(bits, int(value)) for bits, value in values if math.isfinite(value)]
                rows = [
                    (b, n % (1 << width)) for b, n in whole if read(n % (1 << width), width) == n
                ]
                yield f"fpto{letter}i", real, f"i{width}", rows
    pairs = [
        (generator.getrandbits(128), generator.getrandbits(generator.choice([9, 64, 128])) | 1)
        for _ in range(30)
    ]
    yield "udiv", "i128", "i128", [(a, b, a // b) for a, b in pairs]
    yield "urem", "i128", "i128", [(a, b, a % b) for a, b in pairs]
    quotients = [(a, b, int(Fraction(signed(a, 128), signed(b, 128)))) for a, b in pairs]
    yield "sdiv", "i128", "i128", [(a, b, q % 2**128) for a, b, q in quotients]
    yield "srem", "i128", "i128", [(a, b, (a - q * b) % 2**128) for a, b, q in quotients]


def checker(number, op, source, target, rows):
    """A function that counts the wrong rows, with scalars and with vectors of four."""
    arity, count = len(rows[0]) - 1, len(rows)
    table = ", ".join(str(signed(bits, 128)) for row in rows for bits in row)
    size = count * (arity + 1)
    lines = []
    for column in range(arity + 1):
        type = source if column < arity else target
        lines.append(f"""
          %p{column} = llvm.getelementptr %row[{column}] : (!llvm.ptr) -> !llvm.ptr, i128
          %x{column} = llvm.load volatile %p{column} : !llvm.ptr -> {type}
          %u{column} = llvm.mlir.zero : vector<4x{type}>
          %i{column} = llvm.insertelement %x{column}, %u{column}[%zero : i32] : vector<4x{type}>
          %s{column} = llvm.shufflevector %i{column}, %i{column} [0, 0, 0, 0] : vector<4x{type}>
          llvm.store volatile %s{column}, %room : vector<4x{type}>, !llvm.ptr
          %v{column} = llvm.load volatile %room : !llvm.ptr -> vector<4x{type}>""")
    for prefix, shape, lanes in ("x", "{}", 1), ("v", "vector<4x{}>", 4):
        operands = ", ".join(f"%{prefix}{column}" for column in range(arity))
        result, bits = shape.format(target), f"i{lanes * width_of(target)}"
        types = result if arity == 2 else f"{shape.format(source)} to {result}"
        lines.append(f"""
          %{prefix}r = llvm.{op} {operands} : {types}
          %{prefix}got = llvm.bitcast %{prefix}r : {result} to {bits}
          %{prefix}want = llvm.bitcast %{prefix}{arity} : {result} to {bits}
          %{prefix}bad = llvm.icmp "ne" %{prefix}got, %{prefix}want : {bits}""")
    return f"""
      llvm.mlir.global internal @rows{number}(dense<[{table}]> : tensor<{size}xi128>)
        : !llvm.array<{size} x i128>
      llvm.func @check{number}() -> i32 {{
        %zero = llvm.mlir.constant(0 : i32) : i32
        %one = llvm.mlir.constant(1 : i32) : i32
        %count = llvm.mlir.constant({count} : i32) : i32
        %room = llvm.alloca %one x vector<4xi128> : (i32) -> !llvm.ptr
        %rows = llvm.mlir.addressof @rows{number} : !llvm.ptr
        llvm.br ^loop(%zero, %zero : i32, i32)
      ^loop(%n: i32, %wrong: i32):
        %row = llvm.getelementptr %rows[%n]
          : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<{arity + 1} x i128>
        {"".join(lines)}
        %bad = llvm.or %xbad, %vbad : i1
        %more = llvm.zext %bad : i1 to i32
        %total = llvm.add %wrong, %more : i32
        %next = llvm.add %n, %one : i32
        %done = llvm.icmp "eq" %next, %count : i32
        llvm.cond_br %done, ^end, ^loop(%next, %total : i32, i32)
      ^end:
        llvm.return %total : i32
      }}"""


@pytest.fixture(scope="module")
def rounding():
    listed = list(cases())
    module = irkit.parse("".join(checker(number, *case) for number, case in enumerate(listed)))
    return module, [" ".join(case[:3]) for case in listed]


def test_helpers_round_exactly_in_the_jit(rounding):
    module, names = rounding
    program = irkit.jit(module)
    assert [name for number, name in enumerate(names) if program[f"check{number}"]()] == []


def test_helpers_round_exactly_in_objects(rounding, run_bare):
    module, names = rounding
    calls = "".join(f"int check{n}(void); results[{n}] = check{n}();" for n in range(len(names)))
    source = f"int run(char *results) {{ {calls} return {len(names)}; }}"
    counts = run_bare(module, source)
    assert [name for name, wrong in zip(names, counts, strict=True) if wrong] == []
