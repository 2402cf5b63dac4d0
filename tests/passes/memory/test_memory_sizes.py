"""Inputs far beyond Python's recursion limit."""

import pytest

import irkit
from irkit.dialects import memref

SIZE = 2_000


def store(value, slot):
    return f"memref.store {value}, %s{slot}[] : memref<i32>"


def declare(slot):
    return f"%s{slot} = memref.alloca() : memref<i32> {store('%x', slot)}"


def nested_conditionals():
    return [declare(0), *["scf.if %c {"] * SIZE, store("%y", 0), *["}"] * SIZE]


def a_slot_for_each_branch():
    lines = [declare(slot) for slot in range(SIZE)]
    for n in range(SIZE - 1, 0, -1):
        value = f"%v{n}" if n < SIZE - 1 else "%y"
        lines.append(f"%v{n} = memref.load %s{n}[] : memref<i32>")
        lines.append(f"cf.cond_br %c, ^t{n}, ^j{n} ^t{n}: {store(value, n - 1)} cf.br ^j{n} ^j{n}:")
    return lines


@pytest.mark.parametrize("shape", [nested_conditionals, a_slot_for_each_branch])
def test_passes_do_not_recurse(shape):
    module = irkit.parse(f"""
        func.func @f(%c: i1, %x: i32, %y: i32) -> i32 {{
          {" ".join(shape())}
          %result = memref.load %s0[] : memref<i32>
          return %result : i32
        }}""")
    irkit.PassManager.parse("gvn,sroa,mem2reg,merge-copies").run(module)
    assert not list(module.walk(memref.Alloca))
    program = irkit.interpret(module)
    assert (program.f(True, 1, 2), program.f(False, 1, 2)) == (2, 1)
