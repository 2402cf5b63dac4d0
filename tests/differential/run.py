"""Run generated programs through the interpreter, the JIT, the passes and mlir-runner.

    python tests/differential/run.py --programs 20000 --seed 0 --jobs 2

Program number `--seed` is the first. Each disagreement is saved as a file that holds the program,
its inputs and the pipeline, and any disagreement makes the exit status 1.
"""

import argparse
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from shutil import which

from comparison import Report, compare_apart, plan
from generator import generate

from irkit.cli.user_code import load_user_code

_BATCH_SIZE = 200


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--programs", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--output", type=Path, default=Path("build/disagreements"))
    parser.add_argument("--without-mlir", action="store_true", help="leave out mlir-runner-22")
    parser.add_argument(
        "--load", action="append", default=[], help="a file with passes of your own"
    )
    arguments = parser.parse_args()
    if arguments.programs < 1 or arguments.jobs < 1 or arguments.seed < 0:
        parser.error("--programs and --jobs must be positive, and --seed must not be negative")
    if not arguments.without_mlir and not (which("mlir-opt-22") and which("mlir-runner-22")):
        parser.error("mlir-opt-22 or mlir-runner-22 is missing; install it or pass --without-mlir")
    return arguments


def save(disagreement, folder):
    seed, trial, problem = disagreement
    program = generate(seed)
    notes = [
        f"seed: {seed}",
        f"pipeline: {trial.pipeline}",
        f"executors: {', '.join(trial.executors)}",
        f"inputs of @{program.entry}: {program.inputs}",
        *problem.splitlines(),
    ]
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / (re.sub(r"\W+", "-", f"{seed} {trial.name} {trial.executors[0]}") + ".mlir")
    path.write_text("".join(f"// {note}\n" for note in notes) + program.text, encoding="utf-8")
    return path


def main():
    arguments = parse_arguments()
    for name in arguments.load:
        load_user_code(name)
    seeds = range(arguments.seed, arguments.seed + arguments.programs)
    batches = [seeds[start : start + _BATCH_SIZE] for start in range(0, len(seeds), _BATCH_SIZE)]
    plans = [plan(batch, not arguments.without_mlir) for batch in batches]
    total = Report()
    with ThreadPoolExecutor(arguments.jobs) as threads:
        for report in threads.map(lambda work: compare_apart(work, arguments.load), plans):
            total.add(report)
            for disagreement in report.disagreements:
                print(f"disagreement: {save(disagreement, arguments.output)}", flush=True)
    for engine, count in total.runs.items():
        print(f"{count:7} programs: {engine}")
    print(f"{len(total.disagreements):7} disagreements")
    return bool(total.disagreements)


if __name__ == "__main__":
    sys.exit(main())
