import copy
import gc
import math
import pickle
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import attrs
import numpy
import pytest

from irkit.core import Attribute, Dialect, IRError, parse, parse_attribute
from irkit.core.builtin import (
    FloatAttr,
    IntegerAttr,
    IntegerType,
    StringAttr,
    VectorType,
    f32,
    i8,
    i32,
)

interned = Dialect("interned")


class Scale(Attribute, dialect=interned, name="scale"):
    factor: float
    others: tuple[float, ...] = ()


SAMPLES = [
    "i32",
    "(memref<?x4xf32, strided<[4, 1], offset: ?>, 3>) -> vector<[4]xi1>",
    '{a = [1 : i8, "text", @f::@g], b = 0x7FA00001 : f32, c}',
    "dense<[1.0, -0.0]> : vector<2xf16>",
    'loc(callsite("f"("a.py":1:2) at fused["b.py":3:4, "c.py":5:6]))',
]


def test_equal_parameters_give_one_object():
    assert IntegerType(32) is IntegerType(width=32) is IntegerType(numpy.int64(32)) is i32
    assert VectorType([4], f32) is VectorType((4,), f32) is parse_attribute("vector<4xf32>")
    assert IntegerAttr(255, i8) is IntegerAttr(-1, i8)
    assert type(IntegerAttr(True, IntegerType(77)).value) is int


def test_floats_are_told_apart_by_their_bits():
    assert FloatAttr.from_value(0.0, f32) is not FloatAttr.from_value(-0.0, f32)
    assert Scale(0.0) is not Scale(-0.0)
    assert Scale(1, [0.0]) is not Scale(1, [-0.0])
    assert Scale(math.nan) is Scale(float("nan"))


def test_they_are_frozen_attrs_classes():
    assert attrs.evolve(i32, width=8) is i8
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        i32.width = 8


def test_a_wrong_parameter_raises_every_time():
    for _ in range(2):
        with pytest.raises(IRError, match="not -1"):
            IntegerType(-1)
    with pytest.raises(IRError, match="expected an integer"):
        IntegerType(32.0)


@pytest.mark.parametrize("text", SAMPLES)
def test_copies_and_pickles_are_the_same_object(text):
    attribute = parse_attribute(text)
    assert copy.deepcopy(attribute) is pickle.loads(pickle.dumps(attribute)) is attribute


def test_another_process_can_read_a_pickle():
    attributes = list(map(parse_attribute, SAMPLES))
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer))"
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(attributes))
    assert printed.decode().strip() == str(attributes)


def test_an_error_can_cross_processes():
    with pytest.raises(IRError) as caught:
        parse("\n oops")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_the_tables_keep_nothing_alive():
    module = parse('"x.op"() {a = "only here"} : () -> i12345\n' * 3, allow_unregistered=True)
    str(module)
    references = [weakref.ref(StringAttr("only here")), weakref.ref(IntegerType(12345))]
    del module
    gc.collect()
    assert [reference() for reference in references] == [None, None]


def test_the_tables_do_not_grow_without_bound():
    for number in range(5000):
        Scale(number)
    assert len(Scale.declaration.instances) < 1000


def test_threads_agree():
    start = threading.Barrier(4)

    def make_types(_):
        start.wait()
        return [VectorType((size,), IntegerType(99)) for size in range(1, 1500)]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            first, *others = pool.map(make_types, range(4))
    finally:
        sys.setswitchinterval(interval)
    assert others == [first] * 3
