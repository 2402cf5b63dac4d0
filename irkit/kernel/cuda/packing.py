"""The parameters of a launch, packed as `passes.nvptx.arguments` lays them out."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from irkit.kernel.arguments import Argument, slot_value

if TYPE_CHECKING:
    from irkit.passes.targets.description import Slot

Words = ctypes.Array[ctypes.c_uint64]


def pack_parameters(
    slots: Sequence[Slot],
    arguments: Sequence[Argument],
    fault_record: int,
    upload: Callable[[Words], int],
) -> list[Words]:
    """The bytes of each parameter. `upload` copies words to the device, and gives their address."""
    blocks: dict[str, list[int]] = {"buffers": [], "memory": [], "constants": []}
    for slot in slots:
        is_record = slot["kind"] == "fault_record"
        blocks[slot["block"]].append(fault_record if is_record else slot_value(slot, (), arguments))
    parameters = [_words([address]) for address in blocks["buffers"]]
    if blocks["memory"]:
        parameters.append(_words([upload(_words(blocks["memory"]))]))
    if blocks["constants"]:
        parameters.append(_words(blocks["constants"]))
    return parameters


def _words(numbers: Sequence[int]) -> Words:
    return (ctypes.c_uint64 * len(numbers))(*numbers)
