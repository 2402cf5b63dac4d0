"""Run generated kernels on the interpreter, and compare other engines with it.

    python tests/kernel/generated/run.py --kernels 2000 --engines python,cpu,avx2,aarch64

Kernel number `--seed` is the first. Any disagreement is printed, and makes the exit status 1.
"""

import argparse
import collections
import faulthandler
import math
import os
import sys
import tempfile
import time

from cases import generate
from engines import ENGINES, compare
from reduction import reduce

_MOST_SECONDS = 300


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kernels", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=math.inf, help="start no kernel later")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--engines", default="python,cpu", help=f"of {', '.join(ENGINES)}")
    parser.add_argument("--reduce", action="store_true", help="show each failing kernel, shrunk")
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    counts = collections.Counter()
    faulthandler.enable()
    deadline = time.monotonic() + arguments.seconds
    for seed in range(arguments.seed, arguments.seed + arguments.kernels):
        if time.monotonic() > deadline:
            break
        faulthandler.dump_traceback_later(_MOST_SECONDS, exit=True)
        case = generate(seed)
        expected, problems = compare(case, arguments.engines.split(","))
        counts["faults"] += bool(expected.fault)
        for engine, problem in problems.items():
            counts[engine if problem is None else "disagreements"] += 1
            if problem is not None:
                print(f"seed {seed}, {engine}: {problem}", flush=True)
            if problem is not None and arguments.reduce:
                smallest = reduce(case, engine)
                print(smallest, compare(smallest, [engine] * (engine in ENGINES))[1], flush=True)
    print(*[f"{name}: {count}" for name, count in sorted(counts.items())], sep="\n")
    return bool(counts["disagreements"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["IRKIT_CACHE_DIR"] = cache
        sys.exit(main())
