"""`call-libdevice`: math that a GPU has no exact instruction for goes to NVIDIA's library."""

from typing import get_args

from irkit.core import Builder, Module, Op, Rewriter, define_pass
from irkit.core.builtin import StringAttr, f16, f32, f64
from irkit.dialects import llvm
from irkit.dialects.nvvm.library import LIBDEVICE_PREFIX
from irkit.passes.to_llvm.arith.working_types import resized
from irkit.passes.to_llvm.math.library import WithoutIntrinsic, libm_name
from irkit.passes.to_llvm.symbols import declare_function

_INTRINSICS = "acos asin atan atan2 cos cosh exp exp10 exp2 log log10 log2 pow sin sinh tan tanh"
# LLVM's own remainder for a GPU is a division, which is wrong for large quotients.
_FUNCTIONS = {"llvm.frem": "fmod"} | {f"llvm.intr.{name}": name for name in _INTRINSICS.split()}
_CALLED = {libm_name(op, type) for op in get_args(WithoutIntrinsic) for type in (f32, f64)}


@define_pass()
def call_libdevice(module: Module) -> None:
    """Turns math intrinsics, remainders and calls of libm into calls of libdevice."""
    for op in module.walk():
        if op.name in _FUNCTIONS:
            _replace_by_call(op, _FUNCTIONS[op.name])
        elif isinstance(op, llvm.Func) and op.is_declaration() and op.link_name in _CALLED:
            op.set_attribute(llvm.LINK_NAME, StringAttr(LIBDEVICE_PREFIX + op.link_name))
        elif isinstance(op, llvm.FDiv) and llvm.FastMath.afn in op.fastmath:
            # The approximate division gives 0 for a divisor above 2^126.
            op.fastmath &= ~llvm.FastMath.afn


def _replace_by_call(op: Op, name: str) -> None:
    type = op.results[0].type
    if type not in (f16, f32, f64):
        raise op.error(f"works on {type}, but a GPU has this function for f16, f32 and f64")
    working, suffix = (f64, "") if type is f64 else (f32, "f")
    parameters = [working] * len(op.operands)
    function = declare_function(op, LIBDEVICE_PREFIX + name + suffix, parameters, working)
    with Builder.before(op, location=op):
        call = llvm.Call.build(function, [resized(each, working) for each in op.operands])
        result = resized(call.results[0], type)
    Rewriter().replace(op, result)
