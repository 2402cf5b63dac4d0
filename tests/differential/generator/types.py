"""The types of generated values, and interesting constants of each."""

import math
import struct
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Number:
    """A scalar type, or with `lanes`, a vector of them."""

    name: str
    width: int
    lanes: int = 0

    @property
    def is_float(self):
        return self.name.startswith("f")

    @property
    def is_index(self):
        return self.name == "index"

    @property
    def scalar(self):
        return self.with_lanes(0)

    @property
    def condition(self):
        return I1.with_lanes(self.lanes)

    def with_lanes(self, lanes):
        return replace(self, lanes=lanes)

    def __str__(self):
        return f"vector<{self.lanes}x{self.name}>" if self.lanes else self.name


@dataclass(frozen=True)
class MemRef:
    """None is a dynamic size, stride or offset. Without `strides` it is row-major."""

    element: Number
    shape: tuple
    strides: tuple | None = None
    offset: int | None = 0

    @property
    def is_plain(self):
        return self.strides is None and None not in self.shape

    @property
    def all_strides(self):
        return self.strides or tuple(
            math.prod(self.shape[axis + 1 :]) for axis in range(len(self.shape))
        )

    def __str__(self):
        sizes = "".join(f"{_extent(size)}x" for size in self.shape)
        if self.strides is None:
            return f"memref<{sizes}{self.element}>"
        strides = ", ".join(map(_extent, self.strides))
        return (
            f"memref<{sizes}{self.element}, strided<[{strides}], offset: {_extent(self.offset)}>>"
        )


def _extent(extent):
    return "?" if extent is None else str(extent)


def any_row(element):
    """The type that every one-dimensional memref of `element` can be cast to."""
    return MemRef(element, (None,), (None,), None)


def integer(width):
    return Number(f"i{width}", width)


I1, I8, I16, I32, I64 = map(integer, (1, 8, 16, 32, 64))
INDEX = Number("index", 64)
F16, F32, F64 = (Number(f"f{width}", width) for width in (16, 32, 64))
MACHINE_INTEGERS = (I8, I16, I32, I64, INDEX)
ODD_INTEGERS = (I1, *map(integer, (2, 5, 24, 37, 128)))
FLOATS = (F16, F32, F64)

_FLOAT_CODES = {16: "e", 32: "f", 64: "d"}
_SPECIAL_FLOATS = (0.0, -0.0, 1.0, -1.0, 2.0, 0.5, math.inf, -math.inf, math.nan, 6e-8, 65504.0)


def random_number(random, type):
    if type.is_float:
        if random.random() < 0.4:
            return random.choice(_SPECIAL_FLOATS)
        return random.uniform(-40, 40)
    half = 1 << (type.width - 1)
    near_power = (1 << random.randrange(type.width)) + random.choice((-1, 0, 0, 1))
    choices = (0, 1, -1, -half, half - 1, near_power, -near_power, random.randint(-9, 17))
    return random.choice(choices) if random.random() < 0.8 else random.randrange(-half, half)


def literal(number, type):
    """One number as text. Integers wrap, and floats are written as their bits."""
    if type.is_float:
        return "0x" + struct.pack(">" + _FLOAT_CODES[type.width], number).hex().upper()
    if type.width == 1:
        return "true" if number & 1 else "false"
    half = 1 << (type.width - 1)
    return str((number + half) % (2 * half) - half)
