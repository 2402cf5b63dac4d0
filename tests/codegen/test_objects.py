"""Objects for each target, linked and run."""

import platform
import subprocess

import pytest

import irkit
from irkit.core import Target


@pytest.mark.parametrize("opt_level", [0, 2])
def test_c_calls_and_is_called(run_bare, opt_level):
    module = irkit.parse("""
      func.func private @from_c(si8, f32) -> f64
      func.func @mix(%a: f64, %b: si8, %c: f32) -> f64 {
        %0 = call @from_c(%b, %c) : (si8, f32) -> f64
        %1 = arith.mulf %a, %0 : f64
        return %1 : f64
      }
      func.func @low_bit(%a: i32) -> i1 {
        %0 = arith.trunci %a : i32 to i1
        return %0 : i1
      }
      func.func @low_half(%a: i64) -> i32 {
        %0 = arith.trunci %a : i64 to i32
        return %0 : i32
      }
      func.func @power(%x: f64, %n: i32) -> f64 {
        %0 = llvm.call_intrinsic "llvm.powi"(%x, %n) : (f64, i32) -> f64
        return %0 : f64
      }""")
    source = """
      double mix(double, signed char, float), power(double, int);
      _Bool low_bit(int);
      int low_half(long);
      double from_c(signed char b, float c) { return b + c; }
      int run(char *results) {
        results[0] = mix(-2.0, -8, 0.5f);
        results[1] = low_bit(6);
        results[2] = (long)low_half(0x1FFFFFFFF) == -1;
        results[3] = power(0.5, -5);
        return 4;
      }"""
    assert run_bare(module, source, opt_level) == [15, 0, 1, 32]


def test_objects_link_with_cc_into_programs_and_libraries(tool, tmp_path):
    template = r"""
      llvm.mlir.global @NAME_calls(0 : i32) : i32
      func.func private @sinf(%x: f32) -> f32 {
        %0 = math.sin %x : f32
        return %0 : f32
      }
      func.func @"NAME with \"quotes\"\0A"() { return }
      func.func @NAME(%x: f64) -> f32 {
        %calls = llvm.mlir.addressof @NAME_calls : !llvm.ptr
        %one = arith.constant 1 : i32
        %old = llvm.atomicrmw add %calls, %one monotonic : !llvm.ptr, i32
        %half = arith.truncf %x : f64 to f16
        %single = arith.extf %half : f16 to f32
        %0 = call @sinf(%single) {no_inline} : (f32) -> f32
        return %0 : f32
      }"""
    first, second = (irkit.parse(template.replace("NAME", name)) for name in ("first", "second"))
    (tmp_path / "first.o").write_bytes(irkit.compile(first, emit="obj"))
    (tmp_path / "second.o").write_bytes(irkit.compile(second, platform.machine(), emit="obj"))
    (tmp_path / "main.c").write_text("""
      #include <stdio.h>
      float first(double), second(double);
      extern int first_calls;
      int main(void) { float x = first(0.5) + second(0.5); printf("%.4f %d", x, first_calls); }""")
    for command in (["-shared", "first.o", "second.o"], ["main.c", "first.o", "second.o"]):
        linked = subprocess.run([tool("cc"), *command, "-lm"], cwd=tmp_path, capture_output=True)
        assert (linked.returncode, linked.stderr) == (0, b"")
    assert subprocess.check_output([tmp_path / "a.out"]) == b"0.9589 1"


SUM = """
func.func @sum(%values: memref<?xi32>) -> i32 {
  %start = arith.constant 0 : index
  %step = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %count = memref.dim %values, %start : memref<?xi32>
  %total = scf.for %i = %start to %count step %step iter_args(%sum = %zero) -> i32 {
    %x = memref.load %values[%i] : memref<?xi32>
    %more = arith.addi %sum, %x : i32
    scf.yield %more : i32
  }
  return %total : i32
}"""


def test_loops_vectorize_for_the_cpu():
    module = irkit.parse(SUM)
    before = module.to_text(generic=True)
    assert "llvm.vector.reduce.add" in irkit.compile(module)
    assert "llvm.vector.reduce.add" not in irkit.compile(module, opt_level=1)
    assert "%ymm" not in irkit.compile(module, "x86_64-linux-gnu", emit="asm")
    assert "%ymm" in irkit.compile(module, "x86_64-linux-gnu", emit="asm", features="+avx2")
    assert ".4s" in irkit.compile(module, "arm64-linux-gnu", emit="asm")
    assert module.to_text(generic=True) == before


def test_the_modules_own_target_is_the_default():
    module = irkit.parse("func.func @f(%x: index) -> index { return %x : index }")
    Target("riscv64-linux-gnu", index_width=32).record(module)
    assert 'target triple = "riscv64-unknown-linux-gnu"' in irkit.compile(module)
    assert "ret i32" in irkit.compile(module, "aarch64")
    assert "ret i64" in irkit.compile(module, index_width=64)
    assert irkit.jit(module).f(3) == 3


def test_a_function_with_a_name_from_libc_keeps_its_own_meaning():
    module = irkit.parse("""
      func.func @abs(%x: i32) -> i32 { return %x : i32 }
      func.func @f() -> i32 {
        %0 = arith.constant -3 : i32
        %1 = call @abs(%0) : (i32) -> i32
        return %1 : i32
      }""")
    assert "ret i32 -3" in irkit.compile(module)
