"""The math dialect's text, and its results beside those of mlir-runner."""

import math as python_math

import pytest

import irkit
from irkit.dialects import math, meaning

UNARY = [name for name, cls in math.math.ops.items() if issubclass(cls, meaning.FloatUnary)]
FUNCTIONS = [
    *(f"{name} %a" for name in UNARY),
    *(f"{name} %a, %b" for name in ("atan2", "copysign", "powf")),
    "fma %a, %b, %a",
]
LINES = [
    *(f"{call} fastmath<afn> {{note}} : f32" for call in FUNCTIONS),
    *(f"{name} %a : f32" for name in ("isnan", "isinf", "isfinite", "isnormal", "sincos")),
    *(f"{name} %i : vector<2xi8>" for name in ("absi", "ctlz", "cttz", "ctpop")),
    "isnan %a {fastmath = #arith.fastmath<ninf>} : f32",
    "ipowi %i, %i : vector<2xi8>",
    "fpowi %a, %x fastmath<fast> : f32, index",
    "clampf %a to [%b, %a] fastmath<nnan> : f32",
]


def test_every_op_round_trips(assert_mlir_round_trip):
    assert {line.split()[0] for line in LINES} == set(math.math.ops)
    body = "\n".join(f"math.{line}" for line in LINES)
    parameters = "%a: f32, %b: f32, %i: vector<2xi8>, %x: index"
    assert_mlir_round_trip(f"func.func @f({parameters}) {{\n{body}\nreturn\n}}")


@pytest.mark.parametrize("pipeline", ["cse", "convert-math-to-libm"])
def test_results_are_those_of_mlir_runner(run_in_mlir, pipeline):
    calls = [f"math.{call}" for call in FUNCTIONS]
    calls += [f"arith.{name} %a, %b" for name in ("remf", "minimumf", "maxnumf")]
    body = "\n".join(
        f"%{at} = {call} : f64\nvector.print %{at} : f64" for at, call in enumerate(calls)
    )
    module = irkit.parse(f"""
        func.func @show(%a: f64, %b: f64) {{
          {body}
          return
        }}
        func.func @main() {{
          %small = arith.constant -0.625 : f64
          %large = arith.constant 2.5 : f64
          call @show(%small, %large) : (f64, f64) -> ()
          call @show(%large, %small) : (f64, f64) -> ()
          return
        }}""")
    expected = list(map(float, run_in_mlir(module).split()))
    irkit.PassManager.parse(pipeline).run(module)
    printed = []
    irkit.interpret(module, write=printed.append).main()
    assert len(expected) == 2 * len(calls)
    assert list(map(float, "".join(printed).split())) == pytest.approx(expected, nan_ok=True)


def test_fma_rounds_once():
    module = irkit.parse("""
        func.func @f(%a: f64, %b: f64, %c: f64) -> f64 {
          %0 = math.fma %a, %b, %c : f64
          return %0 : f64
        }""")
    for functions in (irkit.interpret(module), irkit.jit(module)):
        assert functions.f(1 + 2**-30, 1 - 2**-30, -1.0) == -(2**-60)
        assert functions.f(1e308, 2.0, -1e308) == 1e308


def test_clampf_keeps_a_value_between_its_bounds():
    module = irkit.parse("""
        func.func @f(%x: f32, %lowest: f32, %highest: f32) -> f32 {
          %0 = math.clampf %x to [%lowest, %highest] : f32
          return %0 : f32
        }""")
    for functions in (irkit.interpret(module), irkit.jit(module)):
        assert [functions.f(x, 1.0, 3.0) for x in (0.0, 2.0, 4.0)] == [1, 2, 3]


@pytest.mark.parametrize("pipeline", ["cse", "convert-math-to-libm"])
def test_a_function_of_the_module_is_not_taken_for_libms(pipeline):
    module = irkit.parse("""
        func.func @erf(%x: f64) -> f64 {
          %0 = math.erf %x : f64
          %1 = arith.negf %0 : f64
          return %1 : f64
        }""")
    irkit.PassManager.parse(pipeline).run(module)
    assert irkit.jit(module).erf(0.5) == pytest.approx(-python_math.erf(0.5))
