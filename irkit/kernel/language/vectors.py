"""Short vectors, as they behave in plain Python."""

import functools
import operator
from collections.abc import Callable, Iterator
from typing import Any

from irkit.kernel.language.arithmetic import like, promoted

__all__ = ["Vector", "dot", "vector"]

_Method = Callable[["Vector", Any], "Vector"]


def _elementwise(function: Callable[[Any, Any], Any]) -> tuple[_Method, _Method]:
    """An operator's method, and its reflection."""

    def method(self: "Vector", other: Any) -> "Vector":
        return Vector(*map(function, self, self.matched(other)))

    def reflected(self: "Vector", other: Any) -> "Vector":
        return Vector(*map(function, self.matched(other), self))

    return method, reflected


class Vector:
    """A few numbers that operators act on one by one. It cannot be changed."""

    # NumPy's scalars then leave their operators to ours.
    __array_ufunc__ = None

    def __init__(self, *components: Any) -> None:
        self.components = components

    def __repr__(self) -> str:
        return f"ik.vector{self.components}"

    def __len__(self) -> int:
        return len(self.components)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.components)

    def __getitem__(self, index: int) -> Any:
        return self.components[index]

    def matched(self, other: Any) -> tuple[Any, ...]:
        """A number for each component."""
        if not isinstance(other, Vector):
            return (other,) * len(self)
        if len(other) != len(self):
            raise ValueError(f"vectors of {len(self)} and {len(other)} components do not match")
        return other.components

    def mapped(self, function: Callable[[Any], Any]) -> "Vector":
        return Vector(*map(function, self))

    def sum(self) -> Any:
        """Adds the components from first to last."""
        return functools.reduce(operator.add, self)

    def __neg__(self) -> "Vector":
        return self.mapped(operator.neg)

    def __pos__(self) -> "Vector":
        return self.mapped(operator.pos)

    def __invert__(self) -> "Vector":
        return self.mapped(operator.invert)

    def __abs__(self) -> "Vector":
        return self.mapped(abs)

    __add__, __radd__ = _elementwise(operator.add)
    __sub__, __rsub__ = _elementwise(operator.sub)
    __mul__, __rmul__ = _elementwise(operator.mul)
    __truediv__, __rtruediv__ = _elementwise(operator.truediv)
    __floordiv__, __rfloordiv__ = _elementwise(operator.floordiv)
    __mod__, __rmod__ = _elementwise(operator.mod)
    __pow__, __rpow__ = _elementwise(operator.pow)
    __and__, __rand__ = _elementwise(operator.and_)
    __or__, __ror__ = _elementwise(operator.or_)
    __xor__, __rxor__ = _elementwise(operator.xor)
    __lshift__, __rlshift__ = _elementwise(operator.lshift)
    __rshift__, __rrshift__ = _elementwise(operator.rshift)


def vector(*components: Any) -> Vector:
    """A vector of the type that the components promote to."""
    model = promoted(*components)
    return Vector(*(like(model, component) for component in components))


def dot(first: Vector, second: Vector) -> Any:
    """`(first * second).sum()`."""
    return (first * second).sum()
