"""A run of ops that a guard could stand before, and what that guard could compute."""

import functools

from irkit.core import Op, Pure, Value, is_speculatable
from irkit.dialects import cube, meaning
from irkit.dialects.cube.uniformity import Uniformity
from irkit.passes.bounds.atoms import Formula, Trip, operands_of
from irkit.passes.bounds.numbers import Numbers
from irkit.passes.bounds.poison import possible_poison
from irkit.passes.bounds.polynomial import Atom, Varies

# How many ops or formulas deep a guard repeats what the kernel computes later.
_DEEPEST = 12


class Inputs:
    """What any guard may read. It is made before the kernel is simplified."""

    def __init__(self, kernel: cube.Kernel, numbers: Numbers) -> None:
        self.kernel = kernel
        self.numbers = numbers
        self.poison = possible_poison(kernel, numbers)
        # A simpler operand may be right only under conditions that do not hold at a guard.
        self.operands: dict[Op, tuple[Value, ...]] = {
            op: op.operands for op in kernel.walk() if isinstance(op, Pure)
        }

    @functools.cached_property
    def _uniformity(self) -> Uniformity:
        return Uniformity(self.kernel)

    def is_uniform(self, value: Value) -> bool:
        return value in self.kernel.arguments or self._uniformity.is_uniform(value)


class Site:
    """Neighbouring `ops`. The guard runs anew for each change of `frequency`."""

    def __init__(self, ops: list[Op], frequency: Varies, inputs: Inputs) -> None:
        self.ops = ops
        self.frequency = frequency
        self.inside = dict.fromkeys(inner for op in ops for inner in op.walk())
        self.inputs = inputs
        self._anchors = {op.parent: op for op in (ops[0], *ops[0].ancestors())}
        self._answers: dict[Atom | Value, bool] = {}

    def encloses(self, loop: Op) -> bool:
        return loop in self.inside

    def precedes(self, value: Value) -> bool:
        """Whether `value` is defined where the guard stands."""
        anchor = self._anchors.get(value.block)
        return anchor is not None and (value.op is None or value.op.is_before(anchor))

    def can_compute(self, atom: Atom) -> bool:
        return self._is_available(atom, _DEEPEST)

    def _is_available(self, wanted: Atom | Value, depth: int) -> bool:
        if wanted not in self._answers:
            if depth == 0:
                return False
            parts = self._parts(wanted)
            self._answers[wanted] = parts is not None and all(
                self._is_available(part, depth - 1) for part in parts
            )
        return self._answers[wanted]

    def _parts(self, wanted: Atom | Value) -> list[Atom | Value] | None:
        """What the guard computes `wanted` from; None if it cannot."""
        if isinstance(wanted, Value):
            return self._value_parts(wanted)
        source = self.inputs.numbers.atoms[wanted].source
        if isinstance(source, cube.BuiltinName):
            return None if source.quantity == "unit_pos" else []
        if not isinstance(source, Formula):
            return [source]
        atoms = [atom for operand in operands_of(source) for atom in operand.atoms]
        return [source.counter, *atoms] if isinstance(source, Trip) else [*atoms]

    def _value_parts(self, value: Value) -> list[Atom | Value] | None:
        op = value.op
        if value in self.inputs.poison:
            return None
        if isinstance(op, cube.Builtin):
            return None if op.which.quantity == "unit_pos" else []
        if self.precedes(value):
            return [] if self.inputs.is_uniform(value) else None
        if op not in self.inputs.operands or op.regions or not is_speculatable(op):
            return None
        # Whether a division is safe depends on its divisor, which may have been simplified.
        operands = self.inputs.operands[op]
        is_changed_division = isinstance(op, meaning.Division) and op.rhs is not operands[1]
        return None if is_changed_division else list(operands)
