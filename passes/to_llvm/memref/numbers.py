"""Numbers whose arithmetic builds code, so that a `Geometry` can be computed at run time."""

from irkit.core import IRError, Value
from irkit.core.builtin import IntegerType
from irkit.dialects import llvm
from irkit.dialects.meaning import IntPredicate
from irkit.dialects.memref import Dynamic, Number


class RuntimeNumber(Dynamic):
    def __init__(self, value: Value) -> None:
        self.value = value

    def _beside(self, other: Number) -> Value:
        return build_number(other, self.value.type)

    def __add__(self, other: Number) -> Number:
        if other == 0:
            return self
        return RuntimeNumber(llvm.Add(self.value, self._beside(other)).result)

    def __mul__(self, other: Number) -> Number:
        if other in (0, 1):
            return self if other == 1 else 0
        return RuntimeNumber(llvm.Mul(self.value, self._beside(other)).result)

    def select(self, predicate: IntPredicate, bound: int, then: Number, other: Number) -> Number:
        """`then` if this number compares so with `bound`."""
        holds = llvm.ICmp(predicate, self.value, self._beside(bound))
        return RuntimeNumber(llvm.Select(holds, self._beside(then), self._beside(other)).result)

    def if_one(self, then: Number, otherwise: Number) -> Number:
        return self.select(IntPredicate.eq, 1, then, otherwise)


def build_number(number: Number, type: IntegerType) -> Value:
    """The value of a `RuntimeNumber`, or a constant for an integer."""
    if isinstance(number, RuntimeNumber):
        return number.value
    if not type.minimum <= number <= type.maximum:
        raise IRError(f"the size, stride or offset {number} does not fit in {type.width} bits")
    return llvm.Constant.build(number, type).result
