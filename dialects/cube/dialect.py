"""The dialect, and the numbers that it knows."""

import math
from collections.abc import Callable
from typing import Annotated, Any

from irkit.core import Dialect, Type, TypeConstraint
from irkit.core.builtin import FloatType, IntegralType, VectorType, bf16, f16, f32, f64

cube = Dialect("cube")

FP8_TYPES = (FloatType("f8E4M3FN"), FloatType("f8E5M2"))
FLOAT_TYPES = (f16, bf16, f32, f64, *FP8_TYPES)


def is_numeric(type: Type) -> bool:
    scalar = type.element_type if isinstance(type, VectorType) else type
    return scalar in FLOAT_TYPES or (isinstance(scalar, IntegralType) and scalar.bit_width > 0)


def is_scalar(type: Type) -> bool:
    return is_numeric(type) and not isinstance(type, VectorType)


def extremum(choose: Callable[..., Any], first: Any, second: Any) -> Any:
    """`min` or `max`, where any NaN wins and -0 is below +0."""
    if math.isnan(first) or math.isnan(second):
        return math.nan
    return choose(first, second, key=lambda number: (number, math.copysign(1, number)))


NUMERIC = f"an integer, index, {', '.join(map(str, FLOAT_TYPES))}, or a vector of them"
Numeric = Annotated[Type, TypeConstraint(NUMERIC, is_numeric)]
