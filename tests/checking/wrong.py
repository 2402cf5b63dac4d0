"""Patterns and passes that are wrong on purpose. Tests use them directly and through `--load`."""

from irkit.core import Replacement, constant_value
from irkit.core.builtin import SymbolRefAttr
from irkit.dialects import arith, cf, func, memref, vector
from irkit.passes.pipelines import pattern_pass


@pattern_pass
def divide_by_shifting(op: arith.DivSI) -> Replacement:
    if constant_value(op.rhs) == 4:
        return arith.ShRSI(op.lhs, arith.Constant.build(2, op.result.type))
    return None


@pattern_pass
def never_equal(op: arith.CmpI) -> Replacement:
    return arith.Constant.build(0, op.result.type)


@pattern_pass
def promise_no_overflow(op: arith.AddI) -> Replacement:
    if op.overflow:
        return None
    return arith.AddI(op.lhs, op.rhs, overflow=type(op.overflow).nsw)


@pattern_pass
def drop_float_zero(op: arith.AddF) -> Replacement:
    return op.lhs if constant_value(op.rhs) == 0 else None


@pattern_pass
def cancel_floats(op: arith.SubF) -> Replacement:
    return arith.Constant.build(0.0, op.result.type) if op.lhs is op.rhs else None


@pattern_pass
def reassociate(op: arith.AddF) -> Replacement:
    inner = op.lhs.op
    if not isinstance(inner, arith.AddF):
        return None
    return arith.AddF(inner.lhs, arith.AddF(inner.rhs, op.rhs))


@pattern_pass
def multiply_by_adding(op: arith.MulF) -> Replacement:
    return arith.AddF(op.lhs, op.rhs)


@pattern_pass
def drop_effect(op: memref.Store | vector.Print | cf.Assert) -> Replacement:
    return ()


@pattern_pass
def store_to_global_too(op: arith.MulI) -> Replacement:
    definition = op.parent_op.parent_op.lookup("g")
    memref.Store(op.lhs, memref.GetGlobal(SymbolRefAttr("g"), definition.type), [])
    return op.lhs


@pattern_pass
def assume_no_alias(op: memref.Load) -> Replacement:
    stores = [user for user in op.operands[0].users if isinstance(user, memref.Store)]
    return stores[0].value if stores else None


@pattern_pass
def hoist_division(op: arith.DivUI) -> Replacement:
    function = next(each for each in op.ancestors() if isinstance(each, func.Func))
    first = function.body.entry.ops[0]
    if first is not op:
        op.move_before(first)
    return None


@pattern_pass
def stop_counting(op: arith.SubI) -> Replacement:
    return op.lhs
