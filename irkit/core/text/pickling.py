"""A module is pickled as its text, so that it can go to another process at any size and depth."""

from typing import Any

from irkit.core.builtin import Module
from irkit.core.ir.attribute import nested_attributes
from irkit.core.text.reader import parse


def reduce_module(module: Module) -> tuple[Any, ...]:
    text = module.to_text(generic=True, locations=True)
    return _read_module, (_classes_in(module), text)


def _classes_in(module: Module) -> list[type]:
    classes: dict[type, None] = {}
    for op in module.walk():
        blocks = [block for region in op.regions for block in region.blocks]
        values = [*op.results, *(argument for block in blocks for argument in block.arguments)]
        held = [op._properties, op._attributes, *(value.type for value in values)]
        classes.update(dict.fromkeys(map(type, [op, *nested_attributes(held)])))
    return list(classes)


def _read_module(classes: list[type], text: str) -> Module:
    """Unpickling `classes` has imported their dialects."""
    return parse(text, allow_unregistered=True, filename="<pickle>")
