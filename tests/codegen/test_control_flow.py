"""Block arguments as phis, in the shapes that phis cannot say directly."""

import pytest

import irkit


@pytest.mark.parametrize("opt_level", [0, 2])
def test_several_edges_to_one_block(opt_level):
    program = irkit.jit(
        irkit.parse("""
        func.func @twice(%c: i1, %a: i32, %b: i32) -> i32 {
          cf.cond_br %c, ^end(%a : i32), ^end(%b : i32)
        ^end(%r: i32):
          return %r : i32
        ^never(%x: i32):
          %y = arith.addi %z, %x : i32
          cf.br ^nor
        ^nor:
          %z = arith.addi %y, %y : i32
          cf.cond_br %c, ^never(%z : i32), ^end(%y : i32)
        }
        func.func @repeated(%flag: i8, %a: i32, %b: i32) -> i32 {
          cf.switch %flag : i8, [
            default: ^end(%a : i32), -1: ^end(%b : i32), -1: ^shadowed(%a : i32), 2: ^end(%a : i32)
          ]
        ^shadowed(%x: i32):
          cf.br ^end(%x : i32)
        ^end(%r: i32):
          return %r : i32
        }
        func.func @swaps(%a: i32, %b: i32) -> i32 {
          %false = arith.constant false
          %true = arith.constant true
          cf.br ^loop(%a, %b, %true : i32, i32, i1)
        ^loop(%x: i32, %y: i32, %again: i1):
          cf.cond_br %again, ^loop(%y, %x, %false : i32, i32, i1), ^end
        ^end:
          %0 = arith.subi %x, %y : i32
          return %0 : i32
        }"""),
        opt_level,
    )
    assert [program.twice(c, 1, 2) for c in (True, False)] == [1, 2]
    assert [program.repeated(flag, 1, 2) for flag in (0, -1, 2)] == [1, 2, 1]
    assert program.swaps(1, 5) == 4


def test_a_switch_with_ten_thousand_cases():
    constants = "".join(f"%c{n} = arith.constant {n * n % 977} : i32\n" for n in range(10_000))
    cases = "".join(f", {n}: ^end(%c{n} : i32)" for n in range(10_000))
    module = irkit.parse(f"""func.func @f(%x: i32) -> i32 {{
      {constants}
      cf.switch %x : i32, [default: ^end(%x : i32){cases}]
    ^end(%r: i32):
      return %r : i32
    }}""")
    function = irkit.jit(module).f
    assert [function(n) for n in (-1, 0, 5000, 9999)] == [-1, 0, 5000**2 % 977, 9999**2 % 977]
