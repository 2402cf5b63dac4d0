"""The ways of running programs. Each gives, for every program, its result on each input."""

import functools
import random
import subprocess
from importlib.util import find_spec
from pathlib import Path
from shutil import which
from typing import NamedTuple

import irkit
from irkit.core import passes

MOST_STEPS = 2_000_000

# What CubeCL's CPU back end gives to MLIR.
CUBECL_PIPELINE = (
    "canonicalize,finalize-memref-to-llvm,convert-index-to-llvm,convert-scf-to-cf,"
    "convert-cf-to-llvm,convert-math-to-llvm,convert-math-to-libm,convert-vector-to-llvm,"
    "convert-arith-to-llvm,convert-func-to-llvm,inline,reconcile-unrealized-casts,sccp,mem2reg,"
    "control-flow-sink,cse"
)

# No optimizing pass: MLIR's `canonicalize` has faults of its own.
MLIR_LOWERING = (
    "--expand-strided-metadata",
    "--lower-affine",
    "--arith-expand",
    # It merges blocks too, and mlir-runner crashes on a switch of no cases that this can leave.
    "--convert-vector-to-llvm",
    "--convert-scf-to-cf",
    "--convert-math-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
)


class Trial(NamedTuple):
    """A pipeline, and the executors that run what it leaves."""

    name: str
    pipeline: str
    executors: tuple
    # What the last pass leaves is always verified.
    verify_each: bool = False


REFERENCE = Trial("reference", "", ("interpreter",))
MLIR = Trial("unchanged", "", ("mlir-runner",))


_BUNDLED_PASSES = frozenset(passes.names())


@functools.cache
def optimizing_passes():
    """The passes of `irkit.passes.optimize`, and any that a user's code has defined since."""
    return [
        name
        for name in passes.names()
        if name not in _BUNDLED_PASSES
        or find_spec(f"irkit.passes.optimize.{name.replace('-', '_')}")
    ]


def trials_for(seed):
    """What irkit does to a group of programs."""
    chooser = random.Random(seed)

    def shuffled():
        return chooser.sample(optimizing_passes(), len(optimizing_passes()))

    structured, lowered = shuffled(), shuffled()
    # Control flow is optimized as regions at first, and then as a graph.
    structured.insert(chooser.randint(4, 2 * len(structured)), "convert-scf-to-cf")
    stage = chooser.choice((structured, lowered))
    stage.insert(chooser.choice((0, chooser.randint(0, len(stage)))), "optimize")
    both = ("interpreter", "jit -O0")
    verify_each = seed % 4 == 0
    return [
        Trial("unchanged", "convert-to-llvm", ("jit -O0", "jit -O2")),
        Trial("random passes", ",".join(structured), both, verify_each),
        Trial(
            "random passes after lowering",
            ",".join(["convert-to-llvm", *lowered]),
            both,
            verify_each,
        ),
        Trial("CubeCL's pipeline", CUBECL_PIPELINE, both, verify_each),
    ]


def run_trial(trial, programs):
    """For each executor, a list with the results of each program."""
    text = "".join(program.text for program in programs)
    if trial == MLIR:
        return [_run_in_mlir(text, programs)]
    module = _parse(text).clone()
    if trial.pipeline:
        irkit.PassManager.parse(trial.pipeline, verify=trial.verify_each).run(module)
    return [_call_all(_EXECUTORS[name](module), programs) for name in trial.executors]


# Several trials in a row have the same text.
_parse = functools.lru_cache(maxsize=1)(irkit.parse)

_EXECUTORS = {
    "interpreter": lambda module: irkit.interpret(module, max_steps=MOST_STEPS),
    "jit -O0": lambda module: irkit.jit(module, opt_level=0),
    "jit -O2": lambda module: irkit.jit(module, opt_level=2),
}


def _call_all(functions, programs):
    return [[functions[each.entry](*inputs) for inputs in each.inputs] for each in programs]


def _run_in_mlir(text, programs):
    lowered = _output_of(["mlir-opt-22", *MLIR_LOWERING], text + _main(programs))
    libraries = Path(which("mlir-runner-22")).resolve().parent.parent / "lib"
    utilities = min(libraries.glob("libmlir_c_runner_utils.so*"))
    runner = ["mlir-runner-22", "--entry-point-result=void", f"--shared-libs={utilities}"]
    numbers = map(int, _output_of(runner, lowered).split())
    return [[next(numbers) for _ in program.inputs] for program in programs]


def _main(programs):
    """A function that prints the result of each call."""
    calls = [(program.entry, inputs) for program in programs for inputs in program.inputs]
    lines = ["func.func @main() {"]
    for number, (entry, inputs) in enumerate(calls):
        arguments = {f"%a{number}_{position}": value for position, value in enumerate(inputs)}
        lines += [f"{name} = arith.constant {value} : i64" for name, value in arguments.items()]
        signature = f"({', '.join(['i64'] * len(inputs))}) -> i64"
        lines.append(f"%r{number} = call @{entry}({', '.join(arguments)}) : {signature}")
        lines.append(f"vector.print %r{number} : i64")
    return "\n".join([*lines, "return", "}"])


def _output_of(command, text):
    finished = subprocess.run(
        command, input=text, capture_output=True, encoding="utf-8", timeout=60
    )
    if finished.returncode:
        raise RuntimeError(
            f"{command[0]} ended with {finished.returncode}: {finished.stderr[:2000]}"
        )
    return finished.stdout
