import pytest


def identity(type):
    return f"func.func @main(%x: {type}) -> {type} {{\n  return %x : {type}\n}}"


@pytest.fixture(params=["--interpret", "-O0", "-O3"])
def engine(request):
    return request.param


@pytest.mark.parametrize(
    ("type", "arguments", "results"),
    [
        ("i32", "7 -7 +7 007 0x1F -0x10 0xFFFFFFFF", "7 -7 7 7 31 -16 -1"),
        ("i64", "1152921504606846977", "1152921504606846977"),
        ("i1", "true false 1 0", "true false true false"),
        ("f64", "1 -1.5 -1e-3 .5 -0 inf -inf nan", "1.0 -1.5 -0.001 0.5 -0.0 inf -inf nan"),
        # The last is just above a tie, which reading it as an f64 first would hide.
        ("f32", "0x40400000 16777217.0000000001", "3.0 16777218.0"),
    ],
)
def test_numbers(command, engine, type, arguments, results):
    types = ", ".join([type] * len(results.split()))
    names = [f"%x{number}" for number, _ in enumerate(results.split())]
    parameters = ", ".join(f"{name}: {type}" for name in names)
    text = f"func.func @main({parameters}) -> ({types}) {{ return {', '.join(names)} : {types} }}"
    finished = command("run", "in.mlir", engine, *arguments.split(), text=text)
    assert finished.stdout.splitlines() == results.split()


def test_a_vector_is_one_result(command, engine):
    finished = command("run", "in.mlir", "[1, -2.5]", engine, text=identity("vector<2xf32>"))
    assert finished.stdout == "[1.0, -2.5]\n"


def test_arrays(command, engine):
    text = """
    func.func @pick(%table: memref<?x2xi8>, %row: index, %scale: memref<f64>) -> (i8, f64) {
      %one = arith.constant 1 : index
      %picked = memref.load %table[%row, %one] : memref<?x2xi8>
      %factor = memref.load %scale[] : memref<f64>
      return %picked, %factor : i8, f64
    }
    """
    arguments = ["[[1, 2], [3, 255]]", "1", "--entry", "pick", "-inf"]
    assert command("run", "in.mlir", *arguments, engine, text=text).stdout == "-1\n-inf\n"


def test_pointers(command, engine):
    text = """
    func.func @main(%cell: !cube.ptr<ui32>) -> ui32 {
      %seen = cube.atomic_load acquire %cell : !cube.ptr<ui32>
      return %seen : ui32
    }
    """
    assert command("run", "in.mlir", "[0xFFFFFFFF]", engine, text=text).stdout == "4294967295\n"


def test_what_the_program_prints_comes_before_its_results(program, engine):
    text = "func.func @main(%x: i32) -> i1 {\n vector.print %x : i32\n %t = arith.constant true\n"
    assert program("run", "-", "5", engine, input=text + "return %t : i1 }").stdout == "5\ntrue\n"


def test_no_results_print_nothing(command, engine):
    finished = command("run", "in.mlir", engine, text="func.func @main() { return }")
    assert (finished.returncode, finished.stdout) == (0, "")


@pytest.mark.parametrize(
    ("type", "arguments", "message"),
    [
        ("i8", [], "in.mlir:1:1: error: @main takes 1 argument, not 0"),
        ("i8", ["1", "--entry", "mian"], "no function @mian; did you mean 'main'?"),
        ("i8", ["256"], "<argument 1>:1:1: error: 256 does not fit in i8"),
        ("i8", ["1.5"], "expected an integer for i8"),
        ("i8", [""], "expected an integer for i8"),
        ("f32", ["1,5"], "<argument 1>:1:2: error: expected the end"),
        ("f16", ["0x10000"], "0x10000 has more bits than f16"),
        ("vector<2xi8>", ["[1]"], "expected 2 numbers for vector<2xi8>"),
        ("memref<?xi8>", ["1"], "expected '['"),
        ("memref<?xi8>", ["[1, 0.5]"], "<argument 1>:1:5: error: expected an integer for i8"),
        ("memref<?x?xi8>", ["[[1], [2, 3]]"], "the rows of an array must have the same length"),
        ("memref<3xi8>", ["[1]"], "argument 1 of @main"),
    ],
)
def test_wrong_arguments(command, type, arguments, message):
    finished = command("run", "in.mlir", "--interpret", *arguments, text=identity(type))
    assert finished.returncode == 1
    assert message in finished.stderr


def test_the_interpreter_shows_where_behaviour_is_undefined(command):
    text = "func.func @main(%x: i32) -> i32 {\n  %q = arith.divsi %x, %x : i32\n  return %q : i32 }"
    finished = command("run", "in.mlir", "0", "--interpret", text=text)
    assert finished.returncode == 1
    assert finished.stderr.startswith("in.mlir:2:3: error: ")
