"""The special registers, which tell a thread where it is."""

from irkit.core import CannotEvaluate, Pure, Result, given
from irkit.core.builtin import I32, i32
from irkit.core.evaluation import Machine, machine
from irkit.dialects.nvvm.dialect import nvvm


class ThreadMachine(Machine):
    """A machine that runs one thread of a grid at a time. `registers` are that thread's."""

    registers: dict[str, int]


class ReadRegister(Pure, syntax="{attrs} : {result.type}"):
    result: Result[I32] = given(alias="type", default=i32)

    def evaluate(self) -> int:
        running = machine()
        if not isinstance(running, ThreadMachine):
            raise CannotEvaluate("this op has a meaning only in a launch of a kernel")
        return running.registers[self.name.removeprefix("nvvm.read.ptx.sreg.")]


class LaneId(ReadRegister, dialect=nvvm, name="read.ptx.sreg.laneid"):
    """The thread's place in its warp."""


class ThreadIdX(ReadRegister, dialect=nvvm, name="read.ptx.sreg.tid.x"):
    """The thread's position in its block, along x."""


class ThreadIdY(ReadRegister, dialect=nvvm, name="read.ptx.sreg.tid.y"):
    """The thread's position in its block, along y."""


class ThreadIdZ(ReadRegister, dialect=nvvm, name="read.ptx.sreg.tid.z"):
    """The thread's position in its block, along z."""


class BlockIdX(ReadRegister, dialect=nvvm, name="read.ptx.sreg.ctaid.x"):
    """The block's position in the grid, along x."""


class BlockIdY(ReadRegister, dialect=nvvm, name="read.ptx.sreg.ctaid.y"):
    """The block's position in the grid, along y."""


class BlockIdZ(ReadRegister, dialect=nvvm, name="read.ptx.sreg.ctaid.z"):
    """The block's position in the grid, along z."""


class GridDimX(ReadRegister, dialect=nvvm, name="read.ptx.sreg.nctaid.x"):
    """The number of blocks, along x."""


class GridDimY(ReadRegister, dialect=nvvm, name="read.ptx.sreg.nctaid.y"):
    """The number of blocks, along y."""


class GridDimZ(ReadRegister, dialect=nvvm, name="read.ptx.sreg.nctaid.z"):
    """The number of blocks, along z."""
