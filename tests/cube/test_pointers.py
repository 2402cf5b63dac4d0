import numpy as np
import pytest

import irkit
from irkit.core import UndefinedBehavior

ADD = """
func.func @add(%counters: !cube.ptr<ui8>, %i: index, %x: ui8) -> (ui8, ui8) {
  %counter = cube.offset %counters, %i : !cube.ptr<ui8>
  %old = cube.atomic_fetch_add monotonic %counter, %x : !cube.ptr<ui8>
  %new = cube.atomic_load seq_cst %counter : !cube.ptr<ui8>
  cube.atomic_store release %counters, %old : !cube.ptr<ui8>
  return %old, %new : ui8, ui8
}"""


@pytest.fixture(params=[irkit.interpret, irkit.jit])
def add(request):
    return request.param(irkit.parse(ADD)).add


def test_atomics_wrap_and_reach_the_array_itself(add):
    counters = np.array([[0, 0], [200, 0]], np.uint8)
    assert add(counters, 2, 100) == (200, 44)
    assert counters.tolist() == [[200, 0], [44, 0]]


def test_unsuitable_arrays_raise(add):
    with pytest.raises(irkit.IRError, match="argument 1 of @add: expected a contiguous array"):
        add(np.zeros(8, np.uint8)[::2], 0, 1)
    with pytest.raises(irkit.IRError, match="array of uint8, but got one of int8"):
        add(np.zeros(8, np.int8), 0, 1)


@pytest.mark.parametrize("index", [-1, 4])
def test_the_interpreter_reports_an_access_outside_the_array(index):
    with pytest.raises(UndefinedBehavior, match="out of bounds"):
        irkit.interpret(irkit.parse(ADD)).add(np.zeros(4, np.uint8), index, 1)


@pytest.mark.parametrize("engine", [irkit.interpret, irkit.jit])
def test_a_returned_pointer_is_its_address(engine):
    text = """func.func @past_null(%n: index) -> !cube.ptr<f64> {
          %null = cube.constant #cube.zero : !cube.ptr<f64>
          %past = cube.offset %null, %n : !cube.ptr<f64>
          return %past : !cube.ptr<f64>
        }"""
    past_null = engine(irkit.parse(text)).past_null
    assert (past_null(0), past_null(3)) == (0, 24)
