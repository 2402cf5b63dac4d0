"""The types of numbers. Each one casts when it is called, in a kernel or in plain Python."""

import math
from importlib import import_module
from typing import Any, Generic, Literal, TypeVar

from irkit.kernel.language.markers import Named

__all__ = [
    "bf16",
    "bitcast",
    "bool_",
    "e4m3",
    "e5m2",
    "f16",
    "f32",
    "f64",
    "i8",
    "i16",
    "i32",
    "i64",
    "u8",
    "u16",
    "u32",
    "u64",
]

Kind = Literal["bool", "signed", "unsigned", "float"]
Number = TypeVar("Number")


class ScalarType(Named, Generic[Number]):
    """`dtype_name` is NumPy's name for it, or ml_dtypes'."""

    def __init__(self, name: str, dtype_name: str, kind: Kind, bits: int) -> None:
        super().__init__(name)
        self.dtype_name = dtype_name
        self.kind = kind
        self.bits = bits
        SCALAR_TYPES[dtype_name] = self

    @property
    def dtype(self) -> Any:
        """With this, NumPy takes the type wherever it takes a dtype."""
        import numpy

        if not hasattr(numpy, self.dtype_name):
            return numpy.dtype(getattr(import_module("ml_dtypes"), self.dtype_name))
        return numpy.dtype(self.dtype_name)

    @property
    def is_integer(self) -> bool:
        return self.kind in ("signed", "unsigned")

    @property
    def minimum(self) -> int:
        """Of an integer type."""
        return -(1 << self.bits - 1) if self.kind == "signed" else 0

    @property
    def maximum(self) -> int:
        """Of an integer type."""
        return (1 << self.bits) - 1 + self.minimum

    def wrapped(self, number: int) -> int:
        return (number - self.minimum) % (1 << self.bits) + self.minimum

    def __call__(self, value: Any) -> Number:
        """Integers wrap. Floats saturate on their way to an integer or to 8 bits."""
        if hasattr(value, "mapped"):
            return value.mapped(self)  # type: ignore[no-any-return]
        if type(value) is self.dtype.type:
            return value  # type: ignore[no-any-return]
        number = value.item() if hasattr(value, "item") else value
        result: Number = self.dtype.type(self.nearest(number))
        return result

    def nearest(self, number: float) -> float:
        """The Python number that a cast of `number` gives."""
        if self.kind == "bool":
            return number != 0
        if self.kind == "float":
            # NumPy and ml_dtypes would round some numbers twice.
            from irkit.core.builtin import FloatType

            format = FloatType(FLOAT_NAMES[self.name]).format
            return format.decode(format.encode(number, saturate=self.bits == 8))
        if isinstance(number, int):
            return self.wrapped(number)
        return 0 if math.isnan(number) else int(min(max(number, self.minimum), self.maximum))


SCALAR_TYPES: dict[str, ScalarType[Any]] = {}

bool_ = ScalarType[bool]("bool_", "bool", "bool", 1)
i8 = ScalarType[int]("i8", "int8", "signed", 8)
i16 = ScalarType[int]("i16", "int16", "signed", 16)
i32 = ScalarType[int]("i32", "int32", "signed", 32)
i64 = ScalarType[int]("i64", "int64", "signed", 64)
u8 = ScalarType[int]("u8", "uint8", "unsigned", 8)
u16 = ScalarType[int]("u16", "uint16", "unsigned", 16)
u32 = ScalarType[int]("u32", "uint32", "unsigned", 32)
u64 = ScalarType[int]("u64", "uint64", "unsigned", 64)
f16 = ScalarType[float]("f16", "float16", "float", 16)
bf16 = ScalarType[float]("bf16", "bfloat16", "float", 16)
f32 = ScalarType[float]("f32", "float32", "float", 32)
f64 = ScalarType[float]("f64", "float64", "float", 64)
e4m3 = ScalarType[float]("e4m3", "float8_e4m3fn", "float", 8)
e5m2 = ScalarType[float]("e5m2", "float8_e5m2", "float", 8)

# What the IR calls each float type.
FLOAT_NAMES = {
    "f16": "f16",
    "bf16": "bf16",
    "f32": "f32",
    "f64": "f64",
    "e4m3": "f8E4M3FN",
    "e5m2": "f8E5M2",
}


def type_of(value: Any) -> ScalarType[Any]:
    """The type of a NumPy scalar, or the 64-bit one that a Python number is held in."""
    import numpy

    return SCALAR_TYPES[numpy.asarray(value).dtype.name]


def bitcast(value: Any, type: ScalarType[Number]) -> Number:
    """The bits of a number, as another type of the same width."""
    result: Number = type_of(value).dtype.type(value).view(type.dtype)
    return result
