"""Faults in arithmetic that other compilers have shipped."""

import math

import pytest

import irkit

OPTIMIZED = "optimize,reduce-strength,optimize"
INF, NAN = math.inf, math.nan

# The parameters with their values, the ops, and the types and values of the results.
CASES = {
    "overflow inside an expansion": (
        {"%a: i16": -32768, "%b: i16": 5},
        "%0 = arith.ceildivsi %a, %b : i16",
        [("i16", -6553)],
    ),
    "the one of i1 is -1 when signed": (
        {"%a: i1": True, "%b: i1": True},
        "%0, %1 = arith.mulsi_extended %a, %b : i1",
        [("i1", True), ("i1", False)],
    ),
    "a lossy pair of casts removed": (
        {"%a: index": 1000},
        """%signed = arith.index_cast %a : index to i8
           %unsigned = arith.index_castui %a : index to i8
           %0 = arith.index_cast %signed : i8 to index
           %1 = arith.index_castui %unsigned : i8 to index""",
        [("index", -24), ("index", 232)],
    ),
    "a signed extension taken into an unsigned one": (
        {"%a: i8": -1},
        """%wide = arith.extsi %a : i8 to i16
           %0 = arith.index_castui %wide : i16 to index""",
        [("index", 65535)],
    ),
    "a folder that does not wrap": (
        {"%a: i32": 50000},
        "%0 = arith.muli %a, %a : i32",
        [("i32", -1794967296)],
    ),
    "folding what is undefined": (
        {
            "%taken: i1": False,
            "%a: i64": -(2**63),
            "%b: i64": -1,
            "%zero: i64": 0,
            "%far: i64": 2**62,
        },
        """%0 = scf.if %taken -> i64 {
             %overflow = arith.divsi %a, %b : i64
             %by_zero = arith.divsi %overflow, %zero : i64
             %shifted = arith.shli %b, %far : i64
             %sum = arith.addi %by_zero, %shifted : i64
             scf.yield %sum : i64
           } else {
             scf.yield %b : i64
           }""",
        [("i64", -1)],
    ),
    "signed division as a shift": (
        {"%a: i32": -9},
        """%four = arith.constant 4 : i32
           %0 = arith.divsi %a, %four : i32
           %1 = arith.remsi %a, %four : i32""",
        [("i32", -2), ("i32", -1)],
    ),
    "a wrong identity element": (
        {"%a: f32": NAN},
        """%lowest = arith.constant 0xFF800000 : f32
           %0 = arith.maxnumf %a, %lowest : f32""",
        [("f32", -INF)],
    ),
    "float division by zero": (
        {"%a: f32": -3.0, "%b: f32": -0.0, "%c: f32": NAN, "%d: f32": 0.0},
        """%0 = arith.divf %a, %b : f32
           %1 = arith.divf %c, %d : f32""",
        [("f32", INF), ("f32", NAN)],
    ),
    "0.0 merged with -0.0": (
        {"%a: f32": 2.0, "%b: f32": 0.0, "%c: f32": -0.0},
        """%0 = math.copysign %a, %b : f32
           %1 = math.copysign %a, %c : f32""",
        [("f32", 2.0), ("f32", -2.0)],
    ),
    "fast-math without its flag": (
        {"%a: f32": INF, "%b: f32": 2.5},
        """%zero = arith.constant 0.0 : f32
           %one = arith.constant 1.0 : f32
           %0 = arith.mulf %a, %zero : f32
           %1 = arith.subf %a, %a : f32
           %2 = arith.remf %b, %one : f32""",
        [("f32", NAN), ("f32", NAN), ("f32", 0.5)],
    ),
    "power through exp and log": (
        {"%a: f32": -2.0, "%b: f32": 5.0},
        "%0 = math.powf %a, %b : f32",
        [("f32", -32.0)],
    ),
    "floats kept as Python floats": (
        {"%a: i32": 0x7FA00001, "%b: i64": 2**60 + 2**36 + 1, "%c: i1": True},
        """%nan = arith.bitcast %a : i32 to f32
           %1 = arith.sitofp %b : i64 to f32
           %chosen = arith.select %c, %nan, %1 : f32
           %0 = arith.bitcast %chosen : f32 to i32""",
        [("i32", 0x7FA00001), ("f32", float(2**60 + 2**37))],
    ),
    "a missing library call": (
        {"%a: f64": 1 + 2**-11 + 2**-30},
        """%half = arith.truncf %a : f64 to f16
           %0 = arith.extf %half : f16 to f64""",
        [("f64", 1.0009765625)],
    ),
    "a subnormal flushed on its way to bf16": (
        {"%a: f32": 2.0**-130},
        """%narrow = arith.truncf %a : f32 to bf16
           %sum = arith.addf %narrow, %narrow : bf16
           %0 = arith.extf %sum : bf16 to f32""",
        [("f32", 2.0**-129)],
    ),
}


def literal(value, type):
    if isinstance(value, float):
        return hex(irkit.core.parse_type(type).format.encode(value))
    return str(int(value))


@pytest.mark.parametrize("name", CASES)
def test_fault(name):
    parameters, body, results = CASES[name]
    types = ", ".join(type for type, _ in results)
    body += f"\nreturn {', '.join(f'%{at}' for at in range(len(results)))} : {types}"
    constants = ""
    for parameter, value in parameters.items():
        value_name, type = parameter.split(": ")
        constants += f"{value_name} = arith.constant {literal(value, type)} : {type}\n"
    plain = irkit.parse(f"""
        func.func @late({", ".join(parameters)}) -> ({types}) {{ {body} }}
        func.func @early() -> ({types}) {{ {constants} {body} }}""")
    optimized = plain.clone()
    irkit.PassManager.parse(OPTIMIZED).run(optimized)
    values = tuple(value for _, value in results)
    expected = repr(values if len(values) > 1 else values[0])
    for module, opt_level in ((plain, 0), (optimized, 2)):
        for functions in (irkit.interpret(module), irkit.jit(module, opt_level=opt_level)):
            assert repr(functions.late(*parameters.values())) == expected
            assert repr(functions.early()) == expected


@pytest.mark.parametrize("name", ["addi", "subi", "muli", "xori", "andi", "maxsi", "shli"])
@pytest.mark.parametrize("constant", [0, 1, 3])
def test_a_cycle_in_unreachable_code(name, constant):
    module = irkit.parse(f"""
        func.func @f(%x: i32) -> i32 {{
          %k = arith.constant {constant} : i32
          return %x : i32
        ^dead:
          %own = arith.{name} %own, %k : i32
          %first = arith.{name} %second, %k : i32
          %second = arith.{name} %first, %k : i32
          %sum = arith.addi %own, %second : i32
          return %sum : i32
        }}""")
    irkit.PassManager.parse("reduce-strength,canonicalize").run(module)
    assert irkit.interpret(module).f(5) == 5
