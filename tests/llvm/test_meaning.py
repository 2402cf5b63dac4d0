"""The interpreter's meaning of LLVM ops, against what LLVM makes of them."""

import itertools

import numpy as np
import pytest

import irkit
from irkit.core import UndefinedBehavior
from irkit.dialects import llvm

PRINTING = r"""
llvm.mlir.global internal constant @format("%d %5.2f|%-6s|%llx %c %% %hhu %08.3e %g %5f %*d\0A\00")
llvm.mlir.global internal constant @word("word\00")
llvm.mlir.global internal @grid(dense<[[1, 2], [3, 4]]> : tensor<2x2xi16>) : !llvm.array<2 x array<2 x i16>>
llvm.mlir.global internal constant @record() : !llvm.struct<(i8, ptr, array<2 x f64>)> {
  %0 = llvm.mlir.zero : !llvm.struct<(i8, ptr, array<2 x f64>)>
  %word = llvm.mlir.addressof @word : !llvm.ptr
  %tail = llvm.getelementptr %word[1] : (!llvm.ptr) -> !llvm.ptr, i8
  %x = llvm.mlir.constant(2.125 : f64) : f64
  %1 = llvm.insertvalue %tail, %0[1] : !llvm.struct<(i8, ptr, array<2 x f64>)>
  %2 = llvm.insertvalue %x, %1[2, 1] : !llvm.struct<(i8, ptr, array<2 x f64>)>
  llvm.return %2 : !llvm.struct<(i8, ptr, array<2 x f64>)>
}
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @negate(%a: i16) -> i32 {
  %zero = llvm.mlir.zero : i32
  %wide = llvm.sext %a : i16 to i32
  %0 = llvm.sub %zero, %wide : i32
  llvm.return %0 : i32
}
llvm.func @main() {
  %size = llvm.mlir.constant(32 : i64) : i64
  %copy = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  %record = llvm.mlir.addressof @record : !llvm.ptr
  "llvm.intr.memcpy"(%copy, %record, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %loaded = llvm.load %copy : !llvm.ptr -> !llvm.struct<(i8, ptr, array<2 x f64>)>
  llvm.call @free(%copy) : (!llvm.ptr) -> ()
  %tail = llvm.extractvalue %loaded[1] : !llvm.struct<(i8, ptr, array<2 x f64>)>
  %x = llvm.extractvalue %loaded[2, 1] : !llvm.struct<(i8, ptr, array<2 x f64>)>
  %grid = llvm.mlir.addressof @grid : !llvm.ptr
  %number = llvm.ptrtoint %grid : !llvm.ptr to i64
  %again = llvm.inttoptr %number : i64 to !llvm.ptr
  %cell = llvm.getelementptr inbounds %again[0, 1, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x array<2 x i16>>
  %three = llvm.load %cell : !llvm.ptr -> i16
  %function = llvm.mlir.addressof @negate : !llvm.ptr
  %n = llvm.call %function(%three) : !llvm.ptr, (i16) -> i32
  %bits = llvm.bitcast %x : f64 to i64
  %letter = llvm.mlir.constant(65 : i32) : i32
  %infinity = llvm.mlir.constant(0xFFF0000000000000 : f64) : f64
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %0 = llvm.call @printf(%format, %n, %x, %tail, %bits, %letter, %n, %x, %x, %infinity, %n, %n)
    vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, f64, !llvm.ptr, i64, i32, i32, f64, f64, f64, i32, i32) -> i32
  llvm.return
}
"""  # noqa: E501


def test_a_program_prints_what_mlir_runner_prints(run_in_mlir, capfd):
    expected = run_in_mlir(PRINTING)
    assert expected.startswith("-3  2.12|ord   |")
    module = irkit.parse(PRINTING)
    for program in (irkit.interpret(module), irkit.jit(module, opt_level=0), irkit.jit(module)):
        program.main()
        assert capfd.readouterr().out == expected


def test_atomic_updates_agree_with_native_code():
    kinds = {kind.name.rstrip("_"): kind for kind in llvm.AtomicKind}
    types = {name: "f32" if name.startswith("f") else "i8" for name in kinds}
    module = irkit.parse(
        "".join(
            f"""llvm.func @{name}(%p: !llvm.ptr, %x: {type}) -> {type} {{
              %0 = llvm.atomicrmw {"_" * (name in ("and", "or", "xor"))}{name} %p, %x seq_cst
                : !llvm.ptr, {type}
              llvm.return %0 : {type}
            }}"""
            for name, type in types.items()
        )
    )
    samples = {"i8": [0, 1, 5, 127, -128, -1], "f32": [1.5, -2.0, np.inf, np.nan]}
    programs = irkit.interpret(module), irkit.jit(module)
    for name, type in types.items():
        for old, operand in itertools.product(samples[type], repeat=2):
            outcomes = []
            for program in programs:
                cell = np.array([old], np.int8 if type == "i8" else np.float32)
                outcomes.append([program[name](cell, operand), cell[0]])
            np.testing.assert_array_equal(*outcomes, f"{name} of {old} and {operand}")


@pytest.mark.parametrize("run", [irkit.interpret, irkit.jit])
def test_compare_exchange(run):
    swap = run(
        irkit.parse("""
        llvm.func @swap(%p: !llvm.ptr, %old: i32, %new: i32) -> !llvm.struct<(i32, i1)> {
          %0 = llvm.cmpxchg %p, %old, %new acq_rel acquire : !llvm.ptr, i32
          llvm.return %0 : !llvm.struct<(i32, i1)>
        }""")
    ).swap
    cell = np.array([4], np.int32)
    assert (swap(cell, 3, 9), cell[0]) == ((4, False), 4)
    assert (swap(cell, 4, 9), cell[0]) == ((4, True), 9)


@pytest.mark.parametrize("target", ["x86_64", "aarch64", "riscv64"])
def test_sizes_are_those_of_llvm(target):
    types = [
        "i24",
        "i128",
        "vector<3xf32>",
        "vector<9xi1>",
        "!llvm.struct<(i8, i128, i16)>",
        "!llvm.struct<packed (i8, i64)>",
        "!llvm.struct<(i1, vector<8xf64>, array<3 x i16>)>",
        "!llvm.array<5 x struct<(ptr, f16)>>",
    ]
    for type in types:
        module = irkit.parse(f"""
          llvm.func @size() -> i64 {{
            %null = llvm.mlir.zero : !llvm.ptr
            %end = llvm.getelementptr %null[1] : (!llvm.ptr) -> !llvm.ptr, {type}
            %0 = llvm.ptrtoint %end : !llvm.ptr to i64
            llvm.return %0 : i64
          }}""")
        assert f"ret i64 {irkit.interpret(module).size()}\n" in irkit.compile(module, target)


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("%q = llvm.getelementptr %p[8] : (!llvm.ptr) -> !llvm.ptr, i8", "out of bounds"),
        ("%q = llvm.getelementptr %p[2] : (!llvm.ptr) -> !llvm.ptr, i8", "not aligned to 4"),
        ("%q = llvm.getelementptr inbounds %p[9] : (!llvm.ptr) -> !llvm.ptr, i8", "poison pointer"),
        ("%q = llvm.mlir.zero : !llvm.ptr", "null pointer"),
        ("%q = llvm.freeze %p : !llvm.ptr", "returns poison"),
    ],
)
def test_the_interpreter_reports_undefined_accesses(body, problem):
    module = irkit.parse(f"""
      llvm.func @f() -> i32 {{
        %two = llvm.mlir.constant(2 : i32) : i32
        %p = llvm.alloca %two x i32 : (i32) -> !llvm.ptr
        {body}
        %0 = llvm.load %q : !llvm.ptr -> i32
        llvm.return %0 : i32
      }}""")
    with pytest.raises(UndefinedBehavior, match=problem):
        irkit.interpret(module).f()


@pytest.mark.parametrize("name", ["convert-to-llvm", "convert-func-to-llvm"])
def test_signatures_are_not_converted_one_function_at_a_time(name):
    module = irkit.parse("func.func @f() { return }")
    with pytest.raises(irkit.IRError, match="must run on the module"):
        irkit.PassManager.parse(f"func.func({name})").run(module)
    assert "llvm" not in str(module)


def test_lowered_code_keeps_its_meaning():
    module = irkit.parse("""
      func.func @abort(%a: i8) -> (i8, i1) {
        %zero = arith.constant 0 : i8
        %fine = arith.cmpi ne, %a, %zero : i8
        cf.assert %fine, "zero"
        return %a, %fine : i8, i1
      }""")
    irkit.PassManager.parse("convert-to-llvm", check_each=True).run(module)
    printed = []
    program = irkit.interpret(module, write=printed.append)
    assert program.abort(-4) == (-4, True)
    with pytest.raises(UndefinedBehavior, match="called abort"):
        program.abort(0)
    assert printed == ["zero\n"]
