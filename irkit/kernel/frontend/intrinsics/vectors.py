"""Short vectors. Their components stay separate values, since targets vectorize across units."""

import functools
import operator
from typing import Any

from irkit.kernel import language
from irkit.kernel.frontend import operators
from irkit.kernel.frontend.intrinsics.registry import compiles
from irkit.kernel.frontend.kinds import promote
from irkit.kernel.frontend.numbers.conversions import converted
from irkit.kernel.frontend.values import kind_of, number, refuse
from irkit.kernel.language import Vector


@compiles(language.vector)
def _vector(first: Any, /, *others: Any) -> Vector:
    components = (first, *others)
    kind = functools.reduce(promote, map(kind_of, components))
    return Vector(*(number(kind, converted(each, kind)) for each in components))


@compiles(language.dot)
def _dot(first: Any, second: Any) -> Any:
    for operand in (first, second):
        if not isinstance(operand, Vector):
            refuse("ik.dot takes vectors", operand)
    products = operators.binary(operator.mul, first, second)
    return functools.reduce(functools.partial(operators.binary, operator.add), products)
