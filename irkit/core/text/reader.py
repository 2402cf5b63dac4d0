"""Reading a file: ops, regions and blocks, with a stack of its own in place of recursion."""

from __future__ import annotations

from types import GeneratorType
from typing import Any

import attrs

from irkit.core.builtin import DictAttr, FunctionType, Module, UnregisteredOp
from irkit.core.define.dialect import dialects, find_op_class
from irkit.core.errors import IRError, plural, suggestion
from irkit.core.interfaces.structure import DefaultDialect, IsolatedFromAbove, Terminator
from irkit.core.ir.attribute import Attribute, Type
from irkit.core.ir.block import Block
from irkit.core.ir.builder import detached
from irkit.core.ir.operation import Op
from irkit.core.ir.region import Region
from irkit.core.ir.value import Value
from irkit.core.location import SourceFile
from irkit.core.text.attribute_parser import UNREGISTERED_HINT, AttributeParser
from irkit.core.text.lexical import BLANK, IDENTIFIER, SUFFIX
from irkit.core.text.line_shapes import LineShapes
from irkit.core.text.locations import parse_location
from irkit.core.text.parser import Argument, Parser, ParsingRegions, RegionRequest, block_label
from irkit.core.text.resources import read_section
from irkit.core.text.scanner import token

_result = token(rf"%({SUFFIX}){BLANK}(?::{BLANK}([0-9]{{1,9}}){BLANK})?([,=])")
_op_name = token(f"({IDENTIFIER})")
_CUSTOM_FORM_HINT = "load it, or write the op in the generic form and allow unregistered dialects"


def parse(
    text: str, *, allow_unregistered: bool = False, filename: str = "<string>", first_line: int = 1
) -> Module:
    """The module that `text` holds. Ops that are not in one are put in one. It is not verified."""
    if not isinstance(text, str):
        raise IRError(f"`parse` takes a str, not {text!r:.80}; `irkit.load` reads a file")
    source = SourceFile(filename, text.removeprefix("\ufeff"), first_line)
    with detached():
        return _Reader(Parser(source, allow_unregistered)).read()


def parse_attribute(text: str, *, allow_unregistered: bool = False) -> Attribute:
    parser = AttributeParser(SourceFile("<string>", text), allow_unregistered)
    parsed = parser.attribute()
    if parser.peek():
        raise parser.expected("the end")
    return parsed


def parse_type(text: str, *, allow_unregistered: bool = False) -> Type:
    parsed = parse_attribute(text, allow_unregistered=allow_unregistered)
    if not isinstance(parsed, Type):
        raise IRError(f"{parsed} is an attribute, not a type")
    return parsed


@attrs.define
class _OpenOp:
    """An op whose parser waits for a region to be read."""

    cls: type[Op]
    start: int
    results: list[tuple[str, int]]
    parsing: ParsingRegions[Op]
    is_custom: bool
    regions: list[Region] = attrs.Factory(list)


class _Reader:
    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self.scopes = parser.scopes
        self.shapes = LineShapes(parser, parser.scopes)
        self.open_ops: list[_OpenOp] = []
        self.classes: dict[tuple[str, str], type[Op]] = {}
        self.written_locations: list[tuple[Op | Value, int]] = []

    def read(self) -> Module:
        module = Module()
        module._origin, module._offset = self.parser.source, 0
        self.scopes.open(module.body, "builtin")
        block = self.scopes.current.current_block()
        try:
            while self._read_next():
                pass
        except IRError as error:
            raise self.parser.located(error, self.parser.op_start) from None
        self.scopes.close(isolated=True)
        self._read_locations()
        only = block._first
        if isinstance(only, Module) and only is block._last:
            block._unlink(only)
            return only
        return module

    def _read_next(self) -> bool:
        parser = self.parser
        self.shapes.read_known_lines()
        first = parser.peek()
        if not self.open_ops:
            if first in ("#", "!"):
                parser.define_alias()
            elif first == "{":
                read_section(parser)
            elif first:
                self._read_op()
            return bool(first)
        if first == "}":
            self._close_region()
        elif first == "^":
            self._read_block_header()
        elif first:
            self._read_op()
        else:
            opened = parser.source.locate(self.scopes.current.start)
            raise parser.expected("'}'").note("to close this region", opened)
        return True

    # Ops

    def _read_op(self) -> None:
        parser = self.parser
        start = parser.op_start = parser.position
        parser.mentions.clear()
        results = self._read_results() if parser.text[start] == "%" else []
        name = parser.take(_op_name)
        parsed: Any
        if name:
            cls = self._custom_class(name[1], name.start())
            parsed = cls.parse_syntax(parser)
        elif parser.at('"'):
            position = parser.position
            full_name = parser.string()
            cls = self._generic_class(full_name, position)
            parsed = self._read_generic(cls, full_name)
        else:
            raise parser.expected("an op")
        if isinstance(parsed, GeneratorType):
            self._resume(_OpenOp(cls, start, results, parsed, is_custom=name is not None))
        else:
            self._finish(parsed, start, results)

    def _read_results(self) -> list[tuple[str, int]]:
        results = []
        while True:
            result = self.parser.take(_result)
            if result is None:
                self.parser.argument()
                raise self.parser.expected("'='")
            results.append((result[1], int(result[2] or 1)))
            if result[3] == "=":
                return results

    def _custom_class(self, name: str, position: int) -> type[Op]:
        default = self.scopes.current.default_dialect
        cls = self.classes.get((default, name))
        if cls is not None:
            return cls
        candidates = [name] if "." in name else [f"{default}.{name}", f"builtin.{name}"]
        cls = next(filter(None, map(find_op_class, candidates)), None)
        if cls is None:
            raise self._unknown_op(candidates[0], position, _CUSTOM_FORM_HINT)
        if not cls.declaration.has_custom_form:
            problem = f"'{name}' has no custom form; write \"{name}\"(...) : (...) -> (...)"
            raise self.parser.error(problem, position)
        self.classes[default, name] = cls
        return cls

    def _generic_class(self, name: str, position: int) -> type[Op]:
        cls = self.classes.get(('"', name)) or find_op_class(name)
        if cls is None and not (self.parser.allow_unregistered and name):
            raise self._unknown_op(name, position, UNREGISTERED_HINT)
        return self.classes.setdefault(('"', name), cls or UnregisteredOp)

    def _unknown_op(self, name: str, position: int, remedy: str) -> IRError:
        prefix, _, rest = name.partition(".")
        dialect = dialects.get(prefix)
        if dialect is None:
            hint = f"; {remedy}{suggestion(prefix, dialects.names())}"
            return self.parser.error(f"the dialect of the op '{name}' is not known{hint}", position)
        hint = suggestion(rest, dialect.ops)
        return self.parser.error(f"the dialect '{prefix}' has no op '{rest}'{hint}", position)

    def _read_generic(self, cls: type[Op], name: str) -> ParsingRegions[Op]:
        parser = self.parser
        operands = parser.delimited("()", parser.operand)
        successors = parser.delimited("[]", parser.successor) if parser.at("[") else []
        properties = None
        if parser.accept("<"):
            properties = parser.attribute()
            parser.expect(">")
        regions: list[Region] = []
        if parser.accept("("):
            while not regions or parser.accept(","):
                regions.append(Region())
                yield parser.region(regions[-1])
            parser.expect(")")
        attributes = parser.optional_attributes()
        parser.expect(":")
        if not parser.at("(") and not parser.at("!"):
            raise parser.expected("the op's function type")
        type = parser.type()
        if not isinstance(type, FunctionType):
            raise IRError(f"an op's type is a function type, unlike {type}")
        parser.check_types(operands, type.inputs)
        if cls is UnregisteredOp:
            return UnregisteredOp.build(
                name, operands, type.outputs, properties, attributes, regions, successors
            )
        if not isinstance(properties, DictAttr | None):
            raise IRError(f"the properties of '{name}' are a dictionary, unlike {properties}")
        return cls.create(
            operands,
            type.outputs,
            properties.entries if properties else {},
            attributes=attributes,
            regions=regions,
            successors=successors,
        )

    def _resume(self, open_op: _OpenOp) -> None:
        self.parser.op_start = open_op.start
        try:
            request = next(open_op.parsing)
        except StopIteration as finished:
            op: Op = finished.value
        else:
            self._open_region(open_op, request)
            return
        self._finish(op, open_op.start, open_op.results)
        if open_op.is_custom and op._regions:
            _add_implied(op, open_op.regions)

    def _finish(self, op: Op, start: int, results: list[tuple[str, int]]) -> None:
        parser = self.parser
        if not isinstance(op, Op):
            raise IRError(f"`parse_syntax` must return the op, but returned {op!r}")
        op._origin, op._offset = parser.source, start
        self.scopes.current.current_block()._link(op)
        if results:
            self._name_results(op, results)
        if written := parser.skip_location():
            self.written_locations.append((op, written))
        elif not op._regions:
            self.shapes.learn(op, parser.mentions)

    def _name_results(self, op: Op, results: list[tuple[str, int]]) -> None:
        if len(op._results) == len(results) == results[0][1] == 1:
            self.scopes.define(results[0][0], op._results[0], op._offset)
            return
        named = sum([count for _, count in results])
        if named != len(op._results):
            raise op.error(f"has {plural(len(op._results), 'result')}, but names for {named}")
        values = iter(op._results)
        for name, count in results:
            for number in range(count):
                self.scopes.define(f"{name}#{number}" if number else name, next(values), op._offset)

    # Regions and blocks

    def _open_region(self, open_op: _OpenOp, request: RegionRequest) -> None:
        parser = self.parser
        if not parser.at("{"):
            raise parser.expected("'{' to begin a region")
        has_default = DefaultDialect in open_op.cls.interfaces
        default = open_op.cls.dialect.name if has_default else self.scopes.current.default_dialect
        self.scopes.open(request.region, default)
        self.open_ops.append(open_op)
        open_op.regions.append(request.region)
        parser.expect("{")
        if request.arguments:
            if parser.at("^"):
                raise parser.error("the entry block has no label when the op names its arguments")
            self._define_arguments(self.scopes.current.current_block(), list(request.arguments))

    def _close_region(self) -> None:
        open_op = self.open_ops.pop()
        self.scopes.close(isolated=IsolatedFromAbove in open_op.cls.interfaces)
        self.parser.expect("}")
        self._resume(open_op)

    def _read_block_header(self) -> None:
        parser, start = self.parser, self.parser.position
        if known := self.shapes.known_header():
            (label, *names), types = known
            for value in self._start_block(label, start)._append_arguments(types):
                self.scopes.define(names[value._index], value, start)
            return
        block = self._start_block(parser.require(block_label, "a block's name")[1], start)
        arguments = parser.delimited("()", parser.typed_argument) if parser.at("(") else []
        self._define_arguments(block, arguments)
        parser.expect(":")
        if not any(argument.location_position for argument in arguments):
            self.shapes.learn_header(block)

    def _start_block(self, name: str, position: int) -> Block:
        scope = self.scopes.current
        block = scope.block_named(name, position)
        if scope.undefined_blocks.pop(name, None) is None:
            raise self.parser.error(f"redefinition of the block ^{name}", position)
        if not name.removeprefix("bb").isdigit():
            block._name = name
        scope.start_block(block)
        return block

    def _define_arguments(self, block: Block, arguments: list[Argument]) -> None:
        values = block._append_arguments([argument.type for argument in arguments])
        for argument, value in zip(arguments, values, strict=True):
            self.scopes.define(argument.name, value, argument.position)
            if argument.location_position:
                self.written_locations.append((value, argument.location_position))

    def _read_locations(self) -> None:
        for owner, position in self.written_locations:
            self.parser.position = position
            location = parse_location(self.parser)
            if location.position() is None:
                location = attrs.evolve(location, written_at=owner.location.position())
            if isinstance(owner, Op):
                owner._origin = location
            elif owner._block is not None:
                owner._block.set_argument_location(owner, location)


def _add_implied(op: Op, written: list[Region]) -> None:
    """Add the empty blocks and terminators that a custom form leaves out."""
    requested = set(written)
    for region, rules in zip(op._regions, op.declaration.region_rules(op), strict=True):
        if rules.single_block and region._first is None and region in requested:
            region._link(Block())
        block = region._last
        if rules.terminator is None or block is None:
            continue
        last = block._last
        if last is None or Terminator not in last.interfaces:
            terminator = rules.terminator.create()
            terminator._origin, terminator._offset = op._origin, op._offset
            block._link(terminator)
