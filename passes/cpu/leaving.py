"""The early ways out of an entry: a fault, and a stop.

`state[1]` is the fault's site plus one. The thread that changes it from 0 also writes the index to
`state[2]` and the size to `state[3]`.

A loop that finds `state[0]` raised leaves, unless `state[4]` holds a function that takes the state
and gives 0. So a runtime can borrow the thread, to run signal handlers, and lose no work.
"""

from irkit.core import Block, Builder, Value
from irkit.core.builtin import i64
from irkit.dialects import cf, func, llvm
from irkit.passes.cpu.building import compare, constant
from irkit.passes.cpu.dialect import Fault, Poll
from irkit.passes.cpu.polling import build_must_stop

_SITE, _INDEX, _SIZE, _SHOULD_STOP = 1, 2, 3, 4
_SELDOM = (1, 2000)


def connect_ways_out(function: func.Func, state: Value) -> None:
    """Replace `cpu.fault` and `cpu.poll` by branches. They must be in the function's own blocks."""
    faults, polls = list(function.walk(Fault)), list(function.walk(Poll))
    if not faults and not polls:
        return
    leave = function.body.add_block()
    with Builder.at_end(leave, location=function):
        func.Return()
    for poll in polls:
        block = poll.parent
        assert block is not None
        rest = block.split_before(poll)
        ask = _asking_block(function, state, leave, rest)
        with Builder.at_end(block, location=poll):
            cf.CondBr(build_must_stop(state), ask, rest, branch_weights=_SELDOM)
        poll.erase()
    if faults:
        record = _recording_block(function, state, leave)
        for fault in faults:
            _jump_to(record, fault)


def _asking_block(function: func.Func, state: Value, leave: Block, resume: Block) -> Block:
    find, ask = function.body.add_block(), function.body.add_block()
    with Builder.at_end(find, location=function):
        address = llvm.Load(_word(state, _SHOULD_STOP), i64)
        cf.CondBr(compare("ne", address, constant(0)), ask, leave)
    with Builder.at_end(ask, location=function):
        type = llvm.FuncType(i64, (llvm.ptr,))
        answer = llvm.Call.build_indirect(llvm.IntToPtr(address, llvm.ptr), type, [state])
        cf.CondBr(compare("ne", answer.results[0], constant(0)), leave, resume)
    return find


def _jump_to(record: Block, fault: Fault) -> None:
    block = fault.parent
    assert block is not None
    for branch in block.users:
        if isinstance(branch, cf.CondBr) and branch.true_target is block:
            branch.branch_weights = _SELDOM
    with Builder.before(fault, location=fault):
        cf.Br(record, [constant(fault.site + 1), fault.index, fault.size])
    # What follows is never reached, and LLVM drops it.
    block.split_before(fault)
    fault.erase()


def _recording_block(function: func.Func, state: Value, leave: Block) -> Block:
    claim, write = function.body.add_block([i64] * 3), function.body.add_block()
    site, index, size = claim.arguments
    ordering = llvm.Ordering.monotonic
    with Builder.at_end(claim, location=function):
        place = _word(state, _SITE)
        exchange = llvm.CmpXchg(place, constant(0), site, ordering, ordering, alignment=8)
        cf.CondBr(llvm.ExtractValue.build(exchange.result, 1), write, leave)
    with Builder.at_end(write, location=function):
        llvm.Store(index, _word(state, _INDEX))
        llvm.Store(size, _word(state, _SIZE))
        cf.Br(leave)
    return claim


def _word(state: Value, number: int) -> Value:
    return llvm.GetElementPtr.build(state, i64, [number]).result
