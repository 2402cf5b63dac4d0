"""Lists such as `[4, %n, 1]`, kept as their static entries, with None where an operand stands."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any, TypeAlias

from irkit.core import Attribute, Codec, IRError, Op, Parser, Printer, Value, ValueLike, as_value
from irkit.core.builtin import DenseArrayAttr, i64, index
from irkit.core.errors import plural

Mixed: TypeAlias = Sequence[int | ValueLike]

# MLIR's mark for a dynamic entry.
_DYNAMIC = i64.minimum


class _ExtentsCodec(Codec):
    description = "an array of i64"

    def coerce(self, value: Any) -> tuple[int | None, ...]:
        for extent in value:
            if extent is not None and not _DYNAMIC < extent <= i64.maximum:
                raise IRError(f"{extent} does not fit in an index")
        return tuple(value)

    def to_attribute(self, value: Any) -> Attribute:
        return DenseArrayAttr(i64, tuple([_DYNAMIC if each is None else each for each in value]))

    def from_attribute(self, attribute: Attribute) -> tuple[int | None, ...]:
        if not isinstance(attribute, DenseArrayAttr) or attribute.element_type is not i64:
            raise self.mismatch(attribute)
        return tuple([None if each == _DYNAMIC else each for each in attribute.values])


Extents = Annotated[tuple[int | None, ...], _ExtentsCodec()]


def merged(static: Iterable[int | None], dynamic: Iterator[Any]) -> tuple[Any, ...]:
    """The whole list, which takes from `dynamic` as many entries as it needs."""
    return tuple([next(dynamic) if entry is None else entry for entry in static])


def static_entries(entries: Mixed) -> tuple[int | None, ...]:
    return tuple([entry if isinstance(entry, int) else None for entry in entries])


def dynamic_entries(entries: Mixed) -> list[Value]:
    return [as_value(entry) for entry in entries if not isinstance(entry, int)]


def require_entries(
    op: Op, noun: str, static: Sequence[int | None], dynamic: Sequence[Value], count: int
) -> None:
    if len(static) != count:
        raise op.error(f"needs {plural(count, noun)}, but has {len(static)}")
    if static.count(None) != len(dynamic):
        marked = plural(static.count(None), f"dynamic {noun}")
        raise op.error(f"has {marked}, but {plural(len(dynamic), 'operand')} for them")


def parse_mixed(parser: Parser) -> list[int | Value]:
    def entry() -> int | Value:
        if not parser.at("%"):
            return parser.integer()
        value = parser.operand()
        parser.check_type(value, index)
        return value

    return parser.delimited("[]", entry)


def mixed_text(printer: Printer, entries: Iterable[int | Value]) -> str:
    texts = [str(entry) if isinstance(entry, int) else printer.names[entry] for entry in entries]
    return f"[{', '.join(texts)}]"
