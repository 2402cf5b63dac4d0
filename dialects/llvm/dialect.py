"""The dialect, and the flags that its ops carry."""

import enum
from collections.abc import Collection
from typing import Annotated, Any

from irkit.core import Attribute, AttributeParser, Dialect, Op, prop
from irkit.core.builtin import DictAttr, i32
from irkit.core.define.codecs import EnumCodec
from irkit.dialects.meaning import FastMath as FastMath
from irkit.dialects.meaning import Overflow as Overflow

llvm = Dialect("llvm")


class FastMathAttr(Attribute, dialect=llvm, name="fastmath"):
    """The assumptions that a float op may make."""

    flags: FastMath


class WithOverflow(Op):
    overflow: Annotated[Overflow, i32] = prop(
        name="overflowFlags", default=Overflow.none, kw_only=True
    )


class WithFastMath(Op):
    fastmath: Annotated[FastMath, FastMathAttr] = prop(
        name="fastmathFlags", default=FastMath.none, kw_only=True
    )


class WithSignatureAttributes(Op):
    arg_attrs: tuple[DictAttr, ...] | None = prop(default=None, kw_only=True)
    res_attrs: tuple[DictAttr, ...] | None = prop(default=None, kw_only=True)


class KeywordCodec(EnumCodec):
    """An enum as this dialect spells it: words that C++ reserves start with an underscore."""

    def __init__(
        self, holds: type[enum.Enum], reserved: Collection[str] = (), quoted: bool = False
    ) -> None:
        super().__init__(holds)
        self.quoted = quoted
        self.words = {member: member.name.rstrip("_") for member in holds}
        self.words |= {m: "_" + word for m, word in self.words.items() if word in reserved}
        self.by_word = {word: member for member, word in self.words.items()}

    def parse(self, parser: AttributeParser) -> Any:
        start = parser.position
        word = parser.keyword_or_string()
        if word not in self.by_word:
            raise parser.error(f"expected one of {', '.join(self.by_word)}, not '{word}'", start)
        return self.by_word[word]

    def format(self, value: Any) -> str:
        return f'"{self.words[value]}"' if self.quoted else self.words[value]
