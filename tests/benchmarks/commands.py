"""Runs and times whole commands, and the stage timer in its own process."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).parent
SCRIPTS = Path(sys.executable).parent
MLIR_OPT = shutil.which("mlir-opt-22")

# Start-up is timed as users have it, with bytecode cached.
ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}


def run(command, timeout=None):
    return subprocess.run(
        command, capture_output=True, text=True, check=True, timeout=timeout, env=ENVIRONMENT
    )


def stage_results(framework, shape, path, stages, timeout):
    """By stage. One that takes longer than `timeout` seconds is left out."""
    command = [sys.executable, HERE / "stages.py", framework, shape, path, *stages]
    lines = run([*command, "--timeout", str(timeout)]).stdout.splitlines()
    return {result["stage"]: result for result in map(json.loads, lines)}


def mlir_stage_seconds(path, generic_path):
    """From mlir-opt's own timers, on one thread. Its parser also verifies."""

    def timers(source, *options):
        command = [MLIR_OPT, source, *options, "--mlir-timing", "--mlir-disable-threading"]
        reports = [run([*command, "--verify-each=0", "-o", os.devnull]).stderr for _ in range(3)]
        rows = [re.findall(r"([\d.]+) \(.*%\) +(\w+)", report) for report in reports]
        return {
            name: min(float(dict(map(reversed, row))[name]) for row in rows) for _, name in rows[0]
        }

    plain = timers(path)
    return {
        "parse": plain["Parser"],
        "parse generic": timers(generic_path)["Parser"],
        "print": plain["Output"],
        "cse": timers(path, "--cse")["CSE"],
        "canonicalize": timers(path, "--canonicalize")["Canonicalizer"],
    }


def optimizing_command(tool, path, pipeline="canonicalize,cse"):
    if tool == "mlir-opt":
        return [MLIR_OPT, path, f"--pass-pipeline=builtin.module({pipeline})"]
    start = [SCRIPTS / "irkit", "opt"] if tool == "irkit" else [SCRIPTS / "xdsl-opt"]
    return [*start, path, "-p", pipeline]


def wall_time(command, timeout):
    """The least wall time of up to five runs, and the output; None if it takes too long."""
    times = []
    while len(times) < 5 and sum(times) < 5:
        start = time.perf_counter()
        try:
            output = run(command, timeout).stdout
        except subprocess.TimeoutExpired:
            return None, None
        times.append(time.perf_counter() - start)
    return min(times), output
