"""Fixtures that compare irkit with MLIR's own tools, and a cache for the run's kernels."""

import difflib
import subprocess
from pathlib import Path

import pytest

import irkit
from irkit.testing.tools import require_tool

pytest_plugins = ["pytester"]

MLIR_LOWERING = [
    "--convert-vector-to-scf",
    "--expand-strided-metadata",
    "--lower-affine",
    "--arith-expand",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-math-to-llvm",
    "--convert-math-to-libm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


def output_of(program, arguments, text):
    finished = subprocess.run(
        [require_tool(program), *arguments], input=text, capture_output=True, encoding="utf-8"
    )
    assert finished.returncode == 0, f"{program} failed:\n{finished.stderr}\nIts input:\n{text}"
    return finished.stdout


def difference(original, returned):
    texts = [module.to_text(generic=True).splitlines() for module in (original, returned)]
    return "\n".join(difflib.unified_diff(*texts, "irkit", "through mlir-opt", lineterm=""))


@pytest.fixture(scope="session", autouse=True)
def temporary_kernel_cache(tmp_path_factory):
    """No test, nor a process that it starts, touches the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IRKIT_CACHE_DIR", str(tmp_path_factory.mktemp("kernel-cache")))
        yield


@pytest.fixture(scope="session")
def tool():
    """`tool(name)` is the path of a program. Without it the test skips, or fails in CI."""
    return require_tool


@pytest.fixture(scope="session")
def mlir_opt():
    """`mlir_opt(text, *options)` is what mlir-opt prints."""
    return lambda text, *options: output_of("mlir-opt-22", options, text)


@pytest.fixture(scope="session")
def assert_mlir_round_trip(mlir_opt):
    """Check that irkit and mlir-opt read each other's custom and generic forms of a text."""

    def check(text, allow_unregistered=False):
        module = irkit.parse(text, allow_unregistered=allow_unregistered)
        module.verify()
        options = ["--allow-unregistered-dialect"] if allow_unregistered else []
        # Each tool reads one form and writes the other, so no misreading can cancel itself out.
        from_custom = mlir_opt(module.to_text(), "--mlir-print-op-generic", *options)
        from_generic = mlir_opt(module.to_text(generic=True), *options)
        for printed in (from_custom, from_generic):
            returned = irkit.parse(printed, allow_unregistered=allow_unregistered)
            returned.verify()
            assert returned.is_equivalent(module), difference(module, returned)

    return check


@pytest.fixture(scope="session")
def run_in_mlir(mlir_opt):
    """What mlir-runner prints for a function without parameters. `result` is the type that it
    returns: void, i32, i64 or f32."""

    def run(text, entry="main", result="void"):
        libraries = Path(require_tool("mlir-runner-22")).resolve().parent.parent / "lib"
        names = ["libmlir_c_runner_utils", "libmlir_runner_utils"]
        shared = ",".join(str(min(libraries.glob(f"{name}.so*"))) for name in names)
        options = ["-e", entry, f"--entry-point-result={result}", f"--shared-libs={shared}"]
        return output_of("mlir-runner-22", options, mlir_opt(str(text), *MLIR_LOWERING))

    return run
