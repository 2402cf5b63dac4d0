"""Indices and guards whose arithmetic wraps, in native code."""

import numpy as np
import pytest

import irkit
import irkit.kernel as ik
from irkit.dialects import cube

LARGEST, SMALLEST = 2**63 - 1, -(2**63)


def scaled(x, out, factor, offset):
    out[ik.ABSOLUTE_POS] = x[ik.ABSOLUTE_POS * factor + offset]


def below_limit(x, out, limit, offset):
    if ik.ABSOLUTE_POS + offset < limit:
        out[ik.ABSOLUTE_POS] = x[ik.ABSOLUTE_POS]


def counted(x, out, start, step):
    position, trips = start, 0
    while position < len(x) and trips < 3:
        out[ik.ABSOLUTE_POS] = x[position]
        position, trips = position + step, trips + 1


def wrapped(number):
    return (number - SMALLEST) % 2**64 + SMALLEST


def indices_of(function, position, first, second):
    if function is scaled:
        return [wrapped(position * first + second)]
    if function is below_limit:
        return [position] if wrapped(position + second) < first else []
    positions = [wrapped(first + trip * second) for trip in range(3)]
    return [each for at, each in enumerate(positions) if max(positions[: at + 1]) < 20]


@pytest.mark.parametrize("function", [scaled, below_limit, counted])
def test_a_fault_is_raised_exactly_when_an_index_is_outside(function):
    kernel, x = ik.kernel(function), np.arange(1.0, 21.0)
    # With 2**62 or 2**64 // 15, a product is small again at the last unit of a cube.
    numbers = [0, 1, -1, 19, 20, 2**62, 2**64 // 15 + 1, LARGEST, LARGEST - 19, SMALLEST]
    for first in numbers:
        for second in numbers:
            read = [indices_of(function, position, first, second) for position in range(32)]
            out = np.zeros(32)
            if all(0 <= index < len(x) for indices in read for index in indices):
                kernel[2, 16](x, out, first, second)
                assert out.tolist() == [x[indices[-1]] if indices else 0 for indices in read]
            else:
                with pytest.raises(IndexError):
                    kernel[2, 16](x, out, first, second)


def test_a_guard_does_not_branch_on_poison():
    """The shift is poison for a large amount, and then the kernel does not use it."""
    module = irkit.parse("""
    cube.kernel @k(%x: !cube.buffer<?xf32>, %amount: i64) cube_dim [4, 1, 1] {
      %one = arith.constant 1 : i64
      %width = arith.constant 64 : i64
      %size = cube.dim %x, 0 : !cube.buffer<?xf32>
      %index = arith.shli %one, %amount : i64
      %is_small = arith.cmpi ult, %amount, %width : i64
      scf.if %is_small {
        cube.check_index %index, %size, "x"
      }
      cube.return
    }""")
    irkit.PassManager.parse("remove-bounds-checks").run(module)
    ik.Kernel.from_ir(module).interpret[1, 4](np.zeros(2, np.float32), 100)
    assert len(list(module.walk(cube.CheckIndex))) == 1


def test_long_and_deep_kernels():
    count = 2000
    lines = [f"%{n + 1} = arith.addi %{n}, %u : i64\nscf.if %flag {{" for n in range(count)]
    module = irkit.parse(f"""
    cube.kernel @k(%size: i64, %flag: i1) cube_dim [4, 1, 1] {{
      %u = cube.builtin unit_pos
      %0 = arith.constant 0 : i64
      %last = arith.constant {3 * count} : i64
      {" ".join(lines)}
      cube.check_index %{count - 1}, %last, "fits"
      cube.check_index %{count}, %last, "misses"
      {"}" * count}
      cube.return
    }}""")
    irkit.PassManager.parse("remove-bounds-checks").run(module)
    assert [op.array for op in module.walk(cube.CheckIndex)] == ["misses"]
