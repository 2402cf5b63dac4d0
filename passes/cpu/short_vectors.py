"""`scalarize-vectors`: lanes are for units, so a unit's own short vectors become scalars."""

from collections.abc import Sequence
from typing import Any

from irkit.core import Elementwise, Op, Type, Value, constant_value, define_pass
from irkit.core.builtin import FloatType, VectorType, index, scalar_type
from irkit.dialects import arith, cube, math, vector
from irkit.dialects.vector import CombiningKind
from irkit.passes.cpu.building import compare, constant
from irkit.passes.targets.expansion import Expansion

_INTEGER_COMBINERS: dict[CombiningKind, Any] = {
    CombiningKind.add: arith.AddI,
    CombiningKind.mul: arith.MulI,
    CombiningKind.minui: arith.MinUI,
    CombiningKind.minsi: arith.MinSI,
    CombiningKind.maxui: arith.MaxUI,
    CombiningKind.maxsi: arith.MaxSI,
    CombiningKind.and_: arith.AndI,
    CombiningKind.or_: arith.OrI,
    CombiningKind.xor: arith.XOrI,
}
_FLOAT_COMBINERS: dict[CombiningKind, Any] = {
    CombiningKind.add: arith.AddF,
    CombiningKind.mul: arith.MulF,
    CombiningKind.minnumf: arith.MinNumF,
    CombiningKind.maxnumf: arith.MaxNumF,
    CombiningKind.minimumf: arith.MinimumF,
    CombiningKind.maximumf: arith.MaximumF,
}


@define_pass()
def scalarize_vectors(kernel: cube.Kernel) -> None:
    """Replaces each vector in a kernel by one value for each of its elements."""
    _Scalarization().run(kernel)


class _Scalarization(Expansion):
    def part_types(self, type: Type) -> Sequence[Type] | None:
        return [type.element_type] * type.element_count if isinstance(type, VectorType) else None

    def rewrite(self, op: Op) -> bool:
        for result, parts in zip(op.results, self._parts_of_results(op), strict=True):
            if self.expands(result):
                self.parts[result] = parts
            else:
                result.replace_uses(parts[0])
        return True

    def _parts_of(self, value: Value) -> Sequence[Value]:
        return self.parts.get(value, [value])

    def _parts_of_results(self, op: Op) -> Sequence[Sequence[Value]]:
        if isinstance(op, vector.ToElements):
            return [[part] for part in self.parts[op.source]]
        if Elementwise in op.interfaces:
            copies = [self._on_element(op, at) for at in range(op.results[0].type.element_count)]
            return list(zip(*(copy.results for copy in copies), strict=True))
        return [self._parts_of_result(op)]

    def _on_element(self, op: Op, at: int) -> Op:
        operands = [self.parts[each][at] if self.expands(each) else each for each in op.operands]
        if isinstance(op, vector.Fma):
            return math.Fma(*operands)
        types = [scalar_type(result.type) for result in op.results]
        return op.create(operands, types, op.properties, attributes=op.attributes)

    def _parts_of_result(self, op: Op) -> Sequence[Value]:
        match op:
            case vector.Broadcast():
                source = self._parts_of(op.source)
                return list(source) * (op.result.type.element_count // len(source))
            case vector.FromElements():
                return op.elements
            case vector.Step():
                return [constant(at, index) for at in range(op.result.type.element_count)]
            case vector.Extract():
                return self._extract(op)
            case vector.Insert():
                return self._insert(op)
            case vector.Shuffle():
                joined = [*self.parts[op.first], *self.parts[op.second]]
                return [joined[at] for at in op.mask]
            case vector.Reduction():
                return [self._reduce(op)]
        numbers = constant_value(op.results[0]) if op.results else None
        if not isinstance(numbers, tuple):
            raise op.error("works on vectors in a way that a kernel cannot on the CPU")
        return [constant(number, op.results[0].type.element_type) for number in numbers]

    def _extract(self, op: vector.Extract) -> Sequence[Value]:
        parts, position = self.parts[op.source], op.position
        if not isinstance(position, Value):
            return parts if position is None else [parts[position]]
        chosen = parts[0]
        for at, part in enumerate(parts[1:], 1):
            chosen = arith.Select(compare("eq", position, constant(at, index)), part, chosen).result
        return [chosen]

    def _insert(self, op: vector.Insert) -> Sequence[Value]:
        parts, position = self.parts[op.dest], op.position
        if position is None:
            return self.parts[op.value]
        if isinstance(position, int):
            return [op.value if at == position else part for at, part in enumerate(parts)]
        return [
            arith.Select(compare("eq", position, constant(at, index)), op.value, part).result
            for at, part in enumerate(parts)
        ]

    def _reduce(self, op: vector.Reduction) -> Value:
        parts = self.parts[op.source]
        total, *others = [op.accumulator, *parts] if op.accumulator else parts
        is_float = isinstance(total.type, FloatType)
        for part in others:
            if is_float:
                total = _FLOAT_COMBINERS[op.kind](total, part, fastmath=op.fastmath).result
            else:
                total = _INTEGER_COMBINERS[op.kind](total, part).result
        return total
