"""Programs that give NumPy's results in the interpreter, natively and in mlir-runner."""

import ml_dtypes
import numpy as np
import pytest

import irkit

MATMUL = """
func.func @matmul(%a: memref<?x?xi64>, %b: memref<?x?xi64, strided<[?, ?], offset: ?>>)
    -> memref<?x?xi64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %rows = memref.dim %a, %c0 : memref<?x?xi64>
  %inner = memref.dim %a, %c1 : memref<?x?xi64>
  %columns = memref.dim %b, %c1 : memref<?x?xi64, strided<[?, ?], offset: ?>>
  %product = memref.alloc(%rows, %columns) : memref<?x?xi64>
  %sum = memref.alloca() : memref<i64>
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      memref.store %zero, %sum[] : memref<i64>
      scf.for %k = %c0 to %inner step %c1 {
        %x = memref.load %a[%i, %k] : memref<?x?xi64>
        %y = memref.load %b[%k, %j] : memref<?x?xi64, strided<[?, ?], offset: ?>>
        %term = arith.muli %x, %y : i64
        %old = memref.atomic_rmw addi %term, %sum[] : (i64, memref<i64>) -> i64
      }
      %cell = memref.subview %product[%i, %j] [1, 1] [1, 1]
          : memref<?x?xi64> to memref<i64, strided<[], offset: ?>>
      memref.copy %sum, %cell : memref<i64> to memref<i64, strided<[], offset: ?>>
    }
  }
  return %product : memref<?x?xi64>
}"""


def test_matrix_product(program):
    matmul = program(MATMUL).matmul
    a, b = np.arange(12).reshape(3, 4), np.arange(20).reshape(5, 4).T
    assert np.array_equal(matmul(a, b), a @ b)
    assert matmul(a[:0], b).shape == (0, 5)


COLUMN = """
func.func @column(%a: memref<4x?xi32, strided<[?, ?], offset: ?>>, %j: index, %x: i32) -> i32 {
  %c2 = arith.constant 2 : index
  %column = memref.subview %a[0, %j] [%c2, 1] [%c2, 1]
      : memref<4x?xi32, strided<[?, ?], offset: ?>> to memref<?xi32, strided<[?], offset: ?>>
  %copy = memref.alloc(%c2) {alignment = 64} : memref<?xi32>
  memref.copy %column, %copy : memref<?xi32, strided<[?], offset: ?>> to memref<?xi32>
  %c1 = arith.constant 1 : index
  %old = memref.atomic_rmw muli %x, %column[%c1]
      : (i32, memref<?xi32, strided<[?], offset: ?>>) -> i32
  %y = memref.load %copy[%c1] : memref<?xi32>
  memref.dealloc %copy : memref<?xi32>
  return %y : i32
}"""


@pytest.mark.parametrize("first", ["canonicalize", "cse"])
def test_each_lowering_step_keeps_the_meaning(first):
    steps = "finalize-memref-to-llvm,convert-arith-to-llvm,convert-func-to-llvm"
    manager = irkit.PassManager(f"{first},{steps},reconcile-unrealized-casts", check_each=True)
    module = irkit.parse(COLUMN)
    manager.run(module)
    assert manager.checker.skipped == {}
    assert {op.dialect.name for op in module.walk()} == {"builtin", "llvm"}


UPDATES = {
    "addi": np.add,
    "muli": np.multiply,
    "andi": np.bitwise_and,
    "ori": np.bitwise_or,
    "xori": np.bitwise_xor,
    "maxs": np.maximum,
    "mins": np.minimum,
    "maxu": lambda a, b: np.maximum(a.view(np.uint16), b.view(np.uint16)).view(np.int16),
    "minu": lambda a, b: np.minimum(a.view(np.uint16), b.view(np.uint16)).view(np.int16),
    "assign": lambda a, b: b,
    "addf": np.add,
    "mulf": np.multiply,
    "maximumf": np.maximum,
    "minimumf": np.minimum,
    "maxnumf": np.fmax,
    "minnumf": np.fmin,
}


def test_each_atomic_update(program):
    types = {kind: "f32" if kind.endswith("f") else "i16" for kind in UPDATES}
    text = "".join(
        f"""func.func @{kind}(%a: memref<?x{type}>, %i: index, %x: {type}) -> {type} {{
              %old = memref.atomic_rmw {kind} %x, %a[%i] : ({type}, memref<?x{type}>) -> {type}
              return %old : {type}
            }}"""
        for kind, type in types.items()
    )
    functions = program(text)
    pairs = {
        "i16": np.array([[30000, -3, 5], [30000, 12, -9]], np.int16),
        "f32": np.array([[0.1, np.nan, -2], [3.3, 1, np.nan]], np.float32),
    }
    for kind, update in UPDATES.items():
        before, operands = pairs[types[kind]]
        cells = before.copy()
        olds = [functions[kind](cells, i, operand) for i, operand in enumerate(operands)]
        np.testing.assert_array_equal(olds, before, err_msg=kind)
        np.testing.assert_array_equal(cells, update(before, operands), err_msg=kind)


@pytest.mark.parametrize(
    ("element", "literal", "expected"),
    [
        ("i1", "[true, false, true]", np.array([True, False, True])),
        ("ui8", "[200, 0, 7]", np.array([200, 0, 7], np.uint8)),
        ("index", "-5", np.array([-5, -5, -5])),
        ("f16", "[0.1, -0.0, 3.0]", np.array([0.1, -0.0, 3], np.float16)),
        ("f8E4M3FN", "[0.5, -448.0, 3.0]", np.array([0.5, -448, 3], ml_dtypes.float8_e4m3fn)),
    ],
)
def test_globals_hold_their_elements_and_keep_what_is_stored(program, element, literal, expected):
    type = f"memref<3x{element}>"
    functions = program(f"""
        memref.global "private" constant @source : {type} = dense<{literal}>
        memref.global "private" @kept : {type} = uninitialized {{alignment = 64}}
        func.func @fill() {{
          %source = memref.get_global @source : {type}
          %kept = memref.get_global @kept : {type}
          memref.copy %source, %kept : {type} to {type}
          return
        }}
        func.func @read() -> {type} {{
          %kept = memref.get_global @kept : {type}
          return %kept : {type}
        }}""")
    functions.fill()
    assert functions.read().tobytes() == expected.tobytes()


def test_metadata(program):
    type = "memref<?x?xi32, strided<[?, ?], offset: ?>>"
    describe = program(f"""
        func.func @describe(%a: memref<4x6xi32>, %n: index, %axis: index)
            -> (i32, index, index, index, index) {{
          %view = memref.subview %a[%n, 1] [%n, %n] [1, %n]
              : memref<4x6xi32> to memref<?x?xi32, strided<[6, ?], offset: ?>>
          %loose = memref.cast %view : memref<?x?xi32, strided<[6, ?], offset: ?>> to {type}
          %same = memref.assume_alignment %loose, 4 : {type}
          %buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %same
              : {type} -> memref<i32>, index, index, index, index, index
          %first = memref.load %buffer[] : memref<i32>
          %size = memref.dim %a, %axis : memref<4x6xi32>
          return %first, %offset, %strides#0, %strides#1, %size : i32, index, index, index, index
        }}""").describe
    grid = np.arange(100, 124, dtype=np.int32).reshape(4, 6)
    assert describe(grid, 2, 0) == (100, 13, 6, 2, 4)
    assert describe(grid, 1, 1) == (100, 7, 6, 1, 6)


def test_allocation_with_a_layout_has_room_for_its_last_element(program):
    type = "memref<?x3xi32, strided<[?, 5], offset: 7>>"
    through = program(f"""
        func.func @through(%a: memref<?x3xi32>, %n: index, %stride: index) -> {type} {{
          %new = memref.alloc(%n)[%stride] : {type}
          memref.copy %a, %new : memref<?x3xi32> to {type}
          return %new : {type}
        }}""").through
    rows = np.arange(12, dtype=np.int32).reshape(4, 3)
    returned = through(rows, 4, 100)
    assert np.array_equal(returned, rows)
    assert returned.strides == (400, 20)
    assert through(rows[:0], 0, 100).shape == (0, 3)


def test_collapsing_passes_over_the_stride_of_an_axis_that_turns_out_to_be_one(program):
    flat = program("""
        func.func @flat(%a: memref<?x?xi32, strided<[?, ?]>>) -> memref<?xi32, strided<[?]>> {
          %flat = memref.collapse_shape %a [[0, 1]]
              : memref<?x?xi32, strided<[?, ?]>> into memref<?xi32, strided<[?]>>
          return %flat : memref<?xi32, strided<[?]>>
        }""").flat
    assert flat(np.arange(12, dtype=np.int32).reshape(3, 4)[:, 1:2]).tolist() == [1, 5, 9]
