"""Reading a line at a time what has been read before with other names.

Most lines of a program differ from an earlier one only in the names of values and blocks. The
shape of a line is its text without those names, with the token that follows it, which is all
that a parser can look at. Once the parser has read a shape, an op is made from it directly. This
serves every op alike: generic or custom, with a format string or a parser of its own.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from irkit.core.ir.attribute import Type
from irkit.core.ir.block import Block
from irkit.core.ir.operation import NamedAttributes, Op, assemble
from irkit.core.ir.value import Value
from irkit.core.text.lexical import BLANK, RESULTS_AHEAD, SUFFIX
from irkit.core.text.scanner import Scanner
from irkit.core.text.scopes import Scopes

_line = re.compile(rf"([^\n]{{1,400}}+)\n{BLANK}(?=(%(?={RESULTS_AHEAD})|[\w$.]++|.{{0,2}}))").match
_split_at_names = re.compile(rf"%({SUFFIX}(?:#[0-9]+)?)").split


class _Shape(NamedTuple):
    cls: type[Op]
    # For each operand, which of the line's names it is, and the type that it must have.
    operands: tuple[tuple[int, Type], ...]
    successors: tuple[int, ...]
    result_types: tuple[Type, ...]
    properties: tuple[Any, ...]
    attributes: NamedAttributes


class LineShapes:
    def __init__(self, scanner: Scanner, scopes: Scopes) -> None:
        self._scanner = scanner
        self._scopes = scopes
        # By default dialect. None marks a shape seen once: most of those never come again.
        self._shapes: dict[str, dict[tuple[str, ...], _Shape | None]] = {}
        self._unread: tuple[tuple[str, ...], int, int, int] | None = None

    def read_known_lines(self) -> None:
        """Make ops for as many lines as possible. The parser takes the first that is left."""
        self._unread = None
        scope = self._scopes.current
        block = scope.block
        if block is None:
            return
        shapes = self._shapes.setdefault(scope.default_dialect, {})
        values, forward = self._scopes.values, self._scopes.forward
        source, text, position = self._scanner.source, self._scanner.text, self._scanner.position
        while line := _line(text, position):
            # A newline cannot be in the line, so it tells a block's name from a value's.
            parts = _split_at_names(line[1].replace("^", "\n%"))
            names = parts[1::2]
            key = (line[2], *parts[::2])
            shape = shapes.get(key)
            if shape is None:
                if key in shapes:
                    self._unread = key, len(names), position, line.end()
                shapes[key] = None
                break
            cls, wanted, successors, result_types, properties, attributes = shape
            operands = []
            for index, operand_type in wanted:
                operand = values.get(names[index])
                if operand is None or operand._type is not operand_type:
                    break
                operands.append(operand)
            if len(operands) < len(wanted) or (result_types and "#" in names[0]):
                break
            if successors and "#" in line[1]:
                break
            blocks = (
                [scope.block_named(names[at], position) for at in successors] if successors else ()
            )
            op = assemble(cls, tuple(operands), result_types, properties, attributes, (), blocks)
            op._origin = source
            op._offset = position
            block._link(op)
            for result in op._results:
                name = names[result._index]
                if name in values or name in forward:
                    self._scopes.define(name, result, position)
                else:
                    values[name] = result
                    if not name.isdigit():
                        result._name = name
            position = line.end()
        self._scanner.position = position

    def learn(self, op: Op, mentions: Sequence[Value | Block]) -> None:
        """Remember the line that the parser has just read as `op`, if it was the whole op.

        `mentions` are the operands and successors in the order of the text.
        """
        if self._unread is None:
            return
        key, name_count, start, end = self._unread
        self._unread = None
        if (start, end) != (op._offset, self._scanner.position) or len(op._results) > 1:
            return
        indices = {target: index for index, target in enumerate(mentions, len(op._results))}
        used = {*op._operands, *op._successors}
        if len(op._results) + len(indices) != name_count or used != indices.keys():
            return
        self._shapes[self._scopes.current.default_dialect][key] = _Shape(
            type(op),
            tuple((indices[operand], operand._type) for operand in op._operands),
            tuple(indices[block] for block in op._successors),
            tuple(result._type for result in op._results),
            op._properties,
            op._attributes,
        )
