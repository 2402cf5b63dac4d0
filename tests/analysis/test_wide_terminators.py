"""Facts that shift along many carried values reach the end, with work in proportion."""

import pytest

import irkit
from irkit.core.analysis.constants import Constants


def structured(count, last):
    types = ", ".join(["i32"] * count)
    carried = ", ".join(f"%a{n} = %one" for n in range(count))
    shifted = ", ".join(f"%a{n}" for n in range(1, count))
    return f"""%r:{count} = scf.for %i = %one to %x step %one iter_args({carried})
                 -> ({types}) : i32 {{ scf.yield {shifted}, {last} : {types} }}
               return %r#0 : i32"""


def blocks(count, last):
    types = ", ".join(["i32"] * count)
    passed, received = ([f"%{name}{n}" for n in range(count)] for name in "ab")
    return f"""cf.br ^head({", ".join(["%one"] * count)} : {types})
      ^head({": i32, ".join(passed)}: i32):
        cf.cond_br %c, ^latch({", ".join(passed)} : {types}), ^end
      ^latch({": i32, ".join(received)}: i32):
        cf.br ^head({", ".join(received[1:])}, {last} : {types})
      ^end:
        return %a0 : i32"""


def solve(body):
    """The constant that is returned, and how many joins it took to find."""
    joins = []

    class Counting(Constants):
        def join(self, first, second):
            joins.append(first)
            return super().join(first, second)

    function = irkit.parse(f"""func.func @f(%x: i32, %c: i1) -> i32 {{
      %one = arith.constant 1 : i32 {body} }}""").lookup("f")
    returned = function.body.last.terminator.operands[0]
    return Counting(function).constant(returned), len(joins)


@pytest.mark.parametrize("shape", [structured, blocks])
def test_values_that_shift(shape):
    assert solve(shape(50, "%one"))[0] == 1
    small, large = solve(shape(50, "%x")), solve(shape(500, "%x"))
    assert small[0] is large[0] is None
    assert large[1] <= 15 * small[1]
