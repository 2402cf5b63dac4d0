import pytest

import irkit
from irkit.dialects import cube, scf
from irkit.dialects.cube.uniformity import Uniformity

VARYING = "varying"
PRELUDE = """
  %u = cube.builtin unit_pos
  %x = cube.builtin unit_pos_x
  %y = cube.builtin unit_pos_y
  %z = cube.builtin unit_pos_z
  %cube = cube.builtin cube_pos
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c3 = arith.constant 3 : i64
  %c5 = arith.constant 5 : i64
  %c31 = arith.constant 31 : i64
  %c64 = arith.constant 64 : i64
  %flag = arith.cmpi slt, %n, %c3 : i64
  %few = arith.cmpi slt, %u, %c3 : i64
"""
MATRIX = "!cube.buffer<?x?xi64, contiguous>"


def kernel_of(body, cube_dim=(256, 1, 1)):
    head = f"cube.kernel @k(%a: {MATRIX}, %n: i64) cube_dim {list(cube_dim)}"
    module = irkit.parse(f"{head} {{ {PRELUDE} {body} \n cube.return }}")
    module.verify()
    return next(op for op in module.walk() if isinstance(op, cube.Kernel))


def named(kernel):
    values = [result for op in kernel.walk() for result in op.results]
    blocks = [block for op in kernel.walk() for region in op.regions for block in region.blocks]
    values += [argument for block in blocks for argument in block.arguments]
    return {value.name: value for value in values}


def strides(body, names, cube_dim=(256, 1, 1), span=None):
    kernel = kernel_of(body, cube_dim)
    uniformity, values = Uniformity(kernel), named(kernel)
    shapes = [uniformity[values[name]] for name in names.split()]
    return [
        shape.stride if shape.span >= (span or kernel.unit_count) else VARYING for shape in shapes
    ]


@pytest.mark.parametrize(
    ("cube_dim", "span", "expected"),
    [
        ((256, 1, 1), None, [1, 1, 0, 0]),
        ((50, 1, 1), 16, [1, 1, 0, 0]),
        ((16, 16, 1), None, [1, VARYING, VARYING, 0]),
        ((16, 16, 1), 16, [1, 1, 0, 0]),
        ((16, 16, 1), 32, [1, VARYING, VARYING, 0]),
        ((24, 2, 2), 16, [1, VARYING, VARYING, 0]),
        ((24, 2, 2), 8, [1, 1, 0, 0]),
        ((1, 64, 1), 32, [1, 0, 1, 0]),
    ],
)
def test_positions(cube_dim, span, expected):
    assert strides("", "u x y z", cube_dim, span) == expected


def test_linear_arithmetic():
    body = """
      %tripled = arith.muli %c3, %u : i64
      %down = arith.subi %n, %tripled : i64
      %flat = arith.addi %down, %tripled : i64
      %scaled = arith.muli %u, %n : i64
      %shifted = arith.shli %u, %c5 : i64
      %square = arith.muli %u, %u : i64
      %either = arith.select %flag, %u, %tripled : i64
      %mixed = arith.select %few, %c0, %c1 : i64"""
    names = "tripled down flat scaled shifted square either mixed"
    assert strides(body, names) == [3, -3, 0, VARYING, 32, VARYING, VARYING, VARYING]


def test_planes_of_an_aligned_position():
    body = """
      %base = arith.muli %cube, %c64 : i64
      %absolute = arith.addi %base, %u : i64
      %plane = arith.shrsi %absolute, %c5 : i64
      %lane = arith.andi %absolute, %c31 : i64
      %low = arith.cmpi slt, %u, %c64 : i64
      %odd = arith.addi %u, %c1 : i64
      %straddling = arith.shrsi %odd, %c5 : i64
      %sum = cube.plane_reduce add %u : i64"""
    names = "plane lane low straddling few sum"
    assert strides(body, names, span=32) == [0, 1, 0, VARYING, VARYING, 0]
    assert strides(body, names) == [VARYING] * 6


def test_a_narrow_value_may_wrap_inside_a_run():
    body = """
      %moved = arith.addi %u, %n : i64
      %narrow = arith.trunci %moved : i64 to i8
      %wide = arith.extsi %narrow : i8 to i64
      %small = arith.trunci %u : i64 to i8
      %safe = arith.extsi %small : i8 to i64"""
    assert strides(body, "narrow wide safe", span=16) == [1, VARYING, 1]
    assert strides(body, "safe") == [VARYING]


def test_memory():
    body = f"""
      %along = cube.address %a[%n, %u] : {MATRIX}
      %across = cube.address %a[%u, %n] : {MATRIX}
      %corner = cube.address %a[%n, %n] : {MATRIX}
      %own = cube.local : !cube.buffer<4xi64, contiguous, local>
      %first = cube.address %own[%c0] : !cube.buffer<4xi64, contiguous, local>
      %same = cube.load %corner : !cube.ptr<i64>
      %each = cube.load %along : !cube.ptr<i64>
      %private = cube.load %first : !cube.ptr<i64>
      %ticket = cube.atomic_rmw add monotonic %corner, %c1 : !cube.ptr<i64>"""
    names = "along across same each private ticket"
    assert strides(body, names) == [1, VARYING, 0, VARYING, VARYING, VARYING]


LOOP = """
  %out = scf.for %i = {} to %n step %c64 iter_args(%trips = %c0) -> (i64) : i64 {{
    %next = arith.addi %trips, %c1 : i64
    scf.yield %next : i64
  }}"""


def test_a_loop_that_units_leave_apart_is_uniform_only_inside():
    assert strides(LOOP.format("%u"), "i trips out") == [1, 0, VARYING]
    assert strides(LOOP.format("%c0"), "i trips out") == [0, 0, 0]


def test_variation_goes_round_a_while_loop():
    body = """
      %r:2 = scf.while (%p = %c0, %q = %c0) : (i64, i64) -> (i64, i64) {
        %more = arith.cmpi slt, %p, %n : i64
        scf.condition(%more) %p, %q : i64, i64
      } do {
      ^bb0(%s: i64, %t: i64):
        %chosen = scf.if %few -> (i64) { scf.yield %c1 : i64 } else { scf.yield %c3 : i64 }
        cube.sync cube
        scf.yield %t, %chosen : i64, i64
      }"""
    assert strides(body, "chosen p more") == [VARYING] * 3
    kernel = kernel_of(body)
    barrier = next(op for op in kernel.walk() if isinstance(op, cube.Sync))
    assert Uniformity(kernel).is_divergent(barrier)
    assert not Uniformity(kernel).is_divergent(barrier, span=1)


def test_units_that_left_do_not_make_the_rest_divergent():
    kernel = kernel_of("scf.if %few { cube.exit }\n scf.if %flag { cube.sync cube }")
    uniformity = Uniformity(kernel)
    conditionals = [op for op in kernel.walk() if isinstance(op, scf.If)]
    assert [uniformity.diverges(op) for op in conditionals] == [True, False]
    inner = [op.then_region.entry.first for op in conditionals]
    assert [uniformity.is_divergent(op) for op in inner] == [True, False]


def test_deep_nesting():
    depth = 3000
    body = "scf.if %flag {" * depth + "%deep = arith.addi %u, %n : i64" + "}" * depth
    assert strides(body, "deep") == [1]
