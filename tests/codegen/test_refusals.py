"""Input that would make LLVM end the process, or work for hours, raises instead."""

import pytest

import irkit
from irkit.codegen import worker

FINE = "func.func @f(%x: f32) -> f32 { return %x : f32 }"


def function(body, parameters=""):
    return irkit.parse(f"llvm.func @f(%p: !llvm.ptr{parameters}) {{\n{body}\nllvm.return }}")


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"target": "sparc-linux"}, "starts with one of x86_64, aarch64, riscv64"),
        ({"target": 'x86_64-"\n'}, "a target is a triple"),
        ({"target": ""}, "a target is a triple"),
        ({"target": 7}, "a target is a triple"),
        ({"cpu": "no-such-cpu"}, "'no-such-cpu' is not a recognized processor"),
        ({"cpu": "help"}, "is no CPU"),
        ({"cpu": "a\0b"}, "is not the name of a CPU"),
        ({"target": "x86_64", "cpu": "i386"}, "64-bit code requested"),
        ({"target": "aarch64", "features": "+avx2"}, "is not a recognized feature"),
        ({"features": "avx2"}, "features are listed as in"),
        ({"target": "x86_64", "features": "-sse"}, "SSE"),
        ({"target": "riscv64", "features": "-d"}, "ABI"),
        ({"opt_level": 4}, "0, 1, 2 or 3"),
        ({"emit": "exe"}, "`emit` is"),
        ({"index_width": 16}, "32 or 64"),
    ],
)
def test_bad_options(options, problem):
    with pytest.raises(irkit.IRError, match=problem):
        irkit.compile(irkit.parse(FINE), **{"emit": "obj", **options})


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ('llvm.call_intrinsic "llvm.no.such"() : () -> ()', ":2:1: .*unknown intrinsic"),
        ('llvm.call_intrinsic "llvm.sqrt"(%p) : (!llvm.ptr) -> ()', ":2:1: .*signature"),
        ('llvm.call_intrinsic "llvm.aarch64.clrex"() : () -> ()', ":2:1: .*llvm.aarch64.clrex"),
        ('llvm.fence syncscope("device") seq_cst', ":2:1: .*syncscope 'device'"),
        ("%0 = llvm.load volatile %p : !llvm.ptr -> i8388608", ":2:1: .*up to 4096 bits"),
        ("%0 = llvm.load volatile %p : !llvm.ptr -> vector<5000000000xi8>", ":2:1: .*8192 lanes"),
        ("%0 = llvm.load %p : !llvm.ptr -> !llvm.array<100000 x i8>", ":2:1: .*8192 lanes"),
        ("%0 = llvm.load volatile %p : !llvm.ptr -> vector<[4]xf32>", "LLVM cannot compile"),
        (
            "%0 = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, "
            "!llvm.array<4611686018427387904 x i64>",
            "larger than any memory",
        ),
    ],
)
def test_bad_ops(body, problem):
    with pytest.raises(irkit.IRError, match=problem):
        irkit.compile(function(body), "x86_64-linux-gnu", emit="asm")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (r'func.func @"a\00b"() { return }', "has a name that no symbol"),
        ('func.func @"llvm.mine"() { return }', "has a name that no symbol"),
        ("module { func.func @f() { return } }\nfunc.func @g() { return }", "holds functions"),
        ("func.func private @f(tensor<2xf32>)", "tensor<2xf32>"),
        ("llvm.mlir.global internal @g() : !llvm.array<4000000000 x i8>", "larger than 1 GiB"),
        (
            "func.func @expf(%x: f32) -> f32 { %0 = math.exp %x : f32\n return %0 : f32 }",
            "has the name of the C library's 'expf'",
        ),
        (
            "func.func @fmod(%x: f64, %y: f64) -> f64 {"
            "%0 = arith.remf %x, %y : f64\n return %0 : f64 }",
            "has the name of the C library's 'fmod'",
        ),
        (
            'func.func @abort(%c: i1) { cf.assert %c, "" return }',
            "has the name of the C library's 'abort'",
        ),
    ],
)
def test_bad_modules(text, problem):
    with pytest.raises(irkit.IRError, match=problem):
        irkit.compile(irkit.parse(text), emit="obj")


def test_a_library_call_that_nothing_defines():
    module = function("%0 = llvm.load %p atomic acquire {alignment = 1} : !llvm.ptr -> i512")
    with pytest.raises(irkit.IRError, match="__atomic_load"):
        irkit.jit(module)


def test_invalid_ir_is_not_given_to_llvm():
    module = irkit.parse("func.func @f() -> i32 { return }")
    with pytest.raises(irkit.IRError, match="passes 0 values"):
        irkit.jit(module)


def test_a_child_that_was_killed_is_replaced():
    module = irkit.parse(FINE)
    first = irkit.compile(module, "x86_64", "asm", cpu="znver3")
    worker._child.process.kill()
    worker._child.process.wait()
    assert irkit.compile(module, "x86_64", "asm", cpu="znver3") == first


def test_a_frame_that_is_too_large():
    module = function("""
      %count = llvm.mlir.constant(100000000000 : i64) : i64
      %room = llvm.alloca %count x i8 : (i64) -> !llvm.ptr
      llvm.store volatile %room, %p : !llvm.ptr, !llvm.ptr""")
    with pytest.raises(irkit.IRError, match="no stack holds"):
        irkit.compile(module, "aarch64", emit="obj")


def test_a_vector_of_two_dimensions_is_named_as_the_cause():
    module = irkit.parse("func.func @f(%v: vector<2x3xf32>) { return }")
    with pytest.raises(irkit.IRError, match="a vector in native code has one dimension"):
        irkit.jit(module)
