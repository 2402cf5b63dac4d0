"""What a lowering works with: the conversion's rewriter, and its operands' converted values.

Replacements are recorded, and carried out when the conversion ends. Until then, an op that has
yet to be converted keeps its original operands, their types and their definitions.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from irkit.core.builtin import UnrealizedConversionCast
from irkit.core.errors import IRError, plural
from irkit.core.interfaces.structure import Branch
from irkit.core.ir.attribute import Type
from irkit.core.ir.block import Block
from irkit.core.ir.builder import Builder
from irkit.core.ir.changes import THREAD, announce_change
from irkit.core.ir.erasure import erase_all
from irkit.core.ir.operation import Op
from irkit.core.ir.value import Value, as_value, types_of
from irkit.core.rewrite.casts import before_casts, reconcile_casts
from irkit.core.rewrite.rewriter import Rewriter, inherit_name
from irkit.core.rewrite.type_conversion import TypeConverter
from irkit.core.target import Target
from irkit.core.text.lexical import types_text

# As `Replacement`, but a result may become several values: in a list of its own, or in one flat
# list for all results.
Converted: TypeAlias = Op | Value | Sequence[Op | Value | Sequence[Op | Value]]


class DialectConversionRewriter(Rewriter):
    __slots__ = ("_casts", "_old_types", "_replacements", "_retired", "converter", "removed")

    def __init__(self, converter: TypeConverter) -> None:
        super().__init__()
        self.converter = converter
        self.removed: dict[Op, None] = {}
        self._replacements: dict[Value, Sequence[Value]] = {}
        self._casts: list[Op] = []
        self._old_types: dict[Block, tuple[Type, ...]] = {}
        # Holds replaced block arguments while unconverted ops still use them.
        self._retired = Block()

    @property
    def target(self) -> Target:
        return self.converter.target

    def convert_type(self, type: Type) -> Any:
        """The one type that `type` becomes."""
        return self.converter.convert(type)

    def replace(self, op: Op, replacement: Converted) -> None:
        """Replace the results of `op` by values of their converted types, and erase `op`."""
        flat = _flatten(replacement)
        counts = [len(self.converter.expand(result._type)) for result in op._results]
        if len(flat) == len(counts) != sum(counts):
            counts = [1] * len(flat)
        if len(flat) != sum(counts):
            raise op.error(
                f"needs {plural(sum(counts), 'value')} in its place, but got {len(flat)}"
            )
        for listener in THREAD.state.listeners:
            listener.replacing(op, flat)
        start = 0
        for result, count in zip(op._results, counts, strict=True):
            self._record(result, flat[start : start + count])
            start += count
        self.erase(op)

    def replace_uses(self, old: Value, new: Value | Op) -> None:
        self._record(old, [as_value(new)])

    def _record(self, old: Value, new: Sequence[Value]) -> None:
        wanted = self.converter.expand(old._type)
        found = types_of(new)
        if found != wanted and self.converter.expand_all(found) != wanted:
            raise IRError(
                f"{old.describe()} has the type {old._type}, which becomes {types_text(wanted)}, "
                f"but it is replaced by {types_text(found)}"
            )
        if old in self._resolve(new):
            raise IRError(f"{old.describe()} cannot be replaced by itself")
        if len(new) == 1:
            inherit_name(old, new[0])
        self._replacements[old] = new

    def erase(self, op: Op) -> None:
        """Take `op` out. Ops that use its results must be replaced or erased too."""
        self._step_past(op)
        self.removed.update(dict.fromkeys(op.walk() if op._regions else [op]))
        op.detach()

    def convert_arguments(self, block: Block) -> None:
        """Give `block` arguments of converted types now. The driver does so after `rewrite`."""
        old_arguments = block._arguments
        old_types = types_of(old_arguments)
        if self.converter.expand_all(old_types) == old_types:
            return
        announce_change(block.parent_op)
        self._old_types[block] = old_types
        arguments: list[Value] = []
        for old in old_arguments:
            types = self.converter.expand(old._type)
            if types == (old._type,):
                arguments.append(old)
                continue
            new = [Value(type, None, block, 0) for type in types]
            self._record(old, new)
            old._block = self._retired
            arguments += new
        for index, argument in enumerate(arguments):
            argument._index = index
        block._arguments = tuple(arguments)

    def _replace_arguments(self, block: Block, values: Sequence[Value]) -> None:
        for argument, value in zip(block._arguments, values, strict=True):
            self._record(argument, [value])
            argument._block = self._retired
        block._arguments = ()

    def _resolve(self, values: Sequence[Value]) -> Sequence[Value]:
        replacements = self._replacements
        while not replacements.keys().isdisjoint(values):
            values = [new for value in values for new in replacements.get(value, (value,))]
        return values

    def converted(self, value: Value) -> Sequence[Value]:
        """What `value` has become; a cast at the insertion point stands in until it has."""
        return self._as_types(self._resolve((value,)), self.converter.expand(value._type))

    def _as_types(self, values: Sequence[Value], types: tuple[Type, ...]) -> Sequence[Value]:
        found = before_casts(values, types)
        if found is not None and types_of(found := self._resolve(found)) == types:
            return found
        self._casts.append(UnrealizedConversionCast(values, types))
        return self._casts[-1]._results

    def finish(self) -> None:
        """Carry out the replacements, with casts for the ops that were not converted."""
        # Each user is changed once, however many of its successors or operands were converted.
        branches = [user for block in self._old_types if block._parent for user in block._users]
        for branch in dict.fromkeys(branches):
            if branch not in self.removed:
                self._bridge_branch(branch)
        replaced = [old for old in self._replacements if old._op is None or not old._op.erased]
        for user in dict.fromkeys([user for old in replaced for user in old._users]):
            if user not in self.removed:
                self._redirect_operands(user)
        erase_all([op for op in self.removed if not op.erased])
        reconcile_casts(self._casts)

    def _redirect_operands(self, user: Op) -> None:
        bridges: dict[Value, Value] = {}
        for old in dict.fromkeys(user._operands):
            new = self._resolve((old,))
            if types_of(new) != (old._type,):
                with Builder.before(user, location=user):
                    new = self._as_types(new, (old._type,))
            bridges[old] = new[0]
        user.operands = [bridges[old] for old in user._operands]

    def _bridge_branch(self, op: Op) -> None:
        branch = Branch.of(op)
        if branch is None:
            return
        passed: list[Sequence[Value]] = list(branch.successor_operands())
        stale = [
            number
            for number, successor in enumerate(op._successors)
            if types_of(passed[number]) == self._old_types.get(successor)
        ]
        with Builder.before(op, location=op):
            for number in stale:
                passed[number] = [new for old in passed[number] for new in self.converted(old)]
        if stale:
            branch.set_successor_operands(passed)


def _flatten(replacement: Converted) -> Sequence[Value]:
    if type(replacement) is Value:
        return (replacement,)
    if isinstance(replacement, Op):
        return replacement._results
    if not isinstance(replacement, Sequence):
        raise IRError(f"a lowering returns an op, a value or a list of them, not {replacement!r}")
    groups = [member if isinstance(member, Sequence) else [member] for member in replacement]
    return [as_value(member) for group in groups for member in group]


class OperandsInfo:
    """`operands_info[value]` is the converted value of an operand, or of an earlier value."""

    __slots__ = ("_op", "_origins", "_rewriter")

    def __init__(self, rewriter: DialectConversionRewriter, op: Op) -> None:
        self._rewriter = rewriter
        self._op = op
        self._origins: dict[Value, Value] = {}

    def __getitem__(self, value: Value) -> Value:
        converted = self._converted(value)
        if len(converted) != 1:
            raise self._op.error(
                f"uses a {value._type}, which becomes {len(converted)} values; "
                "get them with `operands_info.expand([value])`"
            )
        return converted[0]

    def expand(self, values: Iterable[Value]) -> list[Value]:
        """All that `values` have become, in one list."""
        return [new for value in values for new in self._converted(value)]

    def lookup_most_recent_type(self, value: Value) -> Any:
        """The type from before conversion, of an operand or of a value that it became."""
        if value in self._op._operands:
            return value._type
        return self._origins.get(value, value)._type

    def _converted(self, value: Value) -> Sequence[Value]:
        converted = self._rewriter.converted(value)
        for new in converted:
            self._origins[new] = value
        return converted
