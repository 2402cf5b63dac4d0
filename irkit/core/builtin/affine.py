"""Affine maps and sets. Nothing here computes with them, so they are kept as text."""

import functools
import re
from collections.abc import Mapping
from typing import Any, Self

from irkit.core.builtin.dialect import builtin
from irkit.core.errors import IRError
from irkit.core.ir.attribute import Attribute


class AffineMapAttr(Attribute, dialect=builtin, name="affine_map"):
    """An affine map, as the text between its angle brackets."""

    body: str

    @property
    def rank(self) -> int:
        return self.body.partition(")")[0].count("d")

    @classmethod
    def identity(cls, rank: int) -> Self:
        dimensions = ", ".join(f"d{number}" for number in range(rank))
        return cls(f"({dimensions}) -> ({dimensions})")

    @classmethod
    def canonical_parameters(cls, *parameters: Any) -> tuple[Any, ...]:
        return (_canonical_affine(parameters[0], "->"),)

    def _spell(self) -> str:
        return f"affine_map<{self.body}>"


class AffineSetAttr(Attribute, dialect=builtin, name="affine_set"):
    body: str

    @classmethod
    def canonical_parameters(cls, *parameters: Any) -> tuple[Any, ...]:
        return (_canonical_affine(parameters[0], ":"),)

    def _spell(self) -> str:
        return f"affine_set<{self.body}>"


_AFFINE_OPERATORS = ("+", "-", "*", "mod", "floordiv", "ceildiv", "<=", ">=", "==")


@functools.lru_cache(maxsize=256)
def _canonical_affine(body: str, separator: str) -> str:
    """`body` with MLIR's names for dimensions and symbols, and its spacing."""
    parts = re.fullmatch(rf"\(([^()]*)\)(?:\[([^\[\]]*)\])?{separator}(\(.*\))", _squeeze(body))
    if parts is None:
        raise IRError(f"expected (dimensions)[symbols] {separator} (expressions), not '{body}'")
    names = {
        name: f"{letter}{number}"
        for letter, declared in (("d", parts[1]), ("s", parts[2]))
        for number, name in enumerate(declared.split(",") if declared else ())
    }
    declared = re.findall(r"[^,]+", f"{parts[1]},{parts[2] or ''}")
    if len(declared) != len(names) or not all(map(str.isidentifier, names)):
        raise IRError(f"'{body}' must declare its dimensions and symbols by name, each once")
    dimensions, symbols = (
        ", ".join(name for name in names.values() if name[0] == letter) for letter in "ds"
    )
    head = f"({dimensions})[{symbols}]" if symbols else f"({dimensions})"
    return f"{head} {separator} {_spaced_expressions(parts[3], names)}"


def _spaced_expressions(text: str, names: Mapping[str, str]) -> str:
    spelled: list[str] = []
    follows_operand = False
    for token in re.findall(r"[\w$.]+|[<>=]=|\S", text):
        is_operand = token in names or token.isdigit()
        if follows_operand:
            fits = token in (*_AFFINE_OPERATORS, ",", ")")
        else:
            fits = is_operand or token in ("(", "-") or text == "()"
        if not fits:
            raise IRError(f"'{token}' cannot stand there in the affine expressions {text}")
        is_binary = follows_operand and token in _AFFINE_OPERATORS
        spelled.append(f" {token} " if is_binary else {**names, ",": ", "}.get(token, token))
        follows_operand = is_operand or token == ")"
    return "".join(spelled)


def _squeeze(text: str) -> str:
    return re.sub(r" ?([^\w$. ]) ?", r"\1", " ".join(text.split()))
