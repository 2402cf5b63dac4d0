"""Times irkit beside xDSL and mlir-opt on generated programs, and prints Markdown tables."""

import argparse
import statistics
import tempfile
from pathlib import Path

import commands
import programs
from stages import STAGES
from timing import best_time

import irkit
from irkit.core import passes

PARTS = ("stages", "command", "scaling")


class Program:
    def __init__(self, folder, shape, size):
        self.shape = shape
        self.label = f"{shape} {size:,}"
        self.path = Path(folder, f"{shape}{size}.mlir")
        self.path.write_text(programs.generate(shape, size))
        self.generic_path = self.path.with_suffix(".generic.mlir")
        module = irkit.load(self.path)
        self.generic_path.write_text(module.to_text(generic=True))
        self.op_count = count_ops(module)


def count_ops(module):
    return sum(1 for _ in module.walk())


def print_table(title, header, rows):
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def mean(values, unit=""):
    return f"{statistics.geometric_mean(values):.2f}{unit}" if values else "-"


def compare_stages(inputs, timeout):
    """Microseconds per op. A shape on which xDSL does no work or times out is left out."""
    micros = {(stage, tool): [] for stage in STAGES for tool in ("irkit", "xdsl", "mlir")}
    ratios = {stage: {} for stage in STAGES}
    memory = []
    for program in inputs:
        where = (program.shape, program.path, STAGES, timeout)
        ours = commands.stage_results("irkit", *where)
        theirs = commands.stage_results("xdsl", *where)
        mlir = (
            commands.mlir_stage_seconds(program.path, program.generic_path)
            if commands.MLIR_OPT
            else {}
        )
        held = commands.stage_results("irkit", program.shape, program.path, ["memory"], timeout)
        memory.append([program.label, held["memory"]["bytes"] // program.op_count])
        for stage in STAGES:
            if stage not in theirs or theirs[stage].get("removed") == 0:
                continue
            seconds = {"irkit": ours[stage]["seconds"], "xdsl": theirs[stage]["seconds"]}
            if mlir.get(stage):
                seconds["mlir"] = mlir[stage]
            for tool, spent in seconds.items():
                micros[stage, tool].append(spent * 1e6 / program.op_count)
            ratios[stage][program.label] = seconds["xdsl"] / seconds["irkit"]

    print_table(
        "Microseconds per op, geometric means",
        ["stage", "irkit", "xDSL", "mlir-opt", "irkit's speed over xDSL's"],
        [
            [
                stage,
                *(mean(micros[stage, tool]) for tool in ("irkit", "xdsl", "mlir")),
                mean(list(ratios[stage].values()), "x"),
            ]
            for stage in STAGES
        ],
    )
    labels = [program.label for program in inputs]
    print_table(
        "irkit's speed over xDSL's, by program",
        ["stage", *labels],
        [
            [stage, *(f"{by_label[label]:.1f}" if label in by_label else "-" for label in labels)]
            for stage, by_label in ratios.items()
        ],
    )
    print_table("Bytes per op", ["program", "irkit"], memory)


def compare_commands(inputs, timeout):
    tools = ("irkit", "xdsl-opt", "mlir-opt") if commands.MLIR_OPT else ("irkit", "xdsl-opt")
    times, counts = [], []
    for program in inputs:
        runs = [
            commands.wall_time(commands.optimizing_command(tool, program.path), timeout)
            for tool in tools
        ]
        ours = runs[0][0]
        times.append([program.label, f"{ours:.2f}"])
        times[-1] += [
            f"{spent:.2f} ({spent / ours:.2f}x)" if spent else "-" for spent, _ in runs[1:]
        ]
        optimized = commands.run(commands.optimizing_command("irkit", program.path, "optimize"))
        outputs = [output for _, output in runs] + [optimized.stdout]
        left = [count_ops(irkit.parse(output)) if output else "-" for output in outputs]
        counts.append([program.label, program.op_count, *left])
    print_table("Seconds for `-p canonicalize,cse`, and over irkit's", ["program", *tools], times)
    print_table("Ops that are left", ["program", "input", *tools, "irkit -p optimize"], counts)


def compare_scaling(inputs):
    """How much longer each pass takes on the largest program of a shape than on the smallest."""
    homes = ("irkit.passes.optimize", "irkit.passes.to_llvm", "irkit.passes.pipelines")
    names = [n for n in passes.names() if passes.get(n).function.__module__.startswith(homes)]
    rows = {name: [name] for name in names}
    for shape in programs.SHAPES:
        modules = [irkit.load(program.path) for program in inputs if program.shape == shape]
        for name, row in rows.items():
            manager = irkit.PassManager(name, verify=False)
            small, large = (best_time(manager.run, modules[end].clone) for end in (0, -1))
            row.append(f"{large:.2f} s, {large / small:.1f}x")
    print_table("Each pass on the largest program", ["pass", *programs.SHAPES], rows.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--sizes", nargs="+", type=int, default=[10_000, 100_000])
    parser.add_argument("--timeout", type=float, default=120, help="seconds for one measurement")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        inputs = [
            Program(folder, shape, size) for size in arguments.sizes for shape in programs.SHAPES
        ]
        if "stages" in arguments.parts:
            compare_stages(inputs, arguments.timeout)
        if "command" in arguments.parts:
            compare_commands(inputs, arguments.timeout)
        if "scaling" in arguments.parts:
            compare_scaling(inputs)


if __name__ == "__main__":
    main()
