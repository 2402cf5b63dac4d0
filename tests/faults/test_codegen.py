"""Faults that other compilers have shipped in generating and keeping native code."""

import gc
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import irkit

ROWS = [
    ("truncf", 1 + 2**-11 + 2**-30, "f64", "f16", 1.0009765625),
    ("truncf", 1 + 2**-8 + 2**-40, "f64", "bf16", 1 + 2**-7),
    ("truncf", 2.0**-130, "f32", "bf16", 2.0**-130),
    ("sitofp", 2**60 + 2**36 + 1, "i64", "f32", 2.0**60 + 2.0**37),
    ("sitofp", 2**30 + 2**22 + 1, "i32", "bf16", 2.0**30 + 2.0**23),
]


@pytest.mark.parametrize(("op", "value", "source", "target", "expected"), ROWS)
def test_conversions_round_once(op, value, source, target, expected):
    literal = f"{value:.17e}" if isinstance(value, float) else value
    module = irkit.parse(f"""
      func.func @f(%x: {source}) -> ({target}, {target}) {{
        %constant = arith.constant {literal} : {source}
        %0 = arith.{op} %x : {source} to {target}
        %1 = arith.{op} %constant : {source} to {target}
        return %0, %1 : {target}, {target}
      }}""")
    for program in (irkit.interpret(module), irkit.jit(module, 0), irkit.jit(module, 2)):
        assert program.f(value) == (expected, expected)


@pytest.mark.parametrize("opt_level", [0, 2])
def test_a_signalling_nan_keeps_its_bits(opt_level):
    module = irkit.parse("""
      func.func @f() -> i32 {
        %nan = arith.constant 0x7FA00001 : f32
        %0 = arith.bitcast %nan : f32 to i32
        return %0 : i32
      }""")
    assert irkit.jit(module, opt_level).f() == 0x7FA00001


def scaling(factor, type):
    return irkit.parse(f"""
      func.func @f(%x: {type}) -> {type} {{
        %factor = arith.constant {factor} : {type}
        %0 = arith.muli %x, %factor : {type}
        return %0 : {type}
      }}""")


def test_code_is_not_freed_under_its_caller():
    function = irkit.jit(scaling(3, "i32")).f
    gc.collect()
    assert irkit.jit(scaling(5, "i32")).f(2) == 10
    assert function(2) == 6


def test_compiling_from_many_threads():
    together = threading.Barrier(8)

    def compile_and_call(factor):
        module = scaling(factor, "i32" if factor % 2 else "i200")
        together.wait()
        return irkit.jit(module).f(7)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(compile_and_call, range(8))) == [7 * factor for factor in range(8)]
