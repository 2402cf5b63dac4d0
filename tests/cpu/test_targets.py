"""The pipeline that targets share, and the code that each processor gets."""

import json
import re

import pytest

import irkit
from irkit.codegen import risk
from irkit.codegen.export import export
from irkit.core import Target
from irkit.dialects import cube, func
from irkit.passes.cpu import CPUArgLayout
from irkit.passes.targets import TargetLowering, lower_kernel, lowering_for, record_resources

ROW = "!cube.buffer<?xf32, contiguous>"
TABLE = "!cube.buffer<?x?xf32>"
SCALE = f"""
cube.kernel @exp(%x: {ROW}, %a: f32, %table: {TABLE}) cube_dim [256, 1, 1] {{
  %u = cube.builtin unit_pos
  %n = cube.dim %x, 0 : {ROW}
  cube.check_index %u, %n, "x"
  %p = cube.address %x[%u] : {ROW}
  %old = cube.load %p : !cube.ptr<f32>
  %new = arith.mulf %old, %a : f32
  cube.store %p, %new : !cube.ptr<f32>
  cube.return
}}"""


def test_the_description_is_plain_data():
    (description,) = lower_kernel(irkit.parse(SCALE), lowering_for(Target.host()), verify_each=True)
    assert json.loads(json.dumps(description)) == description
    assert [each["written"] for each in description["parameters"]] == [True, False, False]
    kinds = "cube_count " * 3 + "address size stride scalar address size size stride stride"
    assert [slot["kind"] for slot in description["slots"]] == kinds.split()
    assert [slot["offset"] for slot in description["slots"]] == list(range(0, 96, 8))
    (site,) = description["fault_sites"]
    assert (site["kind"], site["array"], site["line"]) == ("index", "x", 5)
    assert description["resources"]["polls"] == 0


@pytest.mark.parametrize(
    ("triple", "cpu", "instruction"),
    [
        ("x86_64-linux-gnu", "x86-64-v4", r"vmulps.*zmm"),
        ("x86_64-linux-gnu", "x86-64-v3", r"vmulps.*ymm"),
        ("aarch64-linux-gnu", None, r"fmul\s+v\d+\.4s"),
    ],
)
def test_each_processor_gets_its_vectors(triple, cpu, instruction):
    code = irkit.compile(irkit.parse(SCALE), triple, emit="asm", cpu=cpu)
    assert "cube_exp:" in code
    assert re.search(instruction, code)
    assert "gather" not in code


def test_a_target_is_a_plug_in():
    def drop_body(kernel: cube.Kernel):
        record_resources(kernel.parent_op, kernel.sym_name, shared_bytes=kernel.unit_count)
        with kernel.parent, func.Func.build(kernel.sym_name).body.entry:
            func.Return()
        kernel.erase()

    class Idle(TargetLowering):
        layout = CPUArgLayout()

        def entry(self):
            return [drop_body]

    module = irkit.parse(SCALE)
    (description,) = lower_kernel(module, Idle(Target.host()))
    assert description["resources"] == {"shared_bytes": 256}
    assert module.lookup(description["entry"]).name == "llvm.func"


def test_a_plain_kernel_needs_no_second_process_to_compile():
    module = irkit.parse(SCALE)
    lower_kernel(module, lowering_for(Target.host()))
    assert risk.is_safe(export(module, Target.host()))


def test_deep_nesting():
    depth = 1200
    nest = "scf.if %few { cube.store %p, %a : !cube.ptr<f32>\n" * depth + "}" * depth
    guard = "%few = arith.cmpf olt, %old, %a : f32\n"
    module = irkit.parse(SCALE.replace("cube.return", f"{guard}{nest}\n cube.return"))
    (description,) = lower_kernel(module, lowering_for(Target.host()))
    assert module.lookup(description["entry"]).name == "llvm.func"
