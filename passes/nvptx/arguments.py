"""The arguments of a launch on a GPU.

The entry takes each address of the block "buffers" as a parameter. Then comes a pointer to the
block "memory", if that has any slots, and last the block "constants" by value, if that has any.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from irkit.passes.targets.description import Parameter, Slot
from irkit.passes.targets.lowering import EntryArgLayout

SLOT_BYTES = 8


class NVPTXArgLayout(EntryArgLayout):
    """Scalars, lengths and the fault record's address are constants, if there are grid constants.

    What the type of a buffer already says has no slot.
    """

    def __init__(self, grid_constants: bool) -> None:
        self._static_block = "constants" if grid_constants else "memory"

    def slots(self, parameters: Sequence[Parameter]) -> list[Slot]:
        entries = [("fault_record", -1, 0, "i64", self._static_block)]
        for number, parameter in enumerate(parameters):
            entries += self._entries(number, parameter)
        sizes = Counter[str]()
        slots = []
        for kind, number, axis, type, block in entries:
            offset = sizes[block]
            slots.append(
                Slot(kind=kind, parameter=number, axis=axis, type=type, block=block, offset=offset)
            )
            sizes[block] += SLOT_BYTES
        return slots

    def _entries(
        self, number: int, parameter: Parameter
    ) -> Iterator[tuple[str, int, int, str, str]]:
        shape = parameter["shape"]
        if shape is None:
            yield "scalar", number, 0, parameter["type"], self._static_block
            return
        yield "address", number, 0, "i64", "buffers"
        for axis, size in enumerate(shape):
            if size is None:
                yield "size", number, axis, "i64", "memory" if axis else self._static_block
            if axis < len(shape) - 1 or not parameter["contiguous"]:
                yield "stride", number, axis, "i64", "memory"
