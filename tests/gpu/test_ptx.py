"""The PTX itself, judged by ptxas and beside nvcc's."""

import functools
import importlib
import math
import re
import subprocess
import sys
from pathlib import Path

import classic_kernels
import numpy as np
import pytest
from fake_driver import assemble, nvidia_tool

import irkit
import irkit.kernel as ik
from irkit.codegen import ptx
from irkit.codegen.machines import GPU_CAPABILITIES
from irkit.dialects import math as math_dialect
from irkit.dialects import meaning

VECTOR, MATRIX = np.zeros(4, np.float32), np.zeros((4, 4), np.float32)
CLASSICS = {
    "saxpy": (256, np.float32(2), VECTOR, VECTOR),
    "reduction": (256, VECTOR, VECTOR),
    "matmul": ((16, 16), MATRIX, MATRIX, MATRIX),
}


def ptx_of(function, *arguments, cube_dim=32, target="sm_90", grid_constants=True, **options):
    return ik.kernel(**options)(function).compile(
        *arguments, cube_dim=cube_dim, target=target, emit="asm", grid_constants=grid_constants
    )


def classic_ptx(name, **options):
    cube_dim, *arguments = CLASSICS[name]
    return ptx_of(getattr(classic_kernels, name), *arguments, cube_dim=cube_dim, **options)


def registers_in(report):
    found = re.findall(r"entry function '(\w+)'.*?Used (\d+) registers", report, re.DOTALL)
    return {name.removeprefix("cube_"): int(count) for name, count in found}


@functools.cache
def registers_from_nvcc(target):
    command = [nvidia_tool("nvcc"), "-x", "cu", "-arch", target, "-ptx", "-o", "-", "-"]
    source = classic_kernels.CUDA_C
    code = subprocess.run(command, input=source, capture_output=True, encoding="utf-8", check=True)
    return registers_in(assemble(code.stdout, target))


@pytest.mark.parametrize("name", CLASSICS)
@pytest.mark.parametrize("bounds", ["raise", "unchecked"])
@pytest.mark.parametrize(("target", "grid_constants"), [("sm_90", True), ("sm_80", False)])
def test_classic_kernels_are_lean(name, bounds, target, grid_constants):
    code = classic_ptx(name, bounds=bounds, target=target, grid_constants=grid_constants)
    accesses = re.findall(r"^\s*(?:ld|st|atom)\.\S+", code, re.MULTILINE)
    assert any(".global" in access for access in accesses)
    assert all(re.search(r"\.(global|shared|param)", access) for access in accesses)
    assert ".local" not in code
    report = assemble(code, target)
    assert "0 bytes stack frame" in report
    if bounds == "unchecked":
        assert registers_in(report)[name] <= 1.25 * registers_from_nvcc(target)[name]


@pytest.mark.parametrize("capability", GPU_CAPABILITIES)
def test_every_architecture(capability):
    def mixed(x, halves, wide):
        ik.atomic_add(x, 0, ik.plane_max(x[ik.UNIT_POS]), ordering="seq_cst")
        ik.atomic_add(halves, 0, halves[1] * halves[2])
        ik.atomic_max(wide, 0, ik.atomic_load(wide, 1, ordering="acquire"))

    target, halves = f"sm_{capability}", np.zeros(4, ik.bf16)
    code = ptx_of(mixed, VECTOR, halves, np.zeros(4), target=target)
    assert f".target {target}" in code
    assemble(code, target)


def test_the_benchmark_kernels_assemble(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent / "benchmarks")
    kernels = importlib.import_module("kernels")
    for number, name in enumerate(kernels.TUNED + kernels.UNTUNED):
        benchmark, target = kernels.load(name), ("sm_80", "sm_90")[number % 2]
        launches = benchmark.with_irkit(*benchmark.inputs(small=True))
        for launch in {each.kernel: each for each in launches}.values():
            options = {"cube_dim": launch.cube_dim, "grid_constants": number % 4 < 2}
            code = launch.kernel.compile(*launch.arguments, target=target, emit="asm", **options)
            assemble(code, target)


def math_kernel(type, flags):
    """Each float op of the math dialect, and the remainder, with its result stored."""
    counts = {meaning.FloatUnary: 1, meaning.FloatBinary: 2, math_dialect.Fma: 3}
    counts[math_dialect.ClampF] = 3
    expressions = [f"arith.remf %a, %b {flags} : {type}", f"math.fpowi %a, %n : {type}, i32"]
    expressions.append(f"arith.divf %a, %b {flags} : {type}")
    lines = [f"%sin, %cos = math.sincos %a : {type}"]
    for op in math_dialect.math.ops.values():
        for base, count in counts.items():
            if issubclass(op, base):
                operands = ", ".join(["%a", "%b", "%c"][:count])
                operands = "%a to [%b, %c]" if op is math_dialect.ClampF else operands
                expressions.append(f"{op.name} {operands} {flags} : {type}")
    lines += [f"%r{number} = {each}" for number, each in enumerate(expressions)]
    results = ["%sin", "%cos", *(f"%r{number}" for number in range(len(expressions)))]
    lines += [f"cube.atomic_store monotonic %p, {each} : !cube.ptr<{type}>" for each in results]
    assert len(expressions) > 30
    body = "\n".join(lines)
    return f"""
        cube.kernel @all(%out: !cube.buffer<{type}>, %a: {type}, %b: {type}, %c: {type}, %n: i32)
            cube_dim [1, 1, 1] {{
          %p = cube.address %out[] : !cube.buffer<{type}>
          {body}
          cube.return
        }}"""


@pytest.mark.parametrize("type", ["f16", "bf16", "f32", "f64", "f8E4M3FN", "f8E5M2"])
def test_every_math_op_assembles(type):
    for target, flags in (("sm_80", ""), ("sm_90", "fastmath<fast>")):
        code = irkit.compile(irkit.parse(math_kernel(type, flags)), target, "asm")
        assert ".extern" not in code
        assemble(code, target)


def test_floats_are_strict_unless_fastmath():
    def arithmetic(x):
        x[0] = math.sqrt(x[1] * x[2] + x[3]) / x[0]

    strict, fast = ptx_of(arithmetic, VECTOR), ptx_of(arithmetic, VECTOR, fastmath=True)
    assert re.findall(r"\b(\w+\.\w+)\.f32", strict) == ["mul.rn", "add.rn", "sqrt.rn", "div.rn"]
    assert "fma.rn.f32" in fast
    assert "div.approx" not in fast


@pytest.mark.parametrize(
    ("ordering", "expected"),
    [
        ("monotonic", "atom"),
        ("acquire", "atom fence"),
        ("release", "fence atom"),
        ("acq_rel", "fence atom fence"),
        ("seq_cst", "fence.sc atom fence"),
    ],
)
def test_atomics_keep_their_ordering_and_scope(ordering, expected):
    def count(counts):
        ik.atomic_add(counts, 0, 1, ordering=ordering)

    code = ptx_of(count, np.zeros(1, np.int32), bounds="unchecked")
    found = re.findall(r"^\s*(atom|fence\.sc|fence)(\S+)", code, re.MULTILINE)
    assert [name for name, _ in found] == expected.split()
    assert all(".sys" in qualifiers for _, qualifiers in found)


@pytest.mark.parametrize(("is_separated", "size"), [(True, 256), (False, 384)])
def test_shared_arrays_overlap_only_across_a_barrier(is_separated, size):
    def two_arrays(x):
        first, second, u = ik.shared(ik.f32, 32), ik.shared(ik.f64, 32), ik.UNIT_POS
        first[u] = x[u]
        ik.sync_cube()
        value = first[31 - u]
        if is_separated:
            ik.sync_cube()
        second[u] = value
        ik.sync_cube()
        x[u] = second[u ^ 1]

    assert re.findall(r"\.shared .*\[(\d+)\];", ptx_of(two_arrays, VECTOR))[0] == str(size)


def test_the_two_layouts():
    def parameters(name, **options):
        return re.findall(
            r"^\s*\.param (.*) cube_\w+(\[\d+\])?", classic_ptx(name, **options), re.M
        )

    pointer, block = (".u64 .ptr .global .align 1", ""), (".u64 .ptr .global .align 8", "")
    assert parameters("saxpy") == [pointer, pointer, (".align 8 .b8", "[32]")]
    assert parameters("matmul") == [*[pointer] * 3, block, (".align 8 .b8", "[32]")]
    assert parameters("saxpy", grid_constants=False) == [pointer, pointer, block]


def test_libdevice_is_needed_only_for_its_functions(monkeypatch):
    def sine(x):
        x[0] = math.sin(x[0])

    monkeypatch.setattr(ptx, "_cuda_roots", list)
    assert ".entry cube_saxpy" in classic_ptx("saxpy")
    with pytest.raises(irkit.IRError, match="pip install nvidia-nvvm"):
        ptx_of(sine, VECTOR)


def test_what_cannot_be_compiled_is_an_error():
    with pytest.raises(irkit.IRError, match="a GPU is one of sm_75, "):
        classic_ptx("saxpy", target="sm_50")
    with pytest.raises(irkit.IRError, match="ptxas"):
        irkit.compile(irkit.parse(""), "sm_90", emit="obj")
    no_kernel = "func.func @f(%x: f64) -> f64 {\n%y = math.sin %x : f64\nreturn %y : f64\n}"
    with pytest.raises(irkit.IRError, match="LLVM cannot compile this for nvptx64"):
        irkit.compile(irkit.parse(no_kernel), "sm_90", "asm")


def test_the_command_compiles_a_kernel_of_any_name():
    text = 'cube.kernel @"größe 1"() cube_dim [1, 1, 1] {\ncube.print ["100%\\n"]\ncube.return\n}'
    command = [sys.executable, "-m", "irkit", "compile", "-", "--target", "sm_90"]
    finished = subprocess.run(command, input=text, capture_output=True, encoding="utf-8")
    assert "cube_gr$f6$$df$e$20$1" in assemble(finished.stdout, "sm_90")
