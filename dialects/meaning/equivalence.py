"""What value numbering and alias analysis need to know about comparisons and selects."""

from collections.abc import Mapping

from irkit.core import Value, implements
from irkit.core.interfaces.memory import Choice
from irkit.core.interfaces.mirroring import Mirrored
from irkit.dialects.meaning.floats import CompareFloats
from irkit.dialects.meaning.integers import CompareIntegers
from irkit.dialects.meaning.select import Select

# The last two letters of a predicate that depends on the order of its operands.
_OPPOSITE_SIDE = {"lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}


@implements(Mirrored)
def _mirror_predicate(op: CompareIntegers | CompareFloats) -> Mapping[str, object]:
    kind, side = op.predicate.name[:-2], op.predicate.name[-2:]
    return {"predicate": type(op.predicate)[kind + _OPPOSITE_SIDE.get(side, side)]}


@implements(Choice)
def _select_alternatives(op: Select) -> tuple[Value, Value]:
    return op.true_value, op.false_value
