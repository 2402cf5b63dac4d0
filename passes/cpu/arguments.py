"""The arguments of a launch on the CPU."""

from collections.abc import Sequence

from irkit.passes.targets.description import Parameter, Slot
from irkit.passes.targets.lowering import EntryArgLayout

SLOT_BYTES = 8


class CPUArgLayout(EntryArgLayout):
    """The cube count's x, y and z, then each scalar, or each array's address, sizes and strides.

    Every one has 8 bytes, and a narrower scalar lies in the first of them.
    """

    def slots(self, parameters: Sequence[Parameter]) -> list[Slot]:
        entries = [("cube_count", -1, axis, "i64") for axis in range(3)]
        for number, parameter in enumerate(parameters):
            if parameter["shape"] is None:
                entries.append(("scalar", number, 0, parameter["type"]))
                continue
            entries.append(("address", number, 0, "i64"))
            axes = range(len(parameter["shape"]))
            entries += [(kind, number, axis, "i64") for kind in ("size", "stride") for axis in axes]
        return [
            Slot(
                kind=kind,
                parameter=parameter_number,
                axis=axis,
                type=type,
                block="arguments",
                offset=SLOT_BYTES * position,
            )
            for position, (kind, parameter_number, axis, type) in enumerate(entries)
        ]
