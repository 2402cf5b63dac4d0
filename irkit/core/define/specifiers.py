"""What may stand after the `=` of a field in an op's declaration."""

from collections.abc import Callable
from typing import Any, Literal

import attrs

# The default of a field that has none.
REQUIRED: Any = object()


@attrs.frozen
class RegionRules:
    graph: bool = False
    single_block: bool = False
    optional: bool = False
    terminator: Any = None
    needs_terminator: bool = True


@attrs.frozen
class Specifier:
    """`maker` is the function that made it, and `kinds` are the fields that it suits."""

    maker: str = "given"
    kinds: tuple[str, ...] = ("operand", "result", "property", "successor")
    init: bool = True
    default: Any = REQUIRED
    alias: str | None = None
    kw_only: bool = False
    source: str | None = None
    derive: Callable[[Any], Any] | None = None
    stored_name: str | None = None
    rules: RegionRules = RegionRules()


def given(*, alias: str | None = None, default: Any = REQUIRED, kw_only: bool = False) -> Any:
    """A field that the constructor takes, under the name `alias` if there is one."""
    return Specifier(alias=alias, default=default, kw_only=kw_only)


def infer(
    source: str | None = None,
    derive: Callable[[Any], Any] | None = None,
    *,
    init: Literal[False] = False,
) -> Any:
    """A result that has the type of the field `source`, or `derive` of it.

    `derive` gets the type of an operand or result, or the value of an attribute field.
    With no `source`, the result's constraint must be one exact type.
    """
    return Specifier("infer", ("result",), init, source=source, derive=derive)


def same_as(
    source: str,
    derive: Callable[[Any], Any] | None = None,
    *,
    default: Any = REQUIRED,
    kw_only: bool = False,
) -> Any:
    """An operand that must have the type of the field `source`, or `derive` of it."""
    return Specifier(
        "same_as", ("operand",), default=default, kw_only=kw_only, source=source, derive=derive
    )


def prop(*, name: str | None = None, default: Any = REQUIRED, kw_only: bool = False) -> Any:
    """An attribute field, called `name` in the generic form."""
    return Specifier("prop", ("property",), default=default, kw_only=kw_only, stored_name=name)


def successor(*, operands: str) -> Any:
    """A successor whose arguments are the values of the variadic operand field `operands`."""
    return Specifier("successor", ("successor",), source=operands)


def region(
    *,
    graph: bool = False,
    single_block: bool = False,
    optional: bool = False,
    terminator: type | None = None,
    needs_terminator: bool = True,
    init: Literal[False] = False,
) -> Any:
    """A region, which the constructor leaves empty.

    A `graph` is one block with no terminator and no order. An `optional` region may stay empty.
    `terminator` is the op that must end the one block; text may leave it out if it has no operands.
    """
    one_block = single_block or graph or terminator is not None or not needs_terminator
    rules = RegionRules(graph, one_block, optional, terminator, needs_terminator and not graph)
    return Specifier("region", ("region",), init, rules=rules)
