"""Kernels pass a type checker, and their mistakes do not."""

import json
import shutil
import subprocess
from pathlib import Path

import irkit.kernel

KERNELS = """\
import math

import irkit.kernel as ik


def activation(value: float) -> float:
    return ik.clamp(ik.fma(value, ik.rsqrt(2.0), math.erf(value)), 0, 1)


@ik.kernel(fastmath=True)
def typed(x: ik.Array, out: ik.Array, size: ik.Const[int], anything: ik.Const) -> None:
    tile = ik.shared(ik.f32, (size, 2))
    total = ik.f32(0)
    for i in range(ik.ABSOLUTE_POS, x.shape[0], ik.CUBE_DIM * ik.CUBE_COUNT):
        total += activation(x[i]) * anything
    tile[ik.UNIT_POS_X % size, 0] = ik.plane_sum(total)
    ik.sync_cube()
    away = 2 * ik.vector(total, 1.0) - 1
    bits = ik.bitcast(total, ik.u32) >> ik.count_ones(ik.plane_ballot(total > 0))
    ik.atomic_add(out, (0, bits), ik.dot(away, away), ordering="acq_rel")
    ik.atomic_add(out, 0, 1, ordering="relaxed")  # wrong: no such ordering
    ik.count_ones(ik.f32(1))  # wrong: not an integer
    print(ik.UNIT_POS_W)  # wrong: no such position
    print(size.upper())  # wrong: an int
"""


def test_pyright_rejects_the_wrong_uses_and_nothing_else(tmp_path, tool):
    shutil.copytree(Path(irkit.kernel.__file__).parent, tmp_path / "irkit" / "kernel")
    (tmp_path / "kernels.py").write_text(KERNELS)
    command = [tool("pyright"), "--outputjson", "kernels.py"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8").stdout
    found = {each["range"]["start"]["line"] for each in json.loads(report)["generalDiagnostics"]}
    wrong = {row for row, line in enumerate(KERNELS.splitlines()) if "# wrong" in line}
    assert found == wrong, report
