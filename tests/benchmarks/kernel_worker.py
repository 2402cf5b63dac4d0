"""Checks and times one tool's kernels, in a process that no other tool's threads disturb.

`run_kernels.py` runs it. It leaves the times in a JSON file.
"""

import importlib.metadata
import json
import os
import sys
import time
from pathlib import Path

import kernels
import numpy as np

LEAST_REPEATS = 5
BUDGET_SECONDS = 0.4
CLOCKS = {"wall": time.perf_counter, "cpu": time.process_time}


class Tool:
    """A tool that works on NumPy's arrays, and is done when a launch returns."""

    def upload(self, array):
        return array.copy()

    def download(self, array):
        return array

    def wait(self):
        pass


class Irkit(Tool):
    def __init__(self, threads, cache):
        os.environ.update(IRKIT_NUM_THREADS=str(threads), IRKIT_CACHE_DIR=cache)
        self.version = importlib.metadata.version("irkit")


class Numba(Tool):
    def __init__(self, threads, cache):
        os.environ["NUMBA_NUM_THREADS"] = str(threads)
        import numba

        self.version = numba.__version__


class Pocl(Tool):
    def __init__(self, threads, cache):
        os.environ.update(
            POCL_CPU_MAX_CU_COUNT=str(threads), POCL_CACHE_DIR=cache, XDG_CACHE_HOME=cache
        )
        import pyopencl as cl

        try:
            platforms = cl.get_platforms()
        except cl.LogicError:
            platforms = []
        platforms = [each for each in platforms if each.name == "Portable Computing Language"]
        if not platforms:
            raise ModuleNotFoundError("OpenCL finds no PoCL; see OCL_ICD_VENDORS")
        self.queue = cl.CommandQueue(cl.Context(platforms[0].get_devices(cl.device_type.CPU)))
        self.version = platforms[0].version.split()[3]

    def upload(self, array):
        import pyopencl.array

        return pyopencl.array.to_device(self.queue, array)

    def download(self, array):
        return array.get()

    def wait(self):
        self.queue.finish()


class Taichi(Tool):
    def __init__(self, threads, cache):
        os.environ.update(TI_SKIP_VERSION_CHECK="ON", ENABLE_TAICHI_HEADER_PRINT="0")
        import taichi as ti

        ti.init(ti.cpu, cpu_max_num_threads=threads, fast_math=True, offline_cache=False)
        self.version = ".".join(map(str, ti.__version__))
        self.wait = ti.sync

    def upload(self, array):
        import taichi as ti

        # Fields are faster than array arguments, since their shapes are compiled in.
        field = ti.field(getattr(ti, array.dtype.name), array.shape)
        field.from_numpy(array)
        return field

    def download(self, field):
        return field.to_numpy()


class Warp(Tool):
    """Warp runs a CPU launch on one thread."""

    def __init__(self, threads, cache):
        os.environ["WARP_CACHE_PATH"] = cache
        import warp as wp

        wp.set_device("cpu")
        self.version = wp.__version__

    def upload(self, array):
        import warp as wp

        return wp.array(array)

    def download(self, array):
        return array.numpy()


TOOLS = {"irkit": Irkit, "numba": Numba, "pocl": Pocl, "taichi": Taichi, "warp": Warp}


def time_form(tool, benchmark, form, expected, clock):
    arguments = [
        tool.upload(each) if isinstance(each, np.ndarray) else each
        for each in benchmark.inputs(small=False)
    ]
    steps = form(*arguments)

    def run():
        start = clock()
        for step in steps:
            step()
        tool.wait()
        return clock() - start

    run()
    kernels.check(benchmark, tool.download(arguments[-1]), expected)
    times = []
    while len(times) < LEAST_REPEATS or sum(times) < BUDGET_SECONDS:
        times.append(run())
    return min(times)


def main(tool_name, threads, clock, folder, *names):
    report = Path(folder, "report.json")
    try:
        tool = TOOLS[tool_name](int(threads), str(Path(folder, tool_name)))
    except ModuleNotFoundError as error:
        report.write_text(json.dumps({"missing": str(error)}))
        return
    times = {}
    for name in names:
        benchmark = kernels.load(name)
        expected = np.load(Path(folder, f"{name}.npy"))
        forms = [
            each for key, each in vars(benchmark).items() if key.startswith(f"with_{tool_name}")
        ]
        times[name] = []
        for form in forms:
            print(f"{name}.{form.__name__}: ", end="", flush=True)
            times[name].append(time_form(tool, benchmark, form, expected, CLOCKS[clock]))
            print(f"{1e6 * times[name][-1]:.0f} µs", flush=True)
    best = {name: min(each) for name, each in times.items()}
    report.write_text(json.dumps({"version": tool.version, "times": best}))


if __name__ == "__main__":
    main(*sys.argv[1:])
