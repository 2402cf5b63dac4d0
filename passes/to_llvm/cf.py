"""`convert-cf-to-llvm`."""

from irkit.core import Builder, Converted, DialectConversionRewriter, Op, OperandsInfo, implements
from irkit.core.builtin import StringAttr, i1, i32
from irkit.dialects import cf, llvm
from irkit.passes.to_llvm.conversion import lowering_pass
from irkit.passes.to_llvm.interfaces import ToLLVMDialect
from irkit.passes.to_llvm.symbols import declare_function, string_constant, table_around

convert_cf_to_llvm = lowering_pass("convert-cf-to-llvm", cf.cf, __name__)

# On the call that checks an assertion: its message, so that the JIT can raise it instead.
ASSERTION_MESSAGE = "irkit.assertion"
_ASSERT_FUNCTION = "irkit.assert"


@implements(ToLLVMDialect)
def lower_br(
    op: cf.Br, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    return llvm.Br(op.target, operands_info.expand(op.arguments))


@implements(ToLLVMDialect)
def lower_cond_br(
    op: cf.CondBr, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    return llvm.CondBr(
        operands_info[op.condition],
        op.true_target,
        op.false_target,
        operands_info.expand(op.true_arguments),
        operands_info.expand(op.false_arguments),
        branch_weights=op.branch_weights,
    )


@implements(ToLLVMDialect)
def lower_switch(
    op: cf.Switch, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    cases = [(value, target, operands_info.expand(passed)) for value, target, passed in op.cases]
    default_arguments = operands_info.expand(op.default_arguments)
    return llvm.Switch.build(operands_info[op.flag], op.default_target, default_arguments, cases)


@implements(ToLLVMDialect)
def lower_assert(
    op: cf.Assert, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    # A call keeps the block whole, so this also works inside a region that must have one block.
    message = string_constant(op, op.message)
    call = llvm.Call.build(_assert_function(op), [operands_info[op.condition], message])
    call.set_attribute(ASSERTION_MESSAGE, StringAttr(op.message))
    return call


def _assert_function(user: Op) -> llvm.Func:
    table = table_around(user)
    found = table.lookup(_ASSERT_FUNCTION)
    if isinstance(found, llvm.Func):
        return found
    with Builder.at_start(table.regions[0].entry, location=user):
        function = llvm.Func.build(_ASSERT_FUNCTION, [i1, llvm.ptr], linkage=llvm.Linkage.internal)
    function.always_inline = True
    condition, message = function.arguments
    holds, fails = function.body.add_block(), function.body.add_block()
    with function.body.entry:
        llvm.CondBr(condition, holds, fails)
    with holds:
        llvm.Return()
    with fails:
        llvm.Call.build(declare_function(user, "puts", [llvm.ptr], i32), [message])
        # Aborting would lose whatever is still in the buffer.
        llvm.Call.build(declare_function(user, "fflush", [llvm.ptr], i32), [llvm.Zero(llvm.ptr)])
        llvm.Call.build(declare_function(user, "abort"))
        llvm.Unreachable()
    return function
