"""C's math library for the interpreter: `sin` on f64, `sinf` on f32, and so on."""

from collections.abc import Callable
from typing import Any

from irkit.core import POISON
from irkit.core.builtin import FloatType, f32, f64
from irkit.core.evaluation import external_functions
from irkit.dialects import meaning
from irkit.dialects.meaning import functions

_SAME_NAMES = """
    acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2
    expm1 fabs floor fma log log10 log1p log2 sin sinh sqrt tan tanh trunc
"""

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(functions, name) for name in _SAME_NAMES.split()},
    "fmax": meaning.MaximumNumber.compute,
    "fmin": meaning.MinimumNumber.compute,
    "fmod": meaning.RemainderFloats.compute,
    "nearbyint": functions.round_even,
    "pow": functions.power,
    "rint": functions.round_even,
    "round": functions.round_away,
    "roundeven": functions.round_even,
}


def _rounded(function: Callable[..., Any], type: FloatType) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        return POISON if POISON in arguments else type.normalize(function(*arguments))

    return call


for _name, _function in _FUNCTIONS.items():
    external_functions.add(_name, _rounded(_function, f64), __name__)
    external_functions.add(_name + "f", _rounded(_function, f32), __name__)
