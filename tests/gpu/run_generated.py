"""Compare generated kernels on the CPU and on a GPU, which is the interpreter without `--real`.

    python tests/gpu/run_generated.py --kernels 200

Kernels take turns with the two layouts of arguments, and with sm_80 and sm_90.
"""

import argparse
import math
import os
import sys
import tempfile
from pathlib import Path

import fake_driver
import pytest
import rerouting

import irkit.kernel as ik

sys.path.insert(0, str(Path(__file__).parent.parent / "kernel" / "generated"))
from cases import generate
from engines import difference, on_cpu, outcome


def problem_of(case, is_real):
    kernel = ik.kernel(bounds=case.bounds)(case.function())
    expected = outcome(on_cpu, case, kernel)
    with pytest.MonkeyPatch.context() as patch:
        if not is_real:
            fake_driver.install(patch, capability=80 if case.seed & 2 else 90)
        rerouting.reroute(patch, grid_constants=bool(case.seed & 1))
        found = outcome(on_cpu, case, kernel)
    return f"on the CPU: {expected.crash}" if expected.crash else difference(case, expected, found)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kernels", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--most-units", type=int, default=1024, help="skip larger launches")
    parser.add_argument("--real", action="store_true")
    options = parser.parse_args()
    agreed, seed = 0, options.seed
    for _ in range(options.kernels):
        while math.prod((case := generate(seed)).cube_dim + case.cube_count) > options.most_units:
            seed += 1
        seed += 1
        problem = problem_of(case, options.real)
        agreed += problem is None
        if problem is not None:
            print(f"seed {case.seed}: {problem}", flush=True)
    print(f"{agreed} of {options.kernels} agree")
    return agreed < options.kernels


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["IRKIT_CACHE_DIR"] = cache
        sys.exit(main())
