"""Reading types and attributes, and the aliases that stand for them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from irkit.core.builtin.attributes import DictAttr, OpaqueAttr, UnitAttr
from irkit.core.builtin.types import OpaqueType
from irkit.core.define.dialect import dialects
from irkit.core.errors import IRError, suggestion
from irkit.core.ir.attribute import Attribute, Type
from irkit.core.location import SourceFile
from irkit.core.text import builtin_attributes, builtin_types, dense, numbers
from irkit.core.text.lexical import IDENTIFIER, STRING, SUFFIX
from irkit.core.text.resources import Resources
from irkit.core.text.scanner import Scanner, token

T = TypeVar("T")

MAX_ATTRIBUTE_DEPTH = 100
MAX_ALIAS_TEXT = 1 << 24

# A type that is known to end here, so that its text can be looked up instead of parsed.
_SIMPLE_TYPE = r"!?[A-Za-z_][\w$.-]*+(?:<(?:[^<>\n]|<[^<>\n]{0,80}+>){0,120}+>)?+"
_TYPE_LIST = r"\([^()\n]{0,200}+\)"
_closed_type = token(rf"({_SIMPLE_TYPE}|{_TYPE_LIST} -> (?:{_SIMPLE_TYPE}|{_TYPE_LIST}))(?!\s*<)")
_prefixed_name = re.compile(f"[#!]({SUFFIX})").match
_BODY_PIECE = re.compile(rf"{STRING}|->|[#!]{SUFFIX}|[<(\[{{}}\])>]|\"")
_BODY_PIECE_OR_COMMENT = re.compile(rf"{_BODY_PIECE.pattern}|//[^\n]*")
_is_dialect_name = re.compile(IDENTIFIER).fullmatch
_is_named_body = re.compile(r"[A-Za-z][A-Za-z0-9_.]*(?:<[^<>]*>)?").fullmatch
_CLOSERS = {"<": ">", "(": ")", "[": "]", "{": "}"}

UNREGISTERED_HINT = "load it, or allow unregistered dialects"


class AttributeParser(Scanner):
    """What `parse_syntax` of a type or attribute gets."""

    def __init__(self, source: SourceFile, allow_unregistered: bool = False) -> None:
        super().__init__(source)
        self.allow_unregistered = allow_unregistered
        self.resources = Resources(source)
        self.aliases: dict[str, Attribute] = {}
        self.distinct: dict[int, Attribute] = {}
        self._alias_depths: dict[str, int] = {}
        self._types_by_text: dict[str, Type] = {}
        self._depth = 0
        self._deepest = 0

    def nested(self, parse: Callable[[AttributeParser], T]) -> T:
        """Run `parse` one level further in, and give its errors a place."""
        start = self.position
        if self._depth >= self._deepest:
            self._descend(1)
        self._depth += 1
        try:
            return parse(self)
        except IRError as error:
            raise self.located(error, start) from None
        finally:
            self._depth -= 1

    def _descend(self, levels: int) -> None:
        if self._depth + levels > self._deepest:
            self._deepest = self._depth + levels
            if self._deepest > MAX_ATTRIBUTE_DEPTH:
                raise self.error(f"types and attributes nest at most {MAX_ATTRIBUTE_DEPTH} deep")

    # Types

    def at_type(self) -> bool:
        return self.peek() in ("!", "(") or builtin_types.is_type_keyword(self.peek_keyword())

    def type(self) -> Type:
        closed = _closed_type(self.text, self.position)
        if closed and (known := self._types_by_text.get(closed[1])):
            self.position = closed.end()
            return known
        parse = AttributeParser._dialect_type if self.at("!") else builtin_types.parse_type
        parsed = self.nested(parse)
        # An alias is left out, so that its depth is counted wherever it is used.
        if closed and closed.end() == self.position and not self._mentions_alias(closed[1]):
            self._types_by_text[closed[1]] = parsed
        return parsed

    def _mentions_alias(self, text: str) -> bool:
        return bool(self.aliases) and any(
            name in self.aliases for name in _BODY_PIECE.findall(text)
        )

    def types(self) -> tuple[Type, ...]:
        """Any number of types with commas between."""
        return tuple(self.separated(self.type)) if self.at_type() else ()

    def result_types(self) -> tuple[Type, ...]:
        """What follows `->`: one type, or a list in parentheses."""
        return tuple(self.delimited("()", self.type)) if self.at("(") else (self.type(),)

    def only_type(self, types: Sequence[Type], required: bool) -> Type | None:
        if len(types) > 1 or (required and not types):
            raise self.error(f"expected one type before this, but found {len(types)}")
        return types[0] if types else None

    def _dialect_type(self) -> Type:
        parsed = self._dialect_item()
        assert isinstance(parsed, Type)
        return parsed

    # Attributes

    def at_attribute(self) -> bool:
        if self.peek() in ('"', "[", "{", "@", "#") or self.at_number() or self.at_type():
            return True
        return self.peek_keyword() in builtin_attributes.KEYWORDS

    def attribute(self) -> Attribute:
        if self.text.startswith("#", self.position):
            return self.nested(AttributeParser._dialect_item)
        return self.nested(builtin_attributes.parse_attribute)

    def typed_literal(self, type: Type) -> Attribute:
        """A number with no `: type` after it, as an attribute of `type`."""
        return self.nested(lambda parser: numbers.number_attribute(numbers.literal(parser), type))

    def typed_elements(self, type: Type) -> Attribute:
        """`dense<...>` or the like, with no `: type` after it, as an attribute of `type`."""
        return self.nested(lambda parser: dense.ELEMENTS[self.one_of(dense.ELEMENTS)](parser, type))

    def dictionary(self) -> dict[str, Attribute]:
        entries: dict[str, Attribute] = {}

        def entry() -> None:
            start = self.position
            name = self.keyword_or_string()
            if name in entries or not name:
                raise self.error(f"the attribute name '{name}' is empty or given twice", start)
            entries[name] = self.attribute() if self.accept("=") else UnitAttr()

        self.delimited("{}", entry)
        return entries

    def optional_attributes(self, keyword: bool = False) -> dict[str, Attribute]:
        """An op's attribute dictionary if one is next; with `keyword`, after `attributes`."""
        if not self.text.startswith("attributes" if keyword else "{", self.position):
            return {}
        present = self.accept("attributes") if keyword else self.at("{")
        return self.dictionary() if present else {}

    def optional_dictionary(self) -> DictAttr:
        return DictAttr.from_mapping(self.optional_attributes())

    # What starts with `#` or `!`

    def define_alias(self) -> None:
        start = self.position
        name = self._prefixed()
        if "." in name or name in self.aliases:
            raise self.error(f"the alias '{name}' is defined twice, or has a '.' in it", start)
        self.expect("=")
        self._deepest = 0
        self.aliases[name] = self.type() if name[0] == "!" else self.attribute()
        self._alias_depths[name] = self._deepest
        if len(str(self.aliases[name])) > max(MAX_ALIAS_TEXT, 4 * len(self.text)):
            raise self.error(f"the alias '{name}' stands for too much text", start)

    def _prefixed(self) -> str:
        found = _prefixed_name(self.text, self.position)
        if found is None:
            raise self.expected("a name")
        self.skip_to(found.end())
        return found[0]

    def _dialect_item(self) -> Attribute:
        start = self.position
        spelt = self._prefixed()
        has_body = self.text.startswith("<", start + len(spelt))
        if "." not in spelt and not has_body:
            return self._alias(spelt, start)
        is_type = spelt[0] == "!"
        prefix, _, name = spelt[1:].partition(".")
        dialect = dialects.get(prefix)
        if dialect is None:
            if not self.allow_unregistered:
                hint = f"; {UNREGISTERED_HINT}{suggestion(prefix, dialects.names())}"
                raise self.error(f"the dialect '{prefix}' of {spelt} is not known{hint}", start)
            return self._opaque(spelt, has_body)
        table = dialect.types if is_type else dialect.attributes
        # `#dialect<name ...>` is another way to write `#dialect.name ...`.
        bracketed = not name and self.accept("<")
        if bracketed:
            name = self.peek_keyword()
        if name not in table:
            if self.allow_unregistered:
                self.skip_to(start + len(spelt))
                return self._opaque(spelt, has_body)
            kind = "type" if is_type else "attribute"
            hint = suggestion(name, table)
            raise self.error(f"the dialect '{prefix}' has no {kind} '{name}'{hint}", start)
        if bracketed:
            self.keyword()
        parsed: Attribute = table[name].parse_syntax(self)
        if bracketed:
            self.expect(">")
        return parsed

    def _alias(self, name: str, start: int) -> Attribute:
        if name not in self.aliases:
            hint = suggestion(name, self.aliases)
            raise self.error(f"the alias '{name}' is not defined{hint}", start)
        self._descend(self._alias_depths[name] - 1)
        return self.aliases[name]

    def _opaque(self, spelt: str, has_body: bool) -> Attribute:
        if not _is_dialect_name(spelt[1:].partition(".")[0]):
            raise IRError(f"{spelt} does not start with the name of a dialect")
        body = self.bracketed_text("<", comments=False) if has_body else None
        text = spelt if body is None else f"{spelt}<{body}>"
        if body and "." not in spelt and _is_named_body(body):
            text = f"{spelt}.{body}"
        if spelt[0] == "!":
            return OpaqueType(text)
        return OpaqueAttr(text, self.type() if self.accept(":") else None)

    def bracketed_text(self, opener: str, comparisons: bool = False, comments: bool = True) -> str:
        """The raw text between `opener` and its closer, with aliases written out.

        With `comparisons`, a `<` or `>` inside parentheses is no bracket. Without `comments`,
        `//` is plain text, as it is to MLIR in the body of an unknown type or attribute.
        """
        start = self.position
        if not self.at(opener):
            raise self.expected(f"'{opener}'")
        closers: list[str] = []
        pieces: list[str] = []
        copied = start + 1
        pattern = _BODY_PIECE_OR_COMMENT if comments else _BODY_PIECE
        for piece in pattern.finditer(self.text, start):
            found = piece[0]
            if comparisons and len(closers) > 1 and found in "<>":
                continue
            if found == '"':
                raise self.error("the string is not closed on its line", piece.start())
            if found in self.aliases and not self.text.startswith("<", piece.end()):
                pieces += (self.text[copied : piece.start()], str(self.aliases[found]))
                copied = piece.end()
            elif found in _CLOSERS:
                closers.append(_CLOSERS[found])
            elif found in ">)]}" and found != closers.pop():
                raise self.error(f"unbalanced '{found}'", piece.start())
            if not closers:
                self.skip_to(piece.end())
                return "".join(pieces) + self.text[copied : piece.start()]
        raise self.error(f"this '{opener}' is not closed", start)
