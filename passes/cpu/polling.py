"""`poll-stop-flag`: loops that may run for long look whether the launch is to stop."""

from irkit.core import Builder, Op, Value, constant_value, define_pass
from irkit.core.builtin import i64
from irkit.dialects import cube, llvm, scf
from irkit.passes.cpu.building import compare, constant
from irkit.passes.cpu.dialect import Poll
from irkit.passes.targets.lowering import record_resources

# In ops, of which a processor runs a few each nanosecond.
_MOST_UNPOLLED_WORK = 1 << 22
_OPS_PER_NANOSECOND = 4
_GUESSED_TRIPS = 64
# Ops that take far longer than the rest.
_WORK = {cube.Print: 20_000, cube.AtomicRMW: 20, cube.AtomicFetchAdd: 20}


@define_pass()
def poll_stop_flag(kernel: cube.Kernel) -> None:
    """Puts `cpu.poll` in each loop that is long or has no known bound, and records the cost."""
    work: dict[Op, int] = {}
    polls = False
    for op in kernel.walk(post_order=True):
        inner = [sum(work.pop(each) for block in held for each in block) for held in op.regions]
        total = max(inner) if isinstance(op, scf.If) else sum(inner)
        work[op] = total or _WORK.get(type(op), 1)
        if not isinstance(op, scf.For | scf.While):
            continue
        trips = _trip_count(op)
        work[op] *= _GUESSED_TRIPS if trips is None else trips
        if trips is None or work[op] > _MOST_UNPOLLED_WORK:
            polls = True
            with Builder.at_start(op.regions[-1].entry, location=op):
                Poll()
    cost = min(work[kernel] // _OPS_PER_NANOSECOND + 1, i64.maximum)
    assert kernel.parent_op is not None
    record_resources(kernel.parent_op, kernel.sym_name, cost=cost, polls=int(polls))


def _trip_count(loop: scf.For | scf.While) -> int | None:
    if isinstance(loop, scf.While):
        return None
    lower, upper, step = (constant_value(each) for each in (loop.lower, loop.upper, loop.step))
    if not all(isinstance(number, int) for number in (lower, upper, step)) or step <= 0:
        return None
    values = loop.counter_values(lower, upper, step)
    return max(-((values.start - values.stop) // values.step), 0)


def build_must_stop(state: Value) -> Value:
    """Whether to leave the entry now. Every poll is built here."""
    # Volatile keeps it in its loop, and unlike an ordered load it lets other accesses move past.
    flag = llvm.Load(state, i64, volatile=True, ordering=llvm.Ordering.unordered, alignment=8)
    return compare("ne", flag, constant(0))
