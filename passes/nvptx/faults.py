"""Reporting faults to the host.

The fault record has three words: the site plus one, the index and the size. The unit that changes
the first from 0 writes the others.
"""

from irkit.core import Builder, Dialect, Op, Operand, Value, ValueLike, define_pass
from irkit.core.builtin import I64, i32
from irkit.dialects import arith, cube, llvm, scf
from irkit.passes.cpu.building import compare, conditional, constant, negated
from irkit.passes.nvptx.building import store_word
from irkit.passes.targets.fault_sites import site_of

nvptx = Dialect("nvptx")


class Report(Op, dialect=nvptx, name="report", syntax="{site}, {index}, {size}"):
    """Writes a fault to the launch's record, unless that has one already. The unit goes on."""

    site: int
    index: Operand[I64]
    size: Operand[I64]


@define_pass()
def expand_checks(kernel: cube.Kernel) -> None:
    """Turns each check into a conditional that reports the fault and exits."""
    for op in kernel.walk(cube.Stopping):
        with Builder.before(op, location=op):
            if isinstance(op, cube.CheckIndex):
                is_inside = compare("ult", op.index, arith.MaxSI(op.size, constant(0)))
                _stop_unless(is_inside, site_of(op), op.index, op.size)
            elif isinstance(op, cube.Check):
                _stop_unless(op.condition, site_of(op), constant(0), constant(0))
            else:
                continue
        op.erase()


def _stop_unless(holds: Value, site: int, index: ValueLike, size: ValueLike) -> None:
    with conditional(negated(holds))[1]:
        Report(site, index, size)
        cube.Exit()
        scf.Yield()


def write_report(op: Report, record: Value) -> None:
    """Replace `op` by its accesses of the record."""
    relaxed = llvm.Ordering.monotonic
    with Builder.before(op, location=op):
        # The low half of the word is enough, and takes fewer registers.
        unclaimed, site = constant(0, i32), constant(op.site + 1, i32)
        claim = llvm.CmpXchg(record, unclaimed, site, relaxed, relaxed, alignment=8)
        with conditional(llvm.ExtractValue.build(claim.result, 1))[1]:
            store_word(op.index, record, 1)
            store_word(op.size, record, 2)
            scf.Yield()
    op.erase()
