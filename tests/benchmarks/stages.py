"""Times the stages of one framework on one program, and prints a line of JSON for each.

It runs in a process of its own, so that no framework's garbage slows another.
"""

import argparse
import contextlib
import functools
import gc
import importlib
import json
import os
import signal
import tracemalloc
from pathlib import Path

from timing import best_time

STAGES = ("parse", "parse generic", "build", "verify", "print", "clone", "cse", "canonicalize")


def build_sizes(shape, op_count):
    """Functions, blocks in each, and groups of five ops in each block."""
    if shape == "functions":
        return op_count // 102, 1, 20
    return (1, 1, op_count // 5) if shape == "block" else (1, op_count // 16, 3)


def measure(framework, stage, shape, path):
    text = path.read_text()
    if stage == "parse generic":
        text = path.with_suffix(".generic.mlir").read_text()
    if stage.startswith("parse"):
        return {"seconds": best_time(lambda _: framework.parse(text))}
    if stage == "memory":
        return {"bytes": held_bytes(framework, path)}
    if stage == "build":
        sizes = build_sizes(shape, text.count("\n"))
        return {"seconds": best_time(lambda _: framework.build(*sizes))}
    module = parsed(framework, text)
    if stage in ("verify", "print", "clone"):
        work = {"verify": framework.verify, "print": framework.to_text, "clone": framework.clone}
        return {"seconds": best_time(work[stage], lambda: module)}
    copies = []

    def fresh_copy():
        copies[:] = [framework.clone(module)]
        return copies[0]

    seconds = best_time(lambda copy: framework.run_pass(stage, copy), fresh_copy)
    removed = framework.count_ops(module) - framework.count_ops(copies[0])
    return {"seconds": seconds, "removed": removed}


@functools.lru_cache(maxsize=1)
def parsed(framework, text):
    return framework.parse(text)


def held_bytes(framework, path):
    """All that a parsed module keeps alive, with any copy of its text."""
    parsed(framework, path.read_text())  # Loads the dialects, which is no cost per op.
    gc.collect()
    tracemalloc.start()
    module = framework.parse(path.read_text())
    gc.collect()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del module
    return held


def give_up(*arguments):
    raise TimeoutError


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("framework", choices=("irkit", "xdsl"))
    parser.add_argument("shape")
    parser.add_argument("path", type=Path)
    parser.add_argument("stages", nargs="+")
    parser.add_argument("--timeout", type=float, default=0)
    arguments = parser.parse_args()
    signal.signal(signal.SIGALRM, give_up)
    framework = importlib.import_module(f"with_{arguments.framework}")
    for stage in arguments.stages:
        signal.setitimer(signal.ITIMER_REAL, arguments.timeout)
        with contextlib.suppress(TimeoutError):
            found = measure(framework, stage, arguments.shape, arguments.path)
            print(json.dumps({"stage": stage, **found}), flush=True)
    # Freeing xDSL's modules one object at a time would take seconds.
    os._exit(0)


if __name__ == "__main__":
    main()
