"""Expanded functions need no C library, and give the same bits on other CPUs."""

import platform
import subprocess

import numpy as np
import pytest

import irkit
import irkit.kernel as ik

from .accuracy import BOUNDS, DTYPES, LANES, compiled, expanded, module_text, samples

COUNT = 128 * LANES
# Reads each function's operands from the standard input, and writes its results.
PROGRAM = r"""
static long call(long number, long file, void *bytes, long count) {
#if defined(__x86_64__)
  __asm__ volatile("syscall" : "+a"(number) : "D"(file), "S"(bytes), "d"(count)
                   : "rcx", "r11", "memory");
  return number;
#else
  register long x8 __asm__("x8") = number == 60 ? 93 : number + 63, x0 __asm__("x0") = file;
  register long x1 __asm__("x1") = (long)bytes, x2 __asm__("x2") = count;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
  return x0;
#endif
}
#define ARRAY(a) a, a, 0L, (long)COUNT, 1L
#define PARAMETERS void *, void *, long, long, long
#define RUN(function)                                                                        \
  void function(PARAMETERS, PARAMETERS, PARAMETERS);                                         \
  call(0, 0, xs, sizeof xs), call(0, 0, ys, sizeof ys);                                      \
  function(ARRAY(xs), ARRAY(ys), ARRAY(results));                                            \
  call(1, 1, results, sizeof results);
void start(void) {
  static ELEMENT xs[COUNT], ys[COUNT], results[COUNT];
  RUNS
  call(60, 0, 0, 0);
}
"""


def operands_of(name, dtype):
    operands = samples(name, dtype, COUNT)
    chosen = np.random.default_rng(0).choice(len(operands[0]), COUNT)
    chosen[:28] = range(28)
    return [each[chosen] for each in operands]


@pytest.mark.parametrize("element", DTYPES)
@pytest.mark.parametrize(("architecture", "cpu"), [("x86_64", "x86-64-v3"), ("aarch64", "generic")])
def test_same_bits_as_this_cpu(architecture, cpu, element, tool, tmp_path):
    dtype, triple = DTYPES[element], f"{architecture}-linux-gnu"
    texts = [module_text(name, element, 4).replace("@apply", f"@apply_{name}") for name in BOUNDS]
    code = irkit.compile(expanded("\n".join(texts)), triple, emit="obj", cpu=cpu)
    (tmp_path / "code.o").write_bytes(code)
    (tmp_path / "main.c").write_text(PROGRAM)
    defines = [f"-DCOUNT={COUNT}", f"-DELEMENT={'float' if element == 'f32' else 'double'}"]
    defines.append("-DRUNS=" + " ".join(f"RUN(apply_{name})" for name in BOUNDS))
    options = ["-O1", "-nostdlib", "-static", "-mstackrealign", "-Wl,-e,start"]
    command = [tool("clang-22"), f"--target={triple}", f"--ld-path={tool('ld.lld')}", *options]
    subprocess.run([*command, *defines, "main.c", "code.o"], cwd=tmp_path, check=True)

    inputs = {name: operands_of(name, dtype) for name in BOUNDS}
    np.array([[each[0], each[-1]] for each in inputs.values()]).tofile(tmp_path / "inputs")
    emulator = [] if platform.machine() == architecture else [tool(f"qemu-{architecture}")]
    with (tmp_path / "inputs").open("rb") as file:
        output = subprocess.check_output([*emulator, tmp_path / "a.out"], stdin=file)

    rows = np.frombuffer(output, dtype).reshape(len(BOUNDS), COUNT)
    for (name, operands), results in zip(inputs.items(), rows, strict=True):
        expected = compiled(name, element)(*operands)
        both = [np.where(np.isnan(each), dtype("nan"), each) for each in (results, expected)]
        assert both[0].tobytes() == both[1].tobytes(), name


@pytest.mark.skipif(platform.machine() != "x86_64", reason="runs AVX2 code")
def test_fast_rsqrt_with_an_estimate_that_flushes_subnormals():
    @ik.kernel(fastmath=True)
    def rsqrt(x, out):
        out[ik.ABSOLUTE_POS] = ik.rsqrt(x[ik.ABSOLUTE_POS])

    (xs,) = operands_of("rsqrt", np.float32)
    results = np.empty_like(xs)
    rsqrt.for_cpu("x86-64-v3")[COUNT // 64, 64](xs, results)
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(results, 1 / np.sqrt(xs), rtol=1e-5)
