"""Structural equality of ops."""

from typing import Any

from irkit.core.ir.operation import Op
from irkit.core.ir.value import Value


def is_equivalent(left: Op, right: Op) -> bool:
    """Whether the ops differ only in names, locations and the identity of what they define."""
    counterparts: dict[Any, Any] = {}
    pairs = [(left, right)]
    for first, second in pairs:
        if not _match_definitions(first, second, counterparts, pairs):
            return False
    # Uses come second, since one may precede its definition.
    for first, second in pairs:
        used = (*first._operands, *first._successors)
        expected = tuple([counterparts.get(target, target) for target in used])
        if expected != (*second._operands, *second._successors):
            return False
    return True


def _match_definitions(
    first: Op, second: Op, counterparts: dict[Any, Any], pairs: list[tuple[Op, Op]]
) -> bool:
    if (
        type(first) is not type(second)
        or first._properties != second._properties
        or first._attributes != second._attributes
        or len(first._regions) != len(second._regions)
        or not _match_values(first._results, second._results, counterparts)
    ):
        return False
    for first_region, second_region in zip(first._regions, second._regions, strict=True):
        first_blocks, second_blocks = first_region.blocks, second_region.blocks
        if len(first_blocks) != len(second_blocks):
            return False
        for first_block, second_block in zip(first_blocks, second_blocks, strict=True):
            counterparts[first_block] = second_block
            first_ops, second_ops = first_block.ops, second_block.ops
            if len(first_ops) != len(second_ops):
                return False
            if not _match_values(first_block._arguments, second_block._arguments, counterparts):
                return False
            pairs.extend(zip(first_ops, second_ops, strict=True))
    return True


def _match_values(
    first: tuple[Value, ...], second: tuple[Value, ...], counterparts: dict[Any, Any]
) -> bool:
    if [value._type for value in first] != [value._type for value in second]:
        return False
    counterparts.update(zip(first, second, strict=True))
    return True
