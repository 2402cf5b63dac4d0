"""No generic pass moves an op above what guards it, or changes who reaches a convergent op."""

import numpy as np
import pytest

import irkit
from irkit.dialects import cube
from irkit.kernel.checking import run_checked

PIPELINES = [
    "loop-invariant-code-motion",
    "gvn",
    "cse",
    "control-flow-sink",
    "if-to-select",
    "dce",
    "sccp",
    "inline",
    "canonicalize",
    "optimize",
]
LINE = "!cube.buffer<?xi64, contiguous>"
OWN = "!cube.buffer<2xi64, contiguous, local>"
MODULE = f"""
func.func private @leave_if(%condition: i1) {{
  scf.if %condition {{ cube.exit }}
  return
}}
func.func private @total(%v: i64) -> i64 {{
  %sum = cube.plane_reduce add %v : i64
  return %sum : i64
}}
cube.kernel @k(%out: {LINE}, %x: {LINE}, %zero: i64, %far: i64) cube_dim [4, 1, 1] {{
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c50 = arith.constant 50 : i64
  %u = cube.builtin unit_pos
  %mine = cube.address %out[%u] : {LINE}
  %wild = cube.address %x[%far] : {LINE}
  %size = cube.dim %x, 0 : {LINE}
  %own = cube.local : {OWN}
  %wild_own = cube.address %own[%far] : {OWN}
  %yes = arith.cmpi eq, %zero, %c0 : i64
  %no = arith.cmpi ne, %zero, %c0 : i64
  %some = arith.cmpi sgt, %u, %c1 : i64
  BODY
  cube.return
}}"""
STORE = "cube.store %mine, %v : !cube.ptr<i64>"
GUARDS = {
    "check_index": ('cube.check_index %far, %size, "x"', IndexError),
    "check": ("cube.check %no, zero_division", ZeroDivisionError),
    "exit": ("scf.if %yes { cube.exit }", None),
    "called_exit": ("func.call @leave_if(%yes) : (i1) -> ()", None),
}
TRAPS = [
    "%v = arith.divsi %c50, %zero : i64",
    "%v = cube.load %wild : !cube.ptr<i64>",
    "%v = cube.load %wild_own : !cube.ptr<i64>",
]
SETTINGS = [
    "GUARD \n TRAP",
    "scf.for %i = %c0 to %c50 step %c1 : i64 { GUARD \n TRAP \n STORE }",
    "scf.for %i = %c0 to %c50 step %c1 : i64 { GUARD \n TRAP \n }",
    "scf.while : () -> () { GUARD \n TRAP \n STORE \n scf.condition(%yes) } do { scf.yield }",
    """%r = scf.if %yes -> (i64) { GUARD \n TRAP \n scf.yield %v : i64 }
       else { scf.yield %c0 : i64 }
       cube.store %mine, %r : !cube.ptr<i64>""",
    # Partial redundancy: the trap would be put into the branch that lacks it, before the guard.
    "scf.if %no { TRAP \n STORE } \n GUARD \n TRAP \n STORE",
    "scf.if %yes { GUARD \n TRAP \n STORE } else { TRAP \n STORE \n cube.spin_loop_hint }",
]


def optimized(body, pipeline):
    module = irkit.parse(MODULE.replace("BODY", body.replace("STORE", STORE)))
    irkit.PassManager([pipeline]).run(module)
    return module


def run(module):
    out = np.full(4, -1)
    run_checked(module, (1,), [out, np.arange(3), 0, 1000])
    return out.tolist()


@pytest.mark.parametrize("pipeline", PIPELINES)
@pytest.mark.parametrize("guard", GUARDS)
def test_nothing_that_traps_moves_above_a_guard(guard, pipeline):
    text, fault = GUARDS[guard]
    for setting in SETTINGS:
        for trap in TRAPS:
            module = optimized(setting.replace("GUARD", text).replace("TRAP", trap), pipeline)
            if fault is None:
                assert run(module) == [-1] * 4
            else:
                with pytest.raises(fault):
                    run(module)


CONVERGENT = {
    "sunk": ("%v = cube.plane_reduce add %u : i64 \n scf.if %some { STORE }", [-1, -1, 6, 6]),
    "sunk_call": (
        "%v = func.call @total(%u) : (i64) -> i64 \n scf.if %some { STORE }",
        [-1, -1, 6, 6],
    ),
    "merged_across_exit": (
        """%all = cube.plane_reduce add %u : i64
           scf.if %some { cube.exit }
           %rest = cube.plane_reduce add %u : i64
           %v = arith.subi %all, %rest : i64 \n STORE""",
        [5, 5, -1, -1],
    ),
    "hoisted_above_exit": (
        """scf.for %i = %c0 to %c50 step %c1 : i64 {
             scf.if %some { cube.exit }
             %v = cube.plane_reduce add %u : i64 \n STORE }""",
        [1, 1, -1, -1],
    ),
    "threaded_into_branches": (
        """%r = scf.if %some -> (i64) { cube.spin_loop_hint \n scf.yield %c1 : i64 }
           else { scf.yield %c0 : i64 }
           %v = cube.plane_reduce add %r : i64
           scf.if %some { STORE }""",
        [-1, -1, 2, 2],
    ),
}


@pytest.mark.parametrize("pipeline", PIPELINES)
@pytest.mark.parametrize("case", CONVERGENT)
def test_the_same_units_meet(case, pipeline):
    body, expected = CONVERGENT[case]
    assert run(optimized(body, pipeline)) == expected


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_a_divergent_barrier_is_neither_removed_nor_mended(pipeline):
    module = optimized("scf.if %some { cube.sync cube } else { cube.sync cube }", pipeline)
    assert len(list(module.walk(cube.Sync))) == 2
    with pytest.raises(irkit.IRError, match="divergent barrier"):
        run(module)
