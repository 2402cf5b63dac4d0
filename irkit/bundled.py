"""The dialects and passes that come with irkit, each a name that maps to a module."""

from irkit.core import dialects, passes, targets
from irkit.core.evaluation import external_functions

_DIALECTS = (
    "arith",
    "cf",
    "cube",
    "func",
    "index",
    "llvm",
    "math",
    "memref",
    "scf",
    "ub",
    "vector",
)

_OPTIMIZING_PASSES = (
    "canonicalize",
    "control-flow-sink",
    "cse",
    "dce",
    "gvn",
    "if-to-select",
    "inline",
    "loop-invariant-code-motion",
    "mem2reg",
    "merge-copies",
    "reduce-strength",
    "remove-dead-values",
    "sccp",
    "simplify-cfg",
    "sroa",
    "symbol-dce",
    "unroll",
)

_OTHER_PASSES = {
    "convert-arith-to-llvm": "to_llvm.arith",
    "convert-cf-to-llvm": "to_llvm.cf",
    "convert-cube-to-llvm": "to_llvm.cube",
    "convert-func-to-llvm": "to_llvm.func",
    "convert-index-to-llvm": "to_llvm.index",
    "convert-math-to-libm": "to_llvm.libm",
    "convert-math-to-llvm": "to_llvm.math",
    "convert-scf-to-cf": "to_llvm.scf",
    "convert-to-llvm": "to_llvm.everything",
    "convert-ub-to-llvm": "to_llvm.ub",
    "convert-vector-to-llvm": "to_llvm.vector",
    "finalize-memref-to-llvm": "to_llvm.memref",
    "optimize": "pipelines",
    "reconcile-unrealized-casts": "to_llvm.reconcile",
}


def register() -> None:
    for name in _DIALECTS:
        dialects.provide(name, f"irkit.dialects.{name}")
    for name in _OPTIMIZING_PASSES:
        passes.provide(name, f"irkit.passes.optimize.{name.replace('-', '_')}")
    for name, module in _OTHER_PASSES.items():
        passes.provide(name, f"irkit.passes.{module}")
    external_functions.provide_others("irkit.dialects.llvm.libc")
    external_functions.provide_others("irkit.dialects.math.libm")
    targets.provide("host", "irkit.codegen.host")
