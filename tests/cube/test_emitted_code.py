"""Constants, orderings, alignments and the spin hint, in the code that LLVM is given and makes."""

import re
from pathlib import Path

import pytest

import irkit

# The constant, and how LLVM IR writes its type and bits.
CONSTANTS = [
    ("-5 : si16", "i16 -5"),
    ("18446744073709551615 : ui64", "i64 -1"),
    ("200 : i8", "i8 -56"),
    ("true", "i1 true"),
    ("1099511627776 : index", "i64 1099511627776"),
    # 1 + 2^-11 + 2^-30, which becomes 1.0 if it is rounded to f32 first.
    ("1.000488282181322574615478515625 : f16", "half 0xH3C01"),
    ("1.5 : bf16", "bfloat 0xR3FC0"),
    ("0.1 : f32", "float 0x3FB99999A0000000"),
    ("-0.0 : f64", "double -0.000000e+00"),
    ("-2.0 : f8E4M3FN", "i8 -64"),
    ("0.375 : f8E5M2", "i8 54"),
    ("#cube.zero : vector<4xf32>", "<4 x float> zeroinitializer"),
    ("#cube.zero : !cube.ptr<f32>", "ptr null"),
]


def emitted(text, **options):
    return irkit.compile(irkit.parse(text), **options)


@pytest.mark.parametrize(("constant", "expected"), CONSTANTS)
def test_constants(constant, expected):
    type = constant.partition(" : ")[2] or "i1"
    text = f"""func.func @f() -> {type} {{
          %constant = cube.constant {constant}
          return %constant : {type}
        }}"""
    assert f"ret {expected}\n" in emitted(text, emit="llvm")


@pytest.mark.parametrize(
    ("type", "llvm_type", "alignment"),
    [("ui8", "i8", 1), ("si16", "i16", 2), ("f32", "float", 4), ("index", "i64", 8)],
)
def test_each_ordering_with_the_scalars_alignment_and_the_systems_scope(type, llvm_type, alignment):
    loads = ["monotonic", "acquire", "seq_cst"]
    stores = ["monotonic", "release", "seq_cst"]
    updates = ["monotonic", "acquire", "release", "acq_rel", "seq_cst"]
    ops = [f"%load_{each} = cube.atomic_load {each} %p" for each in loads]
    ops += [f"cube.atomic_store {each} %p, %x" for each in stores]
    ops += [f"%add_{each} = cube.atomic_fetch_add {each} %p, %x" for each in updates]
    body = "".join(f"{op} : !cube.ptr<{type}>\n" for op in ops)
    text = f"func.func @f(%p: !cube.ptr<{type}>, %x: {type}) {{ {body} return }}"

    code = re.sub(r'%[\w.]+|%"[^"]*"', "%", emitted(text, emit="llvm", opt_level=0))
    add = "fadd" if llvm_type == "float" else "add"
    expected = [f"load atomic {llvm_type}, ptr % {each}" for each in loads]
    expected += [f"store atomic {llvm_type} %, ptr % {each}" for each in stores]
    expected += [f"atomicrmw {add} ptr %, {llvm_type} % {each}" for each in updates]
    found = re.findall(r"(?:load atomic|store atomic|atomicrmw) .*", code)
    assert found == [f"{line}, align {alignment}" for line in expected]


def test_a_vector_is_only_aligned_as_its_scalar():
    text = """func.func @f(%p: !cube.ptr<vector<8xf32>>) -> vector<8xf32> {
          %lanes = cube.load %p : !cube.ptr<vector<8xf32>>
          return %lanes : vector<8xf32>
        }"""
    assert re.search(r"load <8 x float>, ptr \S+, align 4\n", emitted(text, emit="llvm"))


@pytest.mark.parametrize(
    ("target", "hints"),
    [("x86_64-linux-gnu", ["pause"]), ("aarch64-linux-gnu", ["yield"]), ("riscv64-linux-gnu", [])],
)
def test_the_spin_hint_is_the_targets(target, hints):
    assembly = emitted("func.func @f() { cube.spin_loop_hint return }", target=target, emit="asm")
    assert re.findall(r"\b(?:pause|yield)\b", assembly) == hints


def test_mlir_reads_the_generic_form_as_unregistered(mlir_opt):
    module = irkit.load(Path(__file__).with_name("syntax.mlir"))
    for form in [], ["--mlir-print-op-generic"]:
        printed = mlir_opt(module.to_text(generic=True), "--allow-unregistered-dialect", *form)
        assert irkit.parse(printed).is_equivalent(module)
