"""Turning a launch into a plan, by which native code repeats it without running any Python."""

from __future__ import annotations

import ctypes
from typing import TYPE_CHECKING, Any

import numpy

from irkit.kernel.arguments import Argument
from irkit.kernel.arrays import Array
from irkit.kernel.cpu import runtime
from irkit.kernel.cpu.compiled import CompiledKernel
from irkit.kernel.cpu.records import MOST_SLOTS, Plan, Step, StepKind
from irkit.kernel.dependencies import MISSING, Binding
from irkit.kernel.programs import Call, Source

if TYPE_CHECKING:
    from irkit.passes.targets.description import Parameter, Slot

# Flags of a NumPy array.
_ALIGNED, _WRITEABLE = 0x100, 0x400
_UNCHANGED_CONVERSIONS = ((bool, numpy.bool_), (int, numpy.int64), (float, numpy.float64))


def plan_for(
    call: Call, compiled: CompiledKernel, positional_count: int, keywords: tuple[str, ...]
) -> tuple[bytes, Any] | None:
    """A `Plan`, and the objects that it points to. None if the call needs Python's help."""
    description = compiled.description
    is_direct = all(map(_is_direct, call.sources, call.arguments))
    if compiled.prints or len(description["slots"]) > MOST_SLOTS or not is_direct:
        return None
    writer = _StepWriter()
    for each in zip(call.sources, call.arguments, description["parameters"], strict=True):
        writer.check_argument(*each)
    for source in call.constants:
        writer.check_constant(source)
    for binding in call.specialization.dependencies.bindings:
        writer.check_binding(binding)
    for slot in description["slots"]:
        writer.fill(slot, call)
    steps = (Step * len(writer.steps))(*writer.steps)
    plan = Plan(
        ctypes.addressof(runtime.loaded().record),
        ctypes.addressof(compiled.code),
        *call.specialization.cube_dim,
        positional_count=positional_count,
        keywords=id(keywords) if keywords else 0,
        steps=ctypes.addressof(steps),
        step_count=len(steps),
    )
    return bytes(plan), (compiled, keywords, steps, writer.held)


def _is_direct(source: Source, argument: Argument) -> bool:
    """Whether native code can read the argument straight from the object that was given."""
    if isinstance(argument, Array):
        return isinstance(source.value, numpy.ndarray)
    if isinstance(argument, numpy.generic) and argument is not source.value:
        return (type(source.value), type(argument)) in _UNCHANGED_CONVERSIONS
    return True


class _StepWriter:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.held: list[Any] = []

    def address(self, value: Any) -> int:
        self.held.append(value)
        return 0 if value is MISSING else id(value)

    def add(self, kind: StepKind, source: Source, **fields: int) -> None:
        if source.position is None:
            self.steps.append(Step(kind, -1, self.address(source.value), **fields))
        else:
            self.steps.append(Step(kind, source.position, **fields))

    def check_argument(self, source: Source, argument: Argument, parameter: Parameter) -> None:
        self.add(StepKind.TYPE, source, expected=self.address(type(source.value)))
        if not isinstance(argument, Array):
            return
        dtype, rank = argument.owner.dtype, len(argument.shape)
        flags = _ALIGNED | (_WRITEABLE if parameter["written"] else 0)
        self.add(StepKind.ARRAY, source, expected=self.address(dtype), key=flags, axis=rank)
        if rank:
            expected = argument.is_contiguous
            self.add(
                StepKind.CONTIGUOUS, source, expected=expected, key=dtype.itemsize, axis=rank - 1
            )
        for axis, size in enumerate(parameter["shape"] or ()):
            if size is not None:
                self.add(StepKind.EXTENT, source, expected=size, axis=axis)

    def check_constant(self, source: Source) -> None:
        value = source.value
        # Equal floats may differ in the sign of zero, and equal tuples in their items' types.
        if type(value) in (int, str) or (type(value) is float and value != 0):
            self.add(StepKind.TYPE, source, expected=self.address(type(value)))
            self.add(StepKind.EQUAL, source, expected=self.address(value))
        else:
            self.add(StepKind.SAME, source, expected=self.address(value))

    def check_binding(self, binding: Binding) -> None:
        kind, place = StepKind[binding.kind.upper()], Source(binding.holder, None)
        self.add(kind, place, key=self.address(binding.key), expected=self.address(binding.value))

    def fill(self, slot: Slot, call: Call) -> None:
        fields = {"axis": slot["axis"], "slot": slot["offset"] // 8}
        if slot["kind"] == "cube_count":
            self.add(StepKind.CUBE_COUNT, Source(None, None), **fields)
            return
        source, argument = call.sources[slot["parameter"]], call.arguments[slot["parameter"]]
        if isinstance(argument, Array):
            self.add(StepKind[slot["kind"].upper()], source, key=argument.owner.itemsize, **fields)
        elif isinstance(source.value, int):
            self.add(StepKind.INTEGER, source, **fields)
        else:
            mask = (1 << 8 * numpy.asarray(argument).itemsize) - 1
            self.add(StepKind.BITS, source, key=mask, **fields)
