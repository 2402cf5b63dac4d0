"""The cf dialect against MLIR's tools, the interpreter and the JIT."""

import pytest

import irkit
from irkit.core import UndefinedBehavior
from irkit.dialects import cf

SWITCH = """
func.func @pick(%flag: i8, %x: i32) -> i32 {
  %one = arith.constant 1 : i32
  cf.switch %flag : i8, [
    default: ^done(%x : i32), 200: ^done(%one : i32), 7: ^sum(%x, %x : i32, i32)
  ]
^sum(%a: i32, %b: i32):
  %sum = arith.addi %a, %b : i32
  cf.br ^done(%sum : i32)
^done(%result: i32):
  return %result : i32
}"""


def test_text_round_trips(assert_mlir_round_trip):
    assert_mlir_round_trip(SWITCH)
    assert_mlir_round_trip(r"""
        func.func @f(%c: i1, %wide: i64) {
          cf.assert %c, "a \"quoted\" word\n" {note}
          cf.cond_br %c weights([1, 20]), ^a, ^b {note}
        ^a:
          cf.switch %c : i1, [default: ^b, 1: ^a] {note}
        ^b:
          cf.switch %wide : i64, [default: ^c, -9223372036854775808: ^c, -1: ^a]
        ^c:
          cf.switch %wide : i64, [default: ^a]
        }""")


@pytest.mark.parametrize("engine", ["interpret", "jit"])
def test_switch_takes_its_case(engine):
    pick = getattr(irkit, engine)(irkit.parse(SWITCH)).pick
    assert [pick(flag, 21) for flag in (0, -56, 7)] == [21, 1, 42]


def test_switch_passes_new_values():
    module = irkit.parse(SWITCH)
    (switch,) = module.walk(cf.Switch)
    (x,), (one,), _ = switch.successor_operands()
    switch.set_successor_operands([[one], [x], [x, one]])
    assert [irkit.interpret(module).pick(flag, 21) for flag in (0, -56, 7)] == [1, 21, 22]


def test_switch_of_ten_thousand_cases():
    cases = ", ".join(f"{3 * n}: ^done(%{'ab'[n % 2]} : i32)" for n in range(10_000))
    module = irkit.parse(f"""
        func.func @f(%flag: i32, %a: i32, %b: i32) -> i32 {{
          cf.switch %flag : i32, [default: ^done(%a : i32), {cases}]
        ^done(%result: i32):
          return %result : i32
        }}""")
    assert irkit.parse(str(module)).is_equivalent(module)
    irkit.PassManager.parse("canonicalize").run(module)
    assert [len(switch.cases) for switch in module.walk(cf.Switch)] == [5_000]
    assert [irkit.interpret(module).f(flag, 1, 2) for flag in (29_997, 29_994, 1)] == [2, 1, 1]


def test_failed_assertion_names_its_place():
    check = irkit.interpret(
        irkit.parse('func.func @f(%c: i1) {\n  cf.assert %c, "too big"\n  return\n}')
    ).f
    check(True)
    with pytest.raises(UndefinedBehavior, match=r":2:3: error: assertion failed: too big"):
        check(False)
