"""What each kind of step in a plan does. Each gives whether the call still fits the plan."""

from collections.abc import Callable
from typing import NamedTuple

from irkit.core.builtin import i32
from irkit.kernel.cpu.native import cpython
from irkit.kernel.cpu.native.routines import give, return_if, routine, variable, when
from irkit.kernel.cpu.native.words import Record, Word, WordLike
from irkit.kernel.cpu.records import Step, StepKind


class _Context(NamedTuple):
    step: Record
    subject: Word
    cube_count: Word
    slots: Word

    @property
    def array(self) -> Record:
        return Record(cpython.NumPyArray, self.subject)

    def size(self) -> Word:
        return self.array.shape.get().item(self.step.axis.get()).get()

    def byte_stride(self) -> Word:
        return self.array.strides.get().item(self.step.axis.get()).get()

    def expects(self, found: Word) -> Word:
        return found == self.step.expected.get()

    def fill(self, number: Word) -> int:
        self.slots.item(self.step.slot.get()).set(number)
        return True


@routine()
def are_equal(first: Word, second: Word) -> Word:
    """Of two objects, either of which may be missing."""
    return_if(first == second, True)
    return_if((first == 0) | (second == 0), False)
    return cpython.compare(first, second, cpython.EQUALS) == 1


def _attribute(context: _Context) -> Word:
    found = cpython.get_attribute(context.subject, context.step.key.get())
    cpython.decref(found)
    return (found != 0) & context.expects(found)


def _array(context: _Context) -> Word:
    step, array = context.step, context.array
    has_rank = array.rank.get_narrow(i32) == step.axis.get()
    has_flags = array.flags.get_narrow(i32) & step.key.get() == step.key.get()
    return has_rank & has_flags & are_equal(array.dtype.get(), step.expected.get())


def _contiguous(context: _Context) -> Word:
    has_unit_stride = context.byte_stride() == context.step.key.get()
    return context.expects(has_unit_stride | (context.size() <= 1))


def _integer(context: _Context) -> Word:
    overflow = variable(0)
    context.fill(cpython.as_integer(context.subject, overflow.address))
    return overflow.get() == 0


_MEANINGS: dict[StepKind, Callable[[_Context], WordLike]] = {
    StepKind.ITEM: lambda at: at.expects(cpython.dict_item(at.subject, at.step.key.get())),
    StepKind.CELL: lambda at: at.expects(cpython.first_field(at.subject)),
    StepKind.ATTRIBUTE: _attribute,
    StepKind.SAME: lambda at: at.expects(at.subject),
    StepKind.EQUAL: lambda at: are_equal(at.subject, at.step.expected.get()),
    StepKind.TYPE: lambda at: at.expects(cpython.type_of(at.subject)),
    StepKind.ARRAY: _array,
    StepKind.CONTIGUOUS: _contiguous,
    StepKind.EXTENT: lambda at: at.expects(at.size()),
    StepKind.CUBE_COUNT: lambda at: at.fill(at.cube_count.item(at.step.axis.get()).get()),
    StepKind.ADDRESS: lambda at: at.fill(at.array.data.get()),
    StepKind.SIZE: lambda at: at.fill(at.size()),
    StepKind.STRIDE: lambda at: at.fill(at.byte_stride() // at.step.key.get()),
    StepKind.INTEGER: _integer,
    StepKind.BITS: lambda at: at.fill(cpython.first_field(at.subject) & at.step.key.get()),
}


@routine(step=Step)
def take_step(step: Record, arguments: Word, cube_count: Word, slots: Word) -> int:
    subject = variable(step.holder.get())
    with when(step.position.get() >= 0):
        subject.set(arguments.item(step.position.get()).get())
    context = _Context(step, subject.get(), cube_count, slots)
    kind = step.kind.get()
    for each, meaning in _MEANINGS.items():
        with when(kind == each):
            give(meaning(context))
    return False
