"""A kernel has no lowering of its own: what it becomes depends on the target."""

from irkit.core import Converted, DialectConversionRewriter, OperandsInfo, implements
from irkit.dialects import cube
from irkit.passes.to_llvm.interfaces import ToLLVMDialect


@implements(ToLLVMDialect)
def refuse_kernel(
    op: cube.Kernel, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    raise op.error(
        "must first be made a function for its target: use `irkit compile`, `irkit.compile` or "
        "`irkit.passes.targets.lower_kernel`"
    )
