"""The index dialect's text, and its results on targets of either width."""

import pytest

import irkit
from irkit.dialects import index

BINARY = [name for name, cls in index.index.ops.items() if issubclass(cls, index.Binary)]
LINES = [
    *(f"{name} %x, %x {{note}}" for name in BINARY),
    *(f"cmp {name}(%x, %x)" for name in index.IntPredicate.__members__),
    "constant -4",
    "constant {note} 9223372036854775807",
    "bool.constant true",
    "bool.constant false",
    "sizeof",
    "casts %x : index to si32",
    "castu %u : ui8 to index",
]


def test_every_op_round_trips(assert_mlir_round_trip):
    assert {line.split()[0] for line in LINES} == set(index.index.ops)
    body = "\n".join(f"index.{line}" for line in LINES)
    assert_mlir_round_trip(f"func.func @f(%x: index, %u: ui8) {{\n{body}\nreturn\n}}")


def test_a_cast_needs_an_index():
    with pytest.raises(irkit.IRError, match="casts to or from index, not i32 to i64"):
        irkit.parse("func.func @f(%x: i32) { index.casts %x : i32 to i64 return }").verify()


def test_casts_ignore_the_signedness_of_the_type():
    module = irkit.parse("""
        func.func @f(%u: ui8, %s: si8) -> (index, index) {
          %0 = index.casts %u : ui8 to index
          %1 = index.castu %s : si8 to index
          return %0, %1 : index, index
        }""")
    assert irkit.interpret(module).f(200, -56) == irkit.jit(module).f(200, -56) == (-56, 200)


@pytest.mark.parametrize("pipeline", ["cse", "canonicalize,reduce-strength,sccp"])
@pytest.mark.parametrize("width", [32, 64])
def test_results_follow_the_width_of_the_target(width, pipeline):
    module = irkit.parse(f"""
        module attributes {{irkit.index_width = {width}}} {{
          func.func @f(%wide: i64) -> (index, index, index, index, i64) {{
            %one = index.constant 1
            %four = index.constant 4
            %large = index.constant 4294967296
            %size = index.sizeof
            %zeros = math.ctlz %one : index
            %least = index.minu %large, %four
            %x = index.casts %wide : i64 to index
            %quotient = index.divs %x, %four
            %back = index.casts %x : index to i64
            return %size, %zeros, %least, %quotient, %back : index, index, index, index, i64
          }}
        }}""")
    irkit.PassManager.parse(pipeline).run(module)
    expected = {32: (32, 31, 0, -2, -9), 64: (64, 63, 4, 2**30 - 3, 2**32 - 9)}
    assert irkit.jit(module).f(2**32 - 9) == expected[width]
