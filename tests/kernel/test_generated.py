"""A quick slice of the generated kernels. `generated/run.py` runs as many as you like."""

import platform
import subprocess
import sys
from pathlib import Path

import pytest

GENERATED = Path(__file__).parent / "generated"


def counts_of(*options):
    command = [sys.executable, GENERATED / "run.py", *options]
    finished = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert finished.returncode == 0, finished.stdout + finished.stderr
    pairs = [line.split(": ") for line in finished.stdout.splitlines()]
    return {name: int(count) for name, count in pairs}


def test_the_cpu_and_plain_python_agree_with_the_interpreter():
    counts = counts_of("--kernels=30", "--engines=python,cpu")
    assert counts["cpu"] == 30
    assert counts["python"] >= 5
    assert counts["faults"] >= 1


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 CPU")
def test_avx2():
    assert counts_of("--seed=100", "--kernels=6", "--engines=avx2")["avx2"] == 6


def test_aarch64(tool):
    for name in ("clang-22", "ld.lld", "qemu-aarch64"):
        tool(name)
    assert counts_of("--seed=200", "--kernels=6", "--engines=aarch64")["aarch64"] == 6
