"""`expand-math`: elementary functions as arithmetic, which LLVM would make calls lane by lane.

Only exactly rounded operations are used, fused multiply-add among them, so every CPU gives the same
bits. docs/kernel-math.md has the error of each function.
"""

from collections.abc import Callable
from functools import partial

from irkit.core import Builder, Op, Rewriter, Type, Value, define_pass
from irkit.core.builtin import VectorType, bf16, f16, f32, f64, scalar_type
from irkit.dialects import arith, math
from irkit.dialects.meaning import FastMath, fastmath_flags
from irkit.passes.vector_math import error_functions, exponentials, logarithms, powers, trigonometry
from irkit.passes.vector_math.lanes import Real, Whole
from irkit.passes.vector_math.remainder import remainder

_Expansion = Callable[..., Real | tuple[Real, ...]]

_EXPANSIONS: dict[type[Op], _Expansion] = {
    math.Exp: exponentials.exp,
    math.Exp2: exponentials.exp2,
    math.ExpM1: exponentials.expm1,
    math.Sinh: exponentials.sinh,
    math.Cosh: exponentials.cosh,
    math.Tanh: exponentials.tanh,
    math.Log: logarithms.log,
    math.Log2: logarithms.log2,
    math.Log10: logarithms.log10,
    math.Log1p: logarithms.log1p,
    math.Asinh: logarithms.asinh,
    math.Acosh: logarithms.acosh,
    math.Atanh: logarithms.atanh,
    math.Sin: trigonometry.sin,
    math.Cos: trigonometry.cos,
    math.SinCos: lambda x: (trigonometry.sin(x), trigonometry.cos(x)),
    math.Tan: trigonometry.tan,
    math.Asin: trigonometry.asin,
    math.Acos: trigonometry.acos,
    math.Atan: trigonometry.atan,
    math.Atan2: trigonometry.atan2,
    math.Erf: error_functions.erf,
    math.Erfc: error_functions.erfc,
    math.Cbrt: powers.cbrt,
    math.PowF: powers.power,
    math.FPowI: powers.integer_power,
    arith.RemF: remainder,
}

# For f32 with the `afn` flag.
_APPROXIMATIONS: dict[type[Op], _Expansion] = {
    math.Exp: exponentials.approximate_exp,
    math.Rsqrt: powers.approximate_rsqrt,
    math.Tanh: exponentials.approximate_tanh,
    math.Erf: partial(error_functions.erf, approximate=True),
}

_WORKING_TYPES = {f16: f32, bf16: f32, f32: f32, f64: f64}


def _is_supported(type: Type) -> bool:
    if isinstance(type, VectorType) and type.rank == 1 and not type.scalable:
        type = type.element_type
    return type in _WORKING_TYPES


def _expansion_of(op: Op) -> _Expansion | None:
    if not op.results or not _is_supported(op.results[0].type):
        return None
    exact = _EXPANSIONS.get(type(op))
    is_single = _WORKING_TYPES[scalar_type(op.results[0].type)] is f32
    may_approximate = is_single and FastMath.afn in fastmath_flags(op)
    return _APPROXIMATIONS.get(type(op), exact) if may_approximate else exact


def _expand(op: Op, expansion: _Expansion) -> list[Value]:
    scalar = scalar_type(op.results[0].type)
    working = _WORKING_TYPES[scalar]
    operands = [
        Real(operand).resized(working) if _is_supported(operand.type) else Whole(operand)
        for operand in op.operands
    ]
    computed = expansion(*operands)
    results = computed if isinstance(computed, tuple) else (computed,)
    return [result.resized(scalar).value for result in results]


def _multiply_by_rsqrt(op: arith.DivF) -> None:
    """Dividing by a root keeps the divider busy twice, and the approximation not at all."""
    root = op.rhs.op
    if not isinstance(root, math.Sqrt) or root.result.use_count > 1:
        return
    if FastMath.afn in op.fastmath & root.fastmath and scalar_type(op.result.type) is f32:
        with Builder.before(op, location=op):
            reciprocal = math.Rsqrt(root.operand, fastmath=root.fastmath)
            product = arith.MulF(op.lhs, reciprocal, fastmath=op.fastmath)
        Rewriter().replace(op, product)
        root.erase()


@define_pass()
def expand_math(root: Op) -> None:
    """Replaces elementary functions of floats and their vectors by inline arithmetic."""
    for division in root.walk(arith.DivF):
        _multiply_by_rsqrt(division)
    for op in root.walk():
        if expansion := _expansion_of(op):
            with Builder.before(op, location=op):
                results = _expand(op, expansion)
            Rewriter().replace(op, results)
