"""Inputs far beyond Python's recursion limit."""

import pytest

import irkit
from irkit.core.analysis.integer_ranges import IntegerRanges
from irkit.core.analysis.liveness import Liveness
from irkit.core.analysis.post_dominance import PostDominatorTree
from irkit.dialects import func

SIZE = 2_000


def nested_conditionals(size):
    opening = [f"%r{n} = scf.if %c -> i32 {{" for n in range(size)]
    closing = [
        f"scf.yield %r{n} : i32 }} else {{ scf.yield %x : i32 }}" for n in range(size, 0, -1)
    ]
    return [
        *opening,
        f"%r{size} = func.call @twice(%x) : (i32) -> i32",
        *closing,
        "return %r0 : i32",
    ]


def early_exits(size):
    steps = [
        f"cf.cond_br %c, ^b{n}(%a{n} : i32), ^exit(%a{n} : i32)\n^b{n}(%a{n + 1}: i32):"
        for n in range(size)
    ]
    first = "%a0 = call @twice(%x) : (i32) -> i32"
    return [first, *steps, f"cf.br ^exit(%a{size} : i32)", "^exit(%r: i32):", "return %r : i32"]


def program(lines):
    return irkit.parse(f"""
        func.func private @twice(%x: i32) -> i32 {{
          %0 = arith.addi %x, %x : i32
          return %0 : i32
        }}
        func.func @main(%c: i1, %x: i32) -> i32 {{ {" ".join(lines)} }}""")


@pytest.mark.parametrize("shape", [nested_conditionals, early_exits])
def test_passes_and_analyses_do_not_recurse(shape):
    module = program(shape(SIZE))
    main = module.lookup("main")
    assert IntegerRanges(module).executable >= set(main.body)
    (call,) = module.walk(func.Call)
    assert Liveness(module).is_live_after(call.results[0], call)
    assert PostDominatorTree(main.body).dominates(main.body.last, main.body.entry)
    irkit.PassManager.parse("sccp,dce,remove-dead-values,inline,simplify-cfg").run(module)
    assert module.lookup("twice") is None
    assert irkit.interpret(module).main(True, 21) == 42
