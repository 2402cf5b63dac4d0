"""Comparing every engine with the interpreter, and finding which program is to blame."""

import multiprocessing
import signal
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from typing import NamedTuple

from engines import MLIR, REFERENCE, Trial, run_trial, trials_for
from generator import generate

from irkit.cli.user_code import load_user_code

# Programs whose seeds have the same quotient share a module and their orders of passes.
GROUP_SIZE = 10
_SECONDS_FOR_A_TRIAL = 120

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(["engines", "llvmlite.binding", "networkx", "numpy"])


class Disagreement(NamedTuple):
    seed: int
    trial: Trial
    problem: str


@dataclass
class Report:
    """`runs` counts the programs that each engine ran to the end."""

    runs: Counter = field(default_factory=Counter)
    disagreements: list = field(default_factory=list)

    def add(self, other):
        self.runs += other.runs
        self.disagreements += other.disagreements
        return self


def plan(seeds, with_mlir):
    """Pairs of a trial and the seeds of the programs that go through it together."""
    groups = {}
    for seed in seeds:
        groups.setdefault(seed // GROUP_SIZE, []).append(seed)
    work = [(trial, group) for number, group in groups.items() for trial in trials_for(number)]
    return work + [(MLIR, list(seeds))] * with_mlir


def compare_apart(work, user_code):
    """`compare` in a process of its own, so that a crash or a hang is only a disagreement."""
    try:
        with ProcessPoolExecutor(1, _processes) as process:
            return process.submit(_compare_in_time, work, user_code).result()
    except BrokenProcessPool:
        if len(work) > 1:
            return _sum(compare_apart(half, user_code) for half in _halves(work))
        trial, seeds = work[0]
        if len(seeds) > 1:
            return _sum(compare_apart([(trial, half)], user_code) for half in _halves(seeds))
        return Report(disagreements=[Disagreement(seeds[0], trial, "it crashed or did not end")])


def _compare_in_time(work, user_code):
    for name in user_code:
        load_user_code(name)
    report, programs, expected = Report(), {}, {}
    for trial, seeds in work:
        signal.alarm(_SECONDS_FOR_A_TRIAL)
        if new := {seed: generate(seed) for seed in seeds if seed not in programs}:
            programs |= new
            report.add(compare(REFERENCE, list(new.values()), expected))
        if defined := [programs[seed] for seed in seeds if seed in expected]:
            report.add(compare(trial, defined, expected))
    return report


def compare(trial, programs, expected):
    """Check the results against `expected`, which gains those of programs that it lacks."""
    try:
        outcomes = run_trial(trial, programs)
    except Exception:
        problem = traceback.format_exc()
        report = Report()
        if len(programs) > 1:
            report = _sum(compare(trial, half, expected) for half in _halves(programs))
        # If no part fails alone, the fault lies in having the programs together.
        if not report.disagreements:
            report.disagreements.append(Disagreement(programs[0].seed, trial, problem))
        return report
    report = Report(Counter({f"{trial.name}, {name}": len(programs) for name in trial.executors}))
    for program, *all_results in zip(programs, *outcomes, strict=True):
        reference = expected.setdefault(program.seed, all_results[0])
        if any(results != reference for results in all_results):
            found = dict(zip(trial.executors, all_results, strict=True))
            problem = f"the executors gave {found}, and the reference {reference}"
            report.disagreements.append(Disagreement(program.seed, trial, problem))
    return report


def _halves(items):
    return items[: len(items) // 2], items[len(items) // 2 :]


def _sum(reports):
    total = Report()
    for report in reports:
        total.add(report)
    return total
