import os
import subprocess
import sys
import textwrap

import pytest

PRELUDE = """\
import os, signal, sys, threading, time
import numpy as np
import irkit.kernel as ik

@ik.kernel
def churn(trips, out):
    state = ik.CUBE_POS
    for _ in range(trips[ik.CUBE_POS]):
        state = (state * 5 + 1) & 0xFFFFFF
    out[ik.CUBE_POS] = state

def churned(start, trips):
    power = pow(5, trips, 1 << 26)
    return (start * power + (power - 1) // 4) & 0xFFFFFF

def check_churn(cubes=64, trips=1000):
    out = np.zeros(cubes, np.int64)
    churn[cubes, 1](np.full(cubes, trips), out)
    assert out.tolist() == [churned(cube, trips) for cube in range(cubes)]

@ik.kernel
def count_until(stop, counts):
    while ik.atomic_load(stop, 0) == 0:
        ik.atomic_add(counts, ik.CUBE_POS, 1)

def native_threads():
    return set(os.listdir("/proc/self/task"))
"""


@pytest.fixture(scope="session")
def script_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scripts")
    (folder / "prelude.py").write_text(PRELUDE)
    return folder


@pytest.fixture
def start_python(script_folder, tmp_path):
    """Start a script in which the names of `PRELUDE` are defined. Keywords are its environment."""
    children = []

    def start(source, **variables):
        script = tmp_path / "script.py"
        script.write_text("from prelude import *\n" + textwrap.dedent(source))
        paths = [str(script_folder), *filter(None, [os.environ.get("PYTHONPATH")])]
        inherited = {name: text for name, text in os.environ.items() if name != "IRKIT_NUM_THREADS"}
        environment = {**inherited, "PYTHONPATH": os.pathsep.join(paths), **variables}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        children.append(
            subprocess.Popen([sys.executable, script], env=environment, text=True, **pipes)
        )
        return children[-1]

    yield start
    for child in children:
        with child:
            child.kill()


@pytest.fixture
def run_python(start_python):
    """What a script prints. It must succeed, and say nothing on standard error."""

    def run(source, **variables):
        child = start_python(source, **variables)
        output, errors = child.communicate(timeout=120)
        assert (child.returncode, errors) == (0, "")
        return output

    return run


@pytest.fixture
def two_cpus():
    if not hasattr(os, "sched_getaffinity") or len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two CPUs, and Linux to count threads")
