"""What a kernel costs besides its work: a launch, start-up and memory, beside Numba's.

Run as `python tests/benchmarks/kernel_overhead.py [launch] [start] [memory]`. Each measurement has
a process and a cache of its own. The exit status is 1 if a target is missed.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

IRKIT = """
import irkit.kernel as ik

@ik.kernel
def double(x, out):
    i = ik.ABSOLUTE_POS
    if i < len(x):
        out[i] = 2 * x[i]

launch = "double[1, 32](x, out)"
"""
NUMBA = """
import numba

@numba.njit(cache=True, parallel={parallel})
def double(x, out):
    for i in numba.prange(len(x)):
        out[i] = 2 * x[i]

launch = "double(x, out)"
"""
TOOLS = {
    "irkit": IRKIT,
    "Numba, parallel": NUMBA.format(parallel=True),
    "Numba, serial": NUMBA.format(parallel=False),
}
FIRST_RESULT = """
import time
start = time.perf_counter()
import numpy as np
with_numpy = time.perf_counter()
{tool}
x, out = np.arange(32, dtype=np.float32), np.zeros(32, np.float32)
exec(launch)
end = time.perf_counter()
assert (out == 2 * x).all()
result = [end - with_numpy, end - start]
"""
REPEAT = """
import timeit
result = min(timeit.repeat(launch, globals=globals(), number=5_000, repeat=20)) / 5_000
"""
COMPILE_AND_DROP = """
import resource
import numpy as np
import irkit.kernel as ik

def compile_and_launch(factor):
    @ik.kernel
    def scale(out):
        out[ik.UNIT_POS] = factor * ik.UNIT_POS

    out = np.zeros(32, np.int64)
    scale[1, 32](out)
    assert out[31] == 31 * factor

def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

for factor in (-1, -2):
    compile_and_launch(factor)
before = peak_megabytes()
for factor in range(2000):
    compile_and_launch(factor)
result = peak_megabytes() - before
"""
ROUNDS = 7


class Scripts:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.environment = {**os.environ, "PYTHONPYCACHEPREFIX": str(self.folder / "bytecode")}
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def result(self, source, cache):
        """Run `source` with the cache of that name, and give its variable `result`."""
        # Numba takes a rewritten file for a changed one.
        script = self.folder / f"script{abs(hash(source))}.py"
        if not script.exists():
            script.write_text(f"{source}\nimport json\nprint(json.dumps(result))\n")
        path = str(self.folder / "caches" / cache)
        environment = {**self.environment, "IRKIT_CACHE_DIR": path, "NUMBA_CACHE_DIR": path}
        return json.loads(subprocess.check_output([sys.executable, script], env=environment))


def row(name, figures, target, is_met):
    shown = ", ".join(f"{tool} {figure:.4g}" for tool, figure in figures.items())
    print(f"{name}: {shown} (target: {target}; {'met' if is_met else 'MISSED'})")
    return is_met


def measure_launch(scripts):
    times = {
        name: 1e6 * scripts.result(FIRST_RESULT.format(tool=tool) + REPEAT, "launch")
        for name, tool in TOOLS.items()
    }
    return row("a repeated launch, µs", times, "at most 1", times["irkit"] <= 1)


def measure_start(scripts):
    runs = {(state, name): [] for state in ("cold", "cached") for name in TOOLS}
    # The tools take turns, so that a busy moment hurts all alike. The first round writes bytecode.
    for number in range(ROUNDS + 1):
        for state, name in runs:
            source = FIRST_RESULT.format(tool=TOOLS[name])
            runs[state, name].append(scripts.result(source, f"start{number}"))
    met = []
    for state, share in (("cold", 2), ("cached", 3)):
        for column, span in enumerate(("after NumPy's import", "with NumPy's import")):
            times = {
                name: 1e3 * min(each[column] for each in runs[state, name][1:]) for name in TOOLS
            }
            is_met = times["irkit"] * share <= times["Numba, parallel"]
            name = f"import to first result, {state}, {span}, ms"
            met.append(row(name, times, f"1/{share} of parallel Numba", is_met))
    return all(met)


def measure_memory(scripts):
    growth = scripts.result(COMPILE_AND_DROP, "memory")
    name = "growth from compiling and dropping 2,000 kernels, MB"
    return row(name, {"irkit": growth}, "under 100", growth < 100)


def main():
    measurements = {"launch": measure_launch, "start": measure_start, "memory": measure_memory}
    if not set(sys.argv[1:]) <= set(measurements):
        return f"usage: kernel_overhead.py [{' | '.join(measurements)}]..."
    with tempfile.TemporaryDirectory() as folder:
        met = [measurements[name](Scripts(folder)) for name in sys.argv[1:] or measurements]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
