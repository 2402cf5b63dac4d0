"""Times irkit's kernels beside Numba, PoCL, Taichi and Warp, and prints Markdown tables.

All may use fast math, and only irkit checks bounds. Every result is checked against NumPy. A time
is the least of repeated launches, after compiling. Progress goes to standard error.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

import kernels
import numpy as np

PEERS = {"numba": "Numba", "pocl": "PoCL", "taichi": "Taichi", "warp": "Warp"}
SETS = {"Kernels that irkit was tuned to": kernels.TUNED, "Kernels written later": kernels.UNTUNED}
WORKER = Path(__file__).with_name("kernel_worker.py")


def parse_options():
    names = kernels.TUNED + kernels.UNTUNED
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kernels", nargs="+", choices=names, default=names)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--threads", type=int, default=2, help="for each tool (default: 2)")
    parser.add_argument(
        "--clock",
        choices=["wall", "cpu"],
        default="wall",
        help="CPU time suits one thread on a busy machine",
    )
    parser.add_argument("--python", default=sys.executable, help="the Python that has the peers")
    return parser.parse_args()


def save_expected(names, folder):
    for name in names:
        benchmark = kernels.load(name)
        np.save(folder / name, benchmark.expected(*benchmark.inputs(small=False)))


def measure(tool, threads, options, folder):
    python = sys.executable if tool == "irkit" else options.python
    command = [python, WORKER, tool, str(threads), options.clock, folder, *options.kernels]
    # NumPy's BLAS would start spinning threads of its own.
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    if subprocess.run(command, stdout=sys.stderr, env=environment).returncode:
        sys.exit(f"the kernels of {tool} failed")
    return json.loads((folder / "report.json").read_text())


def measure_peers(options, folder):
    peers = {}
    for peer in options.peers:
        report = measure(peer, options.threads, options, folder)
        if "missing" in report:
            print(f"{PEERS[peer]} is left out, since it is not installed: {report['missing']}.")
        else:
            peers[f"{PEERS[peer]} {report['version']}"] = report["times"]
    return peers


def print_table(title, names, irkit, peers, scaling):
    """`scaling` is a heading and irkit's times on one thread, or None."""
    columns = {
        tool: [f"{1e6 * times[name]:,.0f}" for name in names]
        for tool, times in {"irkit": irkit, **peers}.items()
    }
    if peers:
        ratios = {name: min(each[name] for each in peers.values()) / irkit[name] for name in names}
        columns["best peer / irkit"] = [f"{ratio:.2f}" for ratio in ratios.values()]
    if scaling:
        heading, alone = scaling
        columns[heading] = [f"{alone[name] / irkit[name]:.2f}" for name in names]
    print(f"\n### {title}\n")
    print(f"| µs | {' | '.join(columns)} |")
    print("|---|" + "--:|" * len(columns))
    for row in zip(names, *columns.values(), strict=True):
        print(f"| {' | '.join(row)} |")
    if peers:
        worst = min(ratios, key=ratios.get)
        mean = geometric_mean(ratios.values())
        print(f"\nGeometric mean {mean:.2f}; least {ratios[worst]:.2f} ({worst}).")


def main():
    options = parse_options()
    print(f"Threads: {options.threads}. Clock: {options.clock}.")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        save_expected(options.kernels, folder)
        irkit = measure("irkit", options.threads, options, folder)["times"]
        scaling = None
        if options.threads > 1:
            heading = f"irkit's speed, {options.threads} threads / 1"
            scaling = heading, measure("irkit", 1, options, folder)["times"]
        peers = measure_peers(options, folder)
    for title, members in SETS.items():
        names = [name for name in members if name in options.kernels]
        if names:
            print_table(title, names, irkit, peers, scaling)


if __name__ == "__main__":
    main()
