"""Reading a line at a time what has been read before with other names.

Most lines of a program differ from an earlier one only in the names of values and blocks. The
shape of a line is its text without those names. Once the parser has read a shape as one op, with
the same token after it, which is all that a parser can look at, ops are made from it directly.
This serves every op alike: generic or custom, with a format string or a parser of its own.
"""

from __future__ import annotations

import bisect
import re
from collections.abc import Sequence
from itertools import accumulate
from operator import attrgetter
from typing import Any, NamedTuple

from irkit.core.ir.attribute import Type
from irkit.core.ir.block import Block
from irkit.core.ir.operation import NamedAttributes, Op, assemble
from irkit.core.ir.value import Value
from irkit.core.text.lexical import SUFFIX
from irkit.core.text.scanner import Scanner
from irkit.core.text.scopes import Scopes

# Text is cut into lines and names this much at a time, by a few calls that do it all in C.
_CHUNK = 1 << 15
_MOST_OPERANDS = 64
_MOST_SHAPES = 20_000
_HOLE = "\0"

# Looser than the real rule for names, which is slower, and so is applied only when learning.
_split_at_names = re.compile(r"%([A-Za-z0-9_$.#-]+)").split
_is_name = re.compile(rf"{SUFFIX}(?:#[0-9]+)?").fullmatch
_start_of_line = re.compile(rf"[ \t]*(?:({_HOLE})[{_HOLE}0-9:, \t]*=|([\w$.]+|//|[^\r]?))").match


class _Template(NamedTuple):
    """Numbers say which of the line's names is meant."""

    cls: type[Op]
    default_dialect: str
    operands: tuple[tuple[int, Type], ...]
    successors: tuple[int, ...]
    # Names that were the same in the line that was read, so that it is not known which is which.
    repeats: tuple[tuple[int, int], ...]
    result_types: tuple[Type, ...]
    properties: tuple[Any, ...]
    attributes: NamedAttributes


class _Shape:
    __slots__ = ("argument_types", "first_token", "indent", "name_count", "templates", "was_read")

    def __init__(self, text: str) -> None:
        start: Any = _start_of_line(text)
        self.indent: int = start.start(start.lastindex)
        # Empty for a line that is blank or a comment.
        self.first_token: str = "%results" if start[1] else start[2].replace("//", "")
        self.name_count = text.count(_HOLE)
        # Plain tuples, which unpack faster.
        self.templates: dict[str, tuple[Any, ...]] = {}
        self.argument_types: tuple[Type, ...] | None = None
        self.was_read = False


class _Shapes(dict[str, _Shape]):
    def __missing__(self, text: str) -> _Shape:
        shape = self[text] = _Shape(text)
        return shape


class _Chunk:
    """Whole lines of text. `starts`, `next_tokens` and `first_names` have an entry for each."""

    def __init__(self, text: str, start: int, known: _Shapes) -> None:
        self.end = text.rfind("\n", start, start + _CHUNK) + 1
        piece = text[start : max(self.end - 1, start)]
        if not piece or _HOLE in piece or piece.count("\r") > piece.count("\r\n") + 1:
            self.end = text.find("\n", start + _CHUNK * bool(piece)) + 1 or len(text) + 1
            piece = ""
        # With a `%` after it, a block's name is cut out too, and its `^` stays in the shape.
        parts = _split_at_names(piece.replace("^", "^^%"))
        self.names = parts[1::2]
        self.shapes = list(map(known.__getitem__, _HOLE.join(parts[::2]).split("\n")))
        lengths = [len(line) + 1 for line in piece.split("\n")]
        self.starts = list(accumulate(lengths, initial=start))
        self.first_names = list(accumulate(map(attrgetter("name_count"), self.shapes), initial=0))
        # What follows the last line is not known, so that line is left to the parser.
        tokens = self.next_tokens = [*map(attrgetter("first_token"), self.shapes[1:]), ""]
        if "" in tokens[:-1]:
            for number in reversed(range(len(tokens) - 1)):
                tokens[number] = tokens[number] or tokens[number + 1]


class LineShapes:
    def __init__(self, scanner: Scanner, scopes: Scopes) -> None:
        self._scanner = scanner
        self._scopes = scopes
        self._known = _Shapes()
        self._chunk = _Chunk(scanner.text, 0, self._known)
        # The line at whose start the parser is taking over.
        self._left_line: int | None = None

    def read_known_lines(self) -> None:
        """Make ops for as many lines as possible. The parser takes the first that is left."""
        scanner, chunk = self._scanner, self._chunk
        self._left_line = None
        if scanner.position >= chunk.end:
            if len(self._known) > _MOST_SHAPES:
                self._known.clear()
            start = max(scanner.text.rfind("\n", chunk.end, scanner.position) + 1, chunk.end)
            chunk = self._chunk = _Chunk(scanner.text, start, self._known)
        line = bisect.bisect_right(chunk.starts, scanner.position) - 1
        if line >= len(chunk.shapes):
            return
        shape = chunk.shapes[line]
        if chunk.starts[line] + shape.indent != scanner.position:
            return
        if shape.templates and (stop := self._make_ops(line)) != line:
            line = stop
            scanner.skip_to(chunk.starts[line])
            if not chunk.shapes[line].first_token:
                return
        self._left_line = line

    def _make_ops(self, first_line: int) -> int:
        """Returns the first line that it cannot make."""
        scope, chunk, source = self._scopes.current, self._chunk, self._scanner.source
        block, default_dialect = scope.current_block(), scope.default_dialect
        values, forward = self._scopes.values, self._scopes.forward
        shapes, next_tokens, names, starts = (
            chunk.shapes,
            chunk.next_tokens,
            chunk.names,
            chunk.starts,
        )
        first = chunk.first_names[first_line]
        for line in range(first_line, len(shapes)):
            shape = shapes[line]
            template = shape.templates.get(next_tokens[line])
            if template is None:
                if shape.first_token:
                    break
                first += shape.name_count
                continue
            cls, dialect, wanted, successors, repeats, result_types, properties, attributes = (
                template
            )
            operands: tuple[Value, ...] = ()
            for index, operand_type in wanted:
                operand = values.get(names[first + index])
                if operand is None or operand._type is not operand_type:
                    return line
                operands += (operand,)
            for index, other in repeats:
                if names[first + index] != names[first + other]:
                    return line
            name = names[first] if result_types else ""
            is_number = name.isdigit()
            if dialect != default_dialect or name in values or name in forward:
                break
            if name and not is_number and (name[0].isdigit() or "#" in name):
                break
            position = starts[line] + shape.indent
            blocks = self._blocks(successors, first, position) if successors else ()
            op = assemble(
                cls,
                operands,
                result_types,
                properties,
                attributes,
                (),
                blocks,
                source,
                position,
                block,
            )
            if name:
                result = values[name] = op._results[0]
                if not is_number:
                    result._name = name
            first += shape.name_count
        return line

    def _blocks(self, indices: tuple[int, ...], first: int, position: int) -> tuple[Block, ...]:
        names, block_named = self._chunk.names, self._scopes.current.block_named
        return tuple([block_named(names[first + index], position) for index in indices])

    def known_header(self) -> tuple[list[str], tuple[Type, ...]] | None:
        """If the line that was left is a known header, pass over it: its names, and their types."""
        line, chunk = self._left_line, self._chunk
        if line is None or (types := chunk.shapes[line].argument_types) is None:
            return None
        names = self._names_in(line)
        if not all(map(_is_name, names)) or "#" in "".join(names):
            return None
        self._scanner.skip_to(chunk.starts[line + 1])
        return names, types

    def learn_header(self, block: Block) -> None:
        if found := self._whole_line(1 + len(block._arguments)):
            self._chunk.shapes[found[0]].argument_types = tuple([a._type for a in block._arguments])

    def learn(self, op: Op, mentions: Sequence[Value | Block]) -> None:
        """Remember the line that the parser has just read as `op`, if it was the whole op.

        `mentions` are the operands and successors in the order of the text.
        """
        found = self._whole_line(len(op._results) + len(mentions))
        if found is None or len(op._results) > 1 or len(mentions) > _MOST_OPERANDS:
            return
        line, start = found
        shape, token = self._chunk.shapes[line], self._chunk.next_tokens[line]
        numbered = list(enumerate(mentions, len(op._results)))
        indices = {target: index for index, target in numbered}
        repeats = tuple([(at, indices[target]) for at, target in numbered if at != indices[target]])
        known = shape.templates.get(token)
        if (
            start != op._offset
            or bool(op._results) != (shape.first_token == "%results")
            or {*op._operands, *op._successors} != indices.keys()
            or (known and len(repeats) > len(_Template(*known).repeats))
        ):
            return
        template = _Template(
            type(op),
            self._scopes.current.default_dialect,
            tuple([(indices[operand], operand._type) for operand in op._operands]),
            tuple([indices[block] for block in op._successors]),
            repeats,
            tuple([result._type for result in op._results]),
            op._properties,
            op._attributes,
        )
        shape.templates[token] = tuple(template)

    def _whole_line(self, name_count: int) -> tuple[int, int] | None:
        """The line that was left, and its start, if the parser has read just that and all of it."""
        line, chunk = self._left_line, self._chunk
        if line is None:
            return None
        shape = chunk.shapes[line]
        if not shape.was_read:
            # Most shapes that are new, such as those of constants, never come again.
            shape.was_read = True
            return None
        following = line + 1
        while following < len(chunk.shapes) and not chunk.shapes[following].first_token:
            following += 1
        if following == len(chunk.shapes) or name_count != shape.name_count:
            return None
        is_whole = (
            self._scanner.position == chunk.starts[following] + chunk.shapes[following].indent
        )
        if is_whole and all(map(_is_name, self._names_in(line))):
            return line, chunk.starts[line] + shape.indent
        return None

    def _names_in(self, line: int) -> list[str]:
        chunk = self._chunk
        return chunk.names[chunk.first_names[line] : chunk.first_names[line + 1]]
