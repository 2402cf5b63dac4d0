"""How functions and globals are seen by the linker, and how functions are called."""

import enum
from typing import Annotated, TypeVar

from irkit.core import Attribute, Parser, Symbol, SymbolName, prop
from irkit.core.builtin import StringAttr
from irkit.dialects.llvm.dialect import llvm
from irkit.dialects.llvm.memory import WithAlignment

E = TypeVar("E", bound=enum.Enum)

# On a declaration: the name that the linker knows it by, where its own had to differ.
LINK_NAME = "irkit.link_name"


class Linkage(enum.Enum):
    external = enum.auto()
    private = enum.auto()
    internal = enum.auto()
    available_externally = enum.auto()
    linkonce = enum.auto()
    linkonce_odr = enum.auto()
    weak = enum.auto()
    weak_odr = enum.auto()
    common = enum.auto()
    appending = enum.auto()
    extern_weak = enum.auto()


class Visibility(enum.IntEnum):
    default = 0
    hidden = 1
    protected = 2


class UnnamedAddr(enum.IntEnum):
    none = 0
    local_unnamed_addr = 1
    unnamed_addr = 2


class CallingConvention(enum.Enum):
    ccc = enum.auto()
    fastcc = enum.auto()
    coldcc = enum.auto()


class LinkageAttr(Attribute, dialect=llvm, name="linkage"):
    """The linkage of a function or a global."""

    linkage: Linkage


class CallingConventionAttr(Attribute, dialect=llvm, name="cconv"):
    """The calling convention of a function or a call."""

    convention: CallingConvention


Convention = Annotated[CallingConvention, CallingConventionAttr]


def optional_keyword(parser: Parser, default: E) -> E:
    """The member of an enum that is next in the text, or else `default`."""
    members = type(default).__members__
    return members[parser.keyword()] if parser.peek_keyword() in members else default


def keywords_text(*members: enum.Enum) -> str:
    """Those of `members` that are not the first of their enum, each after a space."""
    return "".join(f" {each.name}" for each in members if each is not next(iter(type(each))))


class GlobalValue(WithAlignment, Symbol):
    """A function or a global."""

    sym_name: SymbolName
    linkage: Annotated[Linkage, LinkageAttr] = prop(default=Linkage.external, kw_only=True)
    linker_visibility: Visibility = prop(
        name="visibility_", default=Visibility.default, kw_only=True
    )
    unnamed_addr: UnnamedAddr = prop(default=UnnamedAddr.none, kw_only=True)
    dso_local: bool = prop(default=False, kw_only=True)
    section: str | None = prop(default=None, kw_only=True)

    @property
    def is_local(self) -> bool:
        return self.linkage in (Linkage.private, Linkage.internal)

    @property
    def link_name(self) -> str:
        given = self.attributes.get(LINK_NAME)
        return given.value if isinstance(given, StringAttr) else self.sym_name

    def visibility(self) -> str:
        return "private" if self.is_local else super().visibility()
