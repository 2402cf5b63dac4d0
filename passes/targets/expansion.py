"""Replacing each value of some types by several, in structured control flow too."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from irkit.core import Builder, Op, RegionBranch, Type, Value, erase_all
from irkit.dialects import arith, ub


class Expansion(ABC):
    """A subclass says what a type becomes, and rewrites the ops that compute with it."""

    def __init__(self) -> None:
        self.parts: dict[Value, Sequence[Value]] = {}

    @abstractmethod
    def part_types(self, type: Type) -> Sequence[Type] | None:
        """None if values of the type stay as they are."""

    @abstractmethod
    def rewrite(self, op: Op) -> bool:
        """Put the parts of the op's results in `parts`, and tell whether the op is to go."""

    def expands(self, value: Value) -> bool:
        return self.part_types(value.type) is not None

    def run(self, root: Op) -> None:
        replaced, holders = [], []
        for op in root.regions[0].walk():
            if not any(map(self.expands, (*op.operands, *op.results))):
                continue
            if RegionBranch in op.interfaces:
                holders.append(op)
                self._expand_holder(op)
            elif op.next is None:
                self._expand_operands(op)
            else:
                with Builder.before(op, location=op):
                    if self._expand_any_type(op) or self.rewrite(op):
                        replaced.append(op)
        erase_all(replaced, [])
        for op in holders:
            op.erase_results([result for result in op.results if self.expands(result)])
            for block in (block for region in op.regions for block in region):
                block.erase_arguments([each for each in block.arguments if self.expands(each)])

    def _expand_holder(self, op: Op) -> None:
        """The parts go last on every edge, in the order of the values that they stand for."""
        self._expand_operands(op)
        for result in op.results:
            if (types := self.part_types(result.type)) is not None:
                self.parts[result] = op.add_results(types)
        for block in (block for region in op.regions for block in region):
            for argument in block.arguments:
                if (types := self.part_types(argument.type)) is not None:
                    self.parts[argument] = block.add_arguments(types)

    def _expand_operands(self, op: Op) -> None:
        kept = [value for value in op.operands if not self.expands(value)]
        parts = [part for value in op.operands if self.expands(value) for part in self.parts[value]]
        op.operands = kept + parts

    def _expand_any_type(self, op: Op) -> bool:
        if isinstance(op, ub.Poison):
            types = self.part_types(op.result.type) or ()
            self.parts[op.result] = [ub.Poison(type).result for type in types]
            return True
        if not isinstance(op, arith.Select) or self.expands(op.condition):
            return False
        pairs = zip(self.parts[op.true_value], self.parts[op.false_value], strict=True)
        self.parts[op.result] = [arith.Select(op.condition, *pair).result for pair in pairs]
        return True
