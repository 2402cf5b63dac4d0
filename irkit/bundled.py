"""The dialects and passes that come with irkit, each a name that maps to a module."""

_DIALECTS = (
    "arith",
    "cf",
    "cube",
    "func",
    "index",
    "llvm",
    "math",
    "memref",
    "nvvm",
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

_CPU_PASSES = (
    "check-planes",
    "clip-unit-loops",
    "emit-cpu-entry",
    "expand-print",
    "expand-switches",
    "hoist-from-branches",
    "linearize-unit-positions",
    "mark-streams",
    "mask-stopped-units",
    "peel-divergent-loops",
    "place-arrays",
    "poll-stop-flag",
    "scalarize-vectors",
    "separate-loop-results",
    "specialize-divisions",
    "split-at-barriers",
    "unroll-convergent-loops",
    "vectorize-units",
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
    "expand-math": "vector_math",
    "finalize-memref-to-llvm": "to_llvm.memref",
    "flatten-buffers": "targets.buffers",
    "number-fault-sites": "targets.fault_sites",
    "optimize": "pipelines",
    "reconcile-unrealized-casts": "to_llvm.reconcile",
    "remove-bounds-checks": "bounds",
}


# By kind and name. This is data alone, so that importing irkit costs nothing until it is used.
MODULES = {
    "dialect": {
        **{name: f"irkit.dialects.{name}" for name in _DIALECTS},
        "cpu": "irkit.passes.cpu.dialect",
    },
    "pass": {
        **{name: f"irkit.passes.optimize.{name.replace('-', '_')}" for name in _OPTIMIZING_PASSES},
        **dict.fromkeys(_CPU_PASSES, "irkit.passes.cpu"),
        **{name: f"irkit.passes.{module}" for name, module in _OTHER_PASSES.items()},
    },
    "target": {"host": "irkit.codegen.host"},
}

# Imported when a name of the kind is asked for that `MODULES` does not have.
OTHER_MODULES = {"external function": ["irkit.dialects.llvm.libc", "irkit.dialects.math.libm"]}
