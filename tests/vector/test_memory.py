"""Loads and stores of lanes, against NumPy's indexing."""

import numpy as np
import pytest

import irkit

DTYPES = {"i1": np.bool_, "i16": np.int16, "f32": np.float32, "index": np.int64}
STRIDED = ", strided<[?], offset: ?>"


def program(type, layout=""):
    """Each function copies the first `%count` lanes between `%memory` and `%lanes`."""
    memory, lanes, mask = f"memref<?x{type}{layout}>", f"vector<4x{type}>", "vector<4xi1>"
    consecutive = f"%memory[%at], %mask, %old : {memory}, {mask}, {lanes}"
    scattered = f"%memory[%at][%offsets], %mask, %old : {memory}, vector<4xi8>, {mask}, {lanes}"
    keep = f"\nvector.store %new, %lanes[%zero] : memref<4x{type}>, {lanes}"
    bodies = {
        "maskedload": f"%new = vector.maskedload {consecutive} into {lanes}" + keep,
        "gather": f"%new = vector.gather {scattered} into {lanes}" + keep,
        "maskedstore": f"vector.maskedstore {consecutive}",
        "scatter": f"vector.scatter {scattered}",
    }
    return "".join(
        f"""
        func.func @{name}(%memory: {memory}, %lanes: memref<4x{type}>, %at: index, %count: index) {{
          %zero = arith.constant 0 : index
          %offsets = arith.constant dense<[1, -2, 1, 100]> : vector<4xi8>
          %mask = vector.create_mask %count : {mask}
          %old = vector.load %lanes[%zero] : memref<4x{type}>, {lanes}
          {body}
          return
        }}"""
        for name, body in bodies.items()
    )


@pytest.mark.parametrize("step", [1, -3])
@pytest.mark.parametrize("type", DTYPES)
def test_against_numpy(type, step, engines):
    random = np.random.default_rng(1)
    consecutive = [(2, 4), (4, 2), (10**9, 0), (1, -1), (1, -(2**40) + 2), (2, 2**40)]
    cases = [(name, *case) for name in ("maskedload", "maskedstore") for case in consecutive]
    cases += [(name, 3, count) for name in ("gather", "scatter") for count in (0, 2, 3)]
    for functions in engines(program(type, STRIDED if step != 1 else "")):
        for name, at, count in cases:
            limit = 2 if type == "i1" else 1000
            backing, lanes = (random.integers(limit, size=n).astype(DTYPES[type]) for n in (18, 4))
            expected_backing, expected_lanes = backing.copy(), lanes.copy()
            offsets = range(4) if name.startswith("masked") else [1, -2, 1, 100]
            for lane, offset in enumerate(offsets[: max(count, 0)]):
                if name in ("maskedload", "gather"):
                    expected_lanes[lane] = backing[::step][at + offset]
                else:
                    expected_backing[::step][at + offset] = lanes[lane]
            functions[name](backing[::step][:6], lanes, at, count)
            np.testing.assert_array_equal(backing, expected_backing, name)
            np.testing.assert_array_equal(lanes, expected_lanes, name)


@pytest.mark.parametrize("name", ["maskedload", "maskedstore", "gather", "scatter"])
def test_a_lane_that_is_on_must_be_in_bounds(name):
    functions = irkit.interpret(irkit.parse(program("f32")))
    with pytest.raises(irkit.IRError, match="out of bounds"):
        functions[name](np.zeros(6, np.float32), np.zeros(4, np.float32), 3, 4)


def test_first_lane_before_the_start(engines, interpret_lowered):
    text = """
    func.func @f(%at: index) -> i32 {
      %zero = arith.constant 0 : index
      %numbers = arith.constant dense<[1, 20, 300]> : vector<3xi32>
      %on = arith.constant dense<[false, true, true]> : vector<3xi1>
      %memory = memref.alloca() : memref<3xi32>
      vector.store %numbers, %memory[%zero] : memref<3xi32>, vector<3xi32>
      %v = vector.maskedload %memory[%at], %on, %numbers
        : memref<3xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
      %sum = vector.reduction <add>, %v : vector<3xi32> into i32
      return %sum : i32
    }"""
    for functions in [*engines(text), interpret_lowered(text)]:
        assert functions.f(-1) == 22


def test_odd_widths_lie_as_their_elements_do(engines, interpret_lowered):
    text = """
    func.func @f(%at: index) -> i24 {
      %zero = arith.constant 0 : index
      %numbers = arith.constant dense<[1, -20, 300]> : vector<3xi24>
      %memory = memref.alloca() : memref<3xi24>
      vector.store %numbers, %memory[%zero] : memref<3xi24>, vector<3xi24>
      %element = memref.load %memory[%at] : memref<3xi24>
      return %element : i24
    }"""
    for functions in [*engines(text), interpret_lowered(text)]:
        assert [functions.f(at) for at in range(3)] == [1, -20, 300]


def test_unsigned_offsets_may_cross_rows(engines):
    text = """
    func.func @f(%memory: memref<30x10xi32>, %row: index) -> i32 {
      %zero = arith.constant 0 : index
      %offsets = arith.constant dense<[200, 3]> : vector<2xui8>
      %on = vector.constant_mask [2] : vector<2xi1>
      %none = arith.constant dense<0> : vector<2xi32>
      %v = vector.gather %memory[%row, %zero][%offsets], %on, %none
        : memref<30x10xi32>, vector<2xui8>, vector<2xi1>, vector<2xi32> into vector<2xi32>
      %sum = vector.reduction <add>, %v : vector<2xi32> into i32
      return %sum : i32
    }"""
    memory = np.arange(300, dtype=np.int32).reshape(30, 10)
    assert [functions.f(memory, 2) for functions in engines(text)] == [220 + 23] * 3
    with pytest.raises(irkit.IRError, match="lane 0 is at element 300 of 300"):
        irkit.interpret(irkit.parse(text)).f(memory, 10)


def test_memref_of_vectors(engines):
    text = """
    func.func @f(%at: index) -> i32 {
      %numbers = arith.constant dense<[1, 20, 300]> : vector<3xi32>
      %memory = memref.alloca() : memref<2xvector<3xi32>>
      vector.store %numbers, %memory[%at] : memref<2xvector<3xi32>>, vector<3xi32>
      %first = memref.load %memory[%at] : memref<2xvector<3xi32>>
      %second = vector.load %memory[%at] : memref<2xvector<3xi32>>, vector<3xi32>
      %both = arith.addi %first, %second : vector<3xi32>
      %sum = vector.reduction <add>, %both : vector<3xi32> into i32
      return %sum : i32
    }"""
    assert [functions.f(1) for functions in engines(text)] == [642] * 3
