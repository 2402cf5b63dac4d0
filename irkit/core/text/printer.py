"""Writing IR as text."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from irkit.core.builtin import Module, UnregisteredOp
from irkit.core.builtin.attributes import dictionary_text
from irkit.core.collector import collector_paused
from irkit.core.define.specifiers import RegionRules
from irkit.core.errors import IRError
from irkit.core.interfaces.structure import DefaultDialect, IsolatedFromAbove
from irkit.core.ir.block import Block
from irkit.core.ir.operation import Op
from irkit.core.ir.region import Region
from irkit.core.ir.value import Value
from irkit.core.scoping import truncate
from irkit.core.text.lexical import location_text, quote, result_types_text
from irkit.core.text.naming import Names
from irkit.core.text.resources import section_text
from irkit.core.trampoline import Task, run_task

_DEEPEST_INDENT = 64
_NUMBERED = [f"%{number}" for number in range(256)]
_NEWLINES = ["\n" + "  " * depth for depth in range(_DEEPEST_INDENT + 1)]


class PrintedRegion(NamedTuple):
    region: Region
    entry_arguments: bool


# What `print_syntax` returns: a string, or for an op with regions, strings and regions.
Printed: TypeAlias = str | Sequence[str | PrintedRegion]
_Form: TypeAlias = tuple[str, Callable[[Any, "Printer", Any], Printed]]


class Printer:
    """What an op's `print_syntax` writes with. `names[x]` is the text of a value or block."""

    def __init__(self, *, generic: bool = False, locations: bool = False) -> None:
        self.names = Names()
        self._generic = generic
        self._locations = locations
        self._output: list[str] = []
        # By default dialect, then class: the name to print, and what prints the rest.
        self._forms: dict[str, dict[type[Op], _Form]] = {}
        self._properties_text: dict[tuple[type[Op], tuple[Any, ...]], str] = {}

    def values(self, values: Iterable[Value | Block]) -> str:
        texts, names = self.names.texts, self.names
        return ", ".join([texts.get(value) or names[value] for value in values])

    def types_of(self, values: Iterable[Value]) -> str:
        return ", ".join([value._type._text for value in values])

    def typed_values(self, values: Sequence[Value]) -> str:
        """`%a, %b : i32, f32`, or nothing."""
        return f"{self.values(values)} : {self.types_of(values)}" if values else ""

    def successor_with_operands(self, block: Block, values: Sequence[Value]) -> str:
        return self.names[block] + (f"({self.typed_values(values)})" if values else "")

    def argument(self, argument: Value, attributes: str = "") -> str:
        """`%x: i32`, as a block or function declares it."""
        name = self.names.texts.get(argument) or self.names[argument]
        text = f"{name}: {argument._type._text}{attributes}"
        return f"{text} loc({location_text(argument.location)})" if self._locations else text

    def attributes(self, op: Op, shown: Collection[str] = (), keyword: bool = False) -> str:
        """The dictionary, with a space before it: all but the fields `shown` elsewhere."""
        entries = op.declaration.unwritten_properties(op, shown)
        if not entries and not op._attributes:
            return ""
        entries.update(op._attributes)
        return f" {'attributes ' if keyword else ''}{dictionary_text(entries)}"

    def region(self, region: Region, entry_arguments: bool = True) -> PrintedRegion:
        """A piece to return. Without `entry_arguments`, the op's own syntax must show them."""
        return PrintedRegion(region, entry_arguments)

    def regions(self, regions: Iterable[Region]) -> list[str | PrintedRegion]:
        """Pieces for regions with commas between."""
        pieces: list[str | PrintedRegion] = []
        for region in regions:
            pieces += (", ", self.region(region))
        return pieces[1:]

    def print(self, op: Op) -> str:
        with collector_paused:
            run_task(self._print_ops(op, op._next, 0, "builtin"))
        self._output[0] = self._output[0].removeprefix("\n")
        text = "".join(self._output)
        return text + section_text(op) if "dense_resource<" in text else text

    def _print_ops(self, op: Op | None, end: Op | None, depth: int, default_dialect: str) -> Task:
        names, texts, write = self.names, self.names.texts, self._output.append
        forms = self._forms.setdefault(default_dialect, {})
        indent, with_locations = _newline(depth), self._locations
        taken, scoped = names.taken, names.scoped
        # CPython 3.11 specializes a long loop only if it ends in an unconditional jump.
        while True:
            if op is end or op is None:
                return
            results = op._results
            if len(results) != 1 or (result := results[0]) in texts:
                defined = names.definition(op) if results else ""
            elif (wanted := result._name) is None:
                number = names.next_number
                names.next_number = number + 1
                defined = texts[result] = _NUMBERED[number] if number < 256 else f"%{number}"
            elif wanted in taken:
                defined = texts[result] = names.fresh(wanted, scoped)
            else:
                taken.add(wanted)
                scoped.append(wanted)
                defined = texts[result] = "%" + wanted
            try:
                name, function = form = forms[type(op)]
            except KeyError:
                name, function = form = forms[type(op)] = self._form(type(op), default_dialect)
            try:
                # An op with regions gives pieces, which it is too soon to ask for.
                printed = None if op._regions else function(op, self, texts)
            except Exception:
                printed = None
            if type(printed) is not str:
                write(f"{indent}{defined} = " if defined else indent)
                yield self._print_pieces(op, form, depth)
            elif defined:
                write(f"{indent}{defined} = {name}{printed}")
            else:
                write(f"{indent}{name}{printed}")
            if with_locations:
                write(f" loc({location_text(op.location)})")
            op = op._next

    def _form(self, cls: type[Op], default_dialect: str) -> _Form:
        declaration = cls.declaration
        if self._generic or not declaration.has_custom_form:
            return "", _generic_form
        short = cls.name.removeprefix(default_dialect + ".")
        may_shorten = "." not in short and (default_dialect != "builtin" or cls is Module)
        function = _written_form if declaration.has_written_syntax else declaration.printer
        return short if may_shorten else cls.name, function

    def _apply(self, form: _Form, op: Op) -> tuple[str, Printed]:
        """Names values that are defined further on, and prints a broken op in the generic form."""
        name, function = form
        try:
            printed = function(op, self, self.names)
        except Exception:
            if not name or _verifies(op):
                raise
            name, printed = "", _generic_form(op, self, self.names)
        return name, printed

    def _print_pieces(self, op: Op, form: _Form, depth: int) -> Task:
        names = self.names
        scoped, pinned, known = len(names.scoped), len(names.pinned), len(names.texts)
        number, argument = names.next_number, names.next_argument
        names.current_op = op
        name, printed = self._apply(form, op)
        names.current_op = None
        self._output.append(name)
        has_default = DefaultDialect in op.interfaces or isinstance(op, Module)
        default_dialect = op.dialect.name if name and has_default else ""
        rules = dict(zip(op._regions, op.declaration.region_rules(op), strict=True)) if name else {}
        for piece in [printed] if isinstance(printed, str) else printed:
            if isinstance(piece, str):
                self._output.append(piece)
            else:
                yield self._print_region(piece, rules.get(piece.region), depth, default_dialect)
        names.release(names.scoped, scoped)
        names.next_argument = argument
        if IsolatedFromAbove in op.interfaces:
            names.release(names.pinned, pinned)
            names.next_number = number
            names.suffixes.clear()
            if op._next is not None:
                # A table that stays small stays in the processor's cache.
                truncate(names.texts, known)

    def _print_region(
        self, piece: PrintedRegion, rules: RegionRules | None, depth: int, default_dialect: str
    ) -> Task:
        names, write = self.names, self._output.append
        scoped = len(names.scoped)
        blocks = piece.region.blocks
        names.name_blocks(blocks)
        write("{")
        for block in blocks:
            first, last = block._first, block._last
            is_implied = rules is not None and rules.single_block and block._next is None
            needs_label = piece.entry_arguments and (block._arguments or not (first or is_implied))
            if block._previous is not None or needs_label or block._users:
                write(_newline(depth) + self._block_header(block))
            end = last if last and rules and self._is_implied(last, rules) else None
            yield self._print_ops(first, end, depth + 1, default_dialect)
        write(_newline(depth) + "}")
        names.release(names.scoped, scoped)

    def _is_implied(self, op: Op, rules: RegionRules) -> bool:
        if type(op) is not rules.terminator:
            return False
        return not (op._operands or op._attributes or op._properties or self._locations)

    def _block_header(self, block: Block) -> str:
        for argument in block._arguments:
            if argument not in self.names.texts:
                self.names.name_argument(argument, self.names.scoped)
        label = self.names[block]
        if not block._arguments:
            return label + ":"
        return f"{label}({', '.join(map(self.argument, block._arguments))}):"

    def _generic_head(self, op: Op) -> tuple[str, str]:
        """The quoted name and the properties."""
        if isinstance(op, UnregisteredOp):
            name, properties = op._properties
            return quote(name), f" <{properties}>" if properties else ""
        key = (type(op), op._properties)
        text = self._properties_text.get(key)
        if text is None:
            entries = op.declaration.write_properties(op._properties)
            text = self._properties_text[key] = f" <{dictionary_text(entries)}>" if entries else ""
        return f'"{op.name}"', text


def _written_form(op: Op, printer: Printer, names: object) -> Printed:
    if problem := op.declaration.verifier(op):
        raise IRError(problem)
    return op.print_syntax(printer)


def _generic_form(op: Op, printer: Printer, names: Any) -> Printed:
    name, properties = printer._generic_head(op)
    successors = f"[{printer.values(op._successors)}]" if op._successors else ""
    head = f"{name}({', '.join(map(names.__getitem__, op._operands))}){successors}{properties}"
    attributes = " " + dictionary_text(dict(op._attributes)) if op._attributes else ""
    results = result_types_text([result._type for result in op._results])
    tail = f"{attributes} : ({printer.types_of(op._operands)}) -> {results}"
    if op._regions:
        return [head + " (", *printer.regions(op._regions), ")" + tail]
    return head + tail


def _verifies(op: Op) -> bool:
    try:
        op.verify()
    except IRError:
        return False
    return True


def _newline(depth: int) -> str:
    return _NEWLINES[depth if depth < _DEEPEST_INDENT else -1]
