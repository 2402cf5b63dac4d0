"""Reading tokens straight from the text. The position is always at the start of one."""

import re
import string
from collections.abc import Callable, Collection
from typing import TypeVar

from irkit.core.errors import IRError, ParseError, suggestion
from irkit.core.location import SourceFile
from irkit.core.text.lexical import BLANK, IDENTIFIER, STRING, SUFFIX, unquote

T = TypeVar("T")
Matcher = Callable[[str, int], re.Match[str] | None]


def token(pattern: str) -> Matcher:
    """A matcher for `Scanner.take`, which also passes over the blank space that follows."""
    return re.compile(f"(?:{pattern}){BLANK}").match


_blank = re.compile(BLANK).match
_keyword = token(f"({IDENTIFIER})")
_string = token(f"({STRING})")
_integer = token(r"(-?)(?:0x([0-9A-Fa-f]+)|([0-9]+))")
_symbol = token(f"@(?:({SUFFIX})|({STRING}))")
_next_token = re.compile(r"[%^@#!]?[\w$.]{1,40}|->|.", re.DOTALL).match
_WORD_CHARACTERS = frozenset(string.ascii_letters + string.digits + "_$.")
_PUNCTUATION = frozenset([*"()[]<>},:=", "->"])
LONGEST_DECIMAL = 4000


class Scanner:
    def __init__(self, source: SourceFile) -> None:
        self.source = source
        self.text = source.text
        self.position = 0
        self.skip_to(0)

    def skip_to(self, position: int) -> None:
        """Go on at the first token from `position`."""
        self.position = _blank(self.text, position).end()  # type: ignore[union-attr]

    def error(self, message: str, position: int | None = None) -> ParseError:
        """An error to raise, at `position` or the next token."""
        offset = self.position if position is None else position
        return ParseError(message, self.source.locate(min(offset, len(self.text.rstrip()))))

    def expected(self, what: str) -> ParseError:
        found = _next_token(self.text, self.position)
        return self.error(f"expected {what}, but found {repr(found[0]) if found else 'the end'}")

    def located(self, error: IRError, position: int) -> ParseError:
        """`error` as a parse error at `position`, unless it is one already."""
        if isinstance(error, ParseError):
            return error
        located = error.locate(self.source.locate(position))
        return ParseError.from_diagnostics(located.diagnostics)

    def take(self, matcher: Matcher) -> re.Match[str] | None:
        found = matcher(self.text, self.position)
        if found:
            self.position = found.end()
        return found

    def require(self, matcher: Matcher, what: str) -> re.Match[str]:
        found = matcher(self.text, self.position)
        if found is None:
            raise self.expected(what)
        self.position = found.end()
        return found

    # Punctuation and keywords

    def peek(self) -> str:
        """The next character; empty at the end."""
        return self.text[self.position : self.position + 1]

    def at(self, literal: str) -> bool:
        if not self.text.startswith(literal, self.position):
            return False
        if literal[-1].isalnum():
            end = self.position + len(literal)
            return self.text[end : end + 1] not in _WORD_CHARACTERS
        return literal != "{" or not self.text.startswith("{-#", self.position)

    def accept(self, literal: str) -> bool:
        """Pass over `literal` if it is next."""
        text, end = self.text, self.position + len(literal)
        if not text.startswith(literal, self.position):
            return False
        if literal not in _PUNCTUATION and not self.at(literal):
            return False
        # Most tokens are followed by one space or none, which needs no regular expression.
        if text[end : end + 1] == " ":
            end += 1
        if text[end : end + 1] in " \t\r\n/":
            end = _blank(text, end).end()  # type: ignore[union-attr]
        self.position = end
        return True

    def expect(self, literal: str) -> None:
        if not self.accept(literal):
            raise self.expected(f"'{literal}'")

    def at_closer(self) -> bool:
        return self.peek() in ")]}>,:"

    def peek_keyword(self) -> str:
        """The next token if it is a bare word, else empty."""
        found = _keyword(self.text, self.position)
        return found[1] if found else ""

    def keyword(self) -> str:
        return self.require(_keyword, "a keyword")[1]

    def one_of(self, words: Collection[str]) -> str:
        word = self.peek_keyword()
        if word not in words:
            raise self.expected(
                " or ".join(f"'{each}'" for each in words) + suggestion(word, words)
            )
        return self.keyword()

    def accept_comma_before(self, words: Collection[str]) -> bool:
        start = self.position
        if self.accept(",") and self.peek_keyword() in words:
            return True
        self.position = start
        return False

    # Literals

    def at_number(self) -> bool:
        return _integer(self.text, self.position) is not None

    def integer(self) -> int:
        start = self.position
        sign, hexadecimal, decimal = self.require(_integer, "an integer").groups()
        if decimal and len(decimal) > LONGEST_DECIMAL:
            raise self.error("write an integer this long in hexadecimal", start)
        value = int(decimal) if decimal else int(hexadecimal, 16)
        return -value if sign else value

    def string(self) -> str:
        start = self.position
        if self.at('"') and not _string(self.text, start):
            raise self.error("the string is not closed on its line")
        try:
            return unquote(self.require(_string, "a string")[1])
        except IRError as error:
            raise self.located(error, start) from None

    def keyword_or_string(self) -> str:
        return self.string() if self.at('"') else self.require(_keyword, "a name")[1]

    def symbol_name(self) -> str:
        found = self.require(_symbol, "a symbol such as '@name'")
        return found[1] or unquote(found[2])

    # Lists

    def separated(self, element: Callable[[], T]) -> list[T]:
        """One or more elements with commas between."""
        elements = [element()]
        while self.accept(","):
            elements.append(element())
        return elements

    def delimited(self, brackets: str, element: Callable[[], T]) -> list[T]:
        """Any number of elements between two `brackets`, such as "()"."""
        self.expect(brackets[0])
        if self.accept(brackets[1]):
            return []
        elements = self.separated(element)
        if not self.accept(brackets[1]):
            raise self.expected(f"',' or '{brackets[1]}'")
        return elements
