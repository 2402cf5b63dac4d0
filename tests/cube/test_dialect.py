import subprocess
from pathlib import Path

import numpy as np
import pytest

import irkit

EVERY_OP = (Path(__file__).parent / "every_op.mlir").read_text()


@pytest.mark.parametrize("generic", [False, True])
def test_text_round_trip(generic):
    module = irkit.parse(EVERY_OP)
    module.verify()
    assert irkit.parse(module.to_text(generic=generic)).is_equivalent(module)


def test_mlir_reads_the_generic_form(tool):
    module = irkit.parse(EVERY_OP)
    command = [tool("mlir-opt-22"), "--allow-unregistered-dialect"]
    text = module.to_text(generic=True)
    printed = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    assert irkit.parse(printed.stdout).is_equivalent(module)


UPDATES = {
    "add": np.add,
    "sub": np.subtract,
    "min": np.minimum,
    "max": np.maximum,
    "exchange": lambda old, value: value,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
}
DTYPES = {"si8": "i1", "ui16": "u2", "i32": "i4", "ui64": "u8", "f16": "f2", "f32": "f4"}


def samples(dtype):
    if dtype.kind == "f":
        return np.array([1.5, -2.25, np.inf, np.nan, 1e-3], dtype)
    return np.array([0, 5, np.iinfo(dtype).max, np.iinfo(dtype).min, 77], dtype)


@pytest.mark.parametrize("engine", [irkit.interpret, irkit.jit])
@pytest.mark.parametrize("type", DTYPES)
def test_atomic_updates_agree_with_numpy(engine, type):
    dtype = np.dtype(DTYPES[type])
    kinds = list(UPDATES)[: 5 if dtype.kind == "f" else None]
    functions = [
        f"""func.func @{kind}(%p: !cube.ptr<{type}>, %v: {type}) -> {type} {{
          %old = cube.atomic_rmw {kind} acq_rel %p, %v : !cube.ptr<{type}>
          return %old : {type} }}"""
        for kind in kinds
    ]
    program = engine(irkit.parse("\n".join(functions)))
    for kind in kinds:
        for old in samples(dtype):
            for value in samples(dtype):
                memory = np.array([old])
                np.testing.assert_equal(program[kind](memory, value), old.item())
                with np.errstate(all="ignore"):
                    np.testing.assert_equal(memory[0], UPDATES[kind](old, value), err_msg=kind)


@pytest.mark.parametrize("engine", [irkit.interpret, irkit.jit])
@pytest.mark.parametrize("ordering", ["monotonic", "release", "acq_rel"])
def test_compare_exchange_compares_bits(engine, ordering):
    swap = engine(
        irkit.parse(f"""func.func @swap(%p: !cube.ptr<f32>, %expected: f32, %v: f32) -> f32 {{
          %old = cube.atomic_compare_exchange {ordering} %p, %expected, %v : !cube.ptr<f32>
          return %old : f32 }}""")
    ).swap
    memory = np.array([0.0], np.float32)
    assert (swap(memory, -0.0, 1.0), memory[0]) == (0.0, 0.0)
    swap(memory, 0.0, np.nan)
    assert np.isnan(swap(memory, np.nan, 2.0))
    assert memory[0] == 2.0
