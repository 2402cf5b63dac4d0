import gc
import pickle
import platform
import sys
import threading
import types
import weakref

import numpy as np
import pytest

import irkit
import irkit.kernel as ik
from irkit.codegen.library import Library
from irkit.kernel import compiling

FACTOR = 2
settings = types.SimpleNamespace(offset=0)

FILL = """
cube.kernel @fill(%out: !cube.buffer<4xi16, contiguous>, %value: i16) cube_dim [4, 1, 1] {
  %unit = cube.builtin unit_pos
  %place = cube.address %out[%unit] : !cube.buffer<4xi16, contiguous>
  cube.store %place, %value : !cube.ptr<i16>
  cube.return
}
"""


def helper(value):
    return value + 1


@ik.kernel
def scale(x, out):
    """Scales."""
    out[ik.ABSOLUTE_POS] = FACTOR * x[ik.ABSOLUTE_POS]


def results_of(kernel):
    """The first launch after a change is checked by a plan from before it."""
    out = np.zeros(3, np.int64)
    for turn in range(3):
        kernel[1, 1](out[turn:])
    return set(out.tolist())


def python_calls(action):
    names = []
    sys.setprofile(lambda frame, event, _: event == "call" and names.append(frame.f_code.co_name))
    try:
        action()
    finally:
        sys.setprofile(None)
    return names[1:]


def test_a_repeated_launch_runs_no_python_but_the_subscript():
    x, integers = np.ones(64, np.float32), np.ones(64, np.int32)
    for array in (x, x, integers):
        scale[1, 32](array, out=array.copy())
    for array in (x, integers):
        out = np.zeros_like(array)
        assert python_calls(lambda: scale[2, 32](array, out=out)) == ["__getitem__"]  # noqa: B023
        assert (out == 2).all()


def test_launches_leak_no_references():
    x = np.ones(32, np.float32)

    def counts_after(launches):
        for _ in range(launches):
            scale[1, 32](x, x.copy())
            with pytest.raises(IndexError):
                scale[2, 32](x, x.copy())
        gc.collect()
        return list(map(sys.getrefcount, (x, x.dtype, scale.__wrapped__.__code__)))

    assert counts_after(3) == counts_after(50)


def test_rebinding(monkeypatch):
    def make():
        captured = 10

        def rebind(value):
            nonlocal captured
            captured = value

        @ik.kernel
        def mix(out, default=0):
            out[0] = helper(FACTOR) + captured + settings.offset + abs(default)

        return mix, rebind

    mix, rebind = make()
    assert results_of(mix) == {13}
    monkeypatch.setitem(globals(), "FACTOR", 5)
    assert results_of(mix) == {16}
    rebind(20)
    assert results_of(mix) == {26}
    monkeypatch.setattr(settings, "offset", 100)
    assert results_of(mix) == {126}
    monkeypatch.setattr(helper, "__code__", (lambda value: -value).__code__)
    assert results_of(mix) == {115}
    monkeypatch.setitem(globals(), "helper", lambda value: 0)
    assert results_of(mix) == {120}
    mix.__wrapped__.__defaults__ = (-3,)
    assert results_of(mix) == {123}
    monkeypatch.setitem(globals(), "abs", lambda value: value)
    assert results_of(mix) == {117}
    monkeypatch.delattr(settings, "offset")
    with pytest.raises(irkit.IRError, match="offset"):
        results_of(mix)


def test_a_first_call_from_eight_threads_compiles_once(monkeypatch):
    @ik.kernel
    def stamp(out, value):
        out[ik.ABSOLUTE_POS] = value

    compiles, compile = [], compiling.compile_for_launch
    monkeypatch.setattr(
        compiling, "compile_for_launch", lambda *args: compiles.append(args) or compile(*args)
    )
    rows, barrier = np.zeros((8, 1 << 18), np.int64), threading.Barrier(8)

    def launch(number):
        barrier.wait()
        for _ in range(20):
            stamp[1 << 12, 64](rows[number], number)

    threads = [threading.Thread(target=launch, args=[number]) for number in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (np.arange(8) == rows.T).all()
    assert len(compiles) == 1


def test_code_lives_as_long_as_a_launcher_and_no_longer():
    def libraries():
        gc.collect()
        return {weakref.ref(each) for each in gc.get_objects() if type(each) is Library}

    out, seven = np.zeros(4, np.int16), np.int16(7)
    for _ in range(2):
        ik.Kernel.from_ir(FILL)[1, 4](out, 1)
    before = libraries()
    kernel = ik.Kernel.from_ir(FILL)
    kernel[1, 4](out, np.int16(2))
    launch = kernel[1, 4]
    del kernel
    (library,) = libraries() - before
    launch(out, seven)
    assert (out == 7).all()
    del launch
    gc.collect()
    assert library() is None


@pytest.mark.parametrize("cubes", [2, 1 << 16])
def test_faults_name_the_line_the_array_and_the_index(cubes):
    size = 32 * cubes - 1
    x, out = np.ones(size + 1, np.float32), np.zeros(size, np.float32)
    line = scale.__wrapped__.__code__.co_firstlineno + 3
    for _ in range(3):
        with pytest.raises(IndexError, match=rf"object.py:{line}: index {size} .* 'out'"):
            scale[cubes, 32](x, out)
    scale[cubes - 1, 32](x, out)
    assert (out[:-31] == 2).all()


def test_a_fault_stops_other_cubes():
    @ik.kernel
    def fail_or_spin(flag):
        assert ik.CUBE_POS > 0, "the first"
        while ik.atomic_load(flag, 0) == 0:
            pass

    with pytest.raises(AssertionError, match="the first"):
        fail_or_spin[8, 1](np.zeros(1, np.int32))


def test_a_kernel_printed_as_ir_launches():
    x, out = np.arange(8, dtype=np.float32), np.zeros(8, np.float32)
    text = scale.compile(x, out, cube_dim=4, emit="ir")
    for source in (text, irkit.parse(text)):
        kernel = ik.Kernel.from_ir(source)
        for launcher in (kernel, kernel.interpret):
            out[:] = 0
            launcher[2, 4](out=out, x=x)
            assert (out == 2 * x).all()


def test_an_ir_kernel_converts_numbers_and_checks_arrays():
    fill = ik.Kernel.from_ir(FILL + FILL.replace("@fill", "@other"), "fill")
    out = np.zeros(4, np.int16)
    for value, stored in [(-3, -3), (65535, -1), (np.int16(5), 5), (np.int16(6), 6)]:
        fill[1, 4](out, value)
        assert (out == stored).all()
    for array in (out[:3], np.zeros(8, np.int16)[::2], out.astype(np.int32), out[None], 1):
        with pytest.raises(irkit.IRError, match=r"must be a !cube\.buffer<4xi16, contiguous>"):
            fill[1, 4](array, np.int16(1))
    for value, problem in [(65536, "does not fit"), (1.5, "expected an integer")]:
        with pytest.raises(irkit.IRError, match=problem):
            fill[1, 4](out, value)
    with pytest.raises(irkit.IRError, match=r"has the cube dim \(4, 1, 1\), not \(8, 1, 1\)"):
        fill[1, 8](out, np.int16(1))
    with pytest.raises(irkit.IRError, match=r"the module has \['fill'\]"):
        ik.Kernel.from_ir(FILL, "missing")


def test_compile():
    x = np.ones(64, np.float32)
    assert "define" in scale.compile(x, x, cube_dim=(32, 2))
    assert ".4s" in scale.compile(x, x, cube_dim=64, target="aarch64-linux-gnu", emit="asm")
    code = scale.compile(x, x, cube_dim=64, target="x86_64-linux-gnu", cpu="x86-64-v3", emit="obj")
    assert code.startswith(b"\x7fELF")
    with pytest.raises(irkit.IRError, match="`emit` is one of"):
        scale.compile(x, x, cube_dim=1, emit="binary")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the levels are those of x86-64")
def test_a_lesser_cpu(monkeypatch):
    @ik.kernel
    def square(x):
        x[ik.UNIT_POS] *= x[ik.UNIT_POS]

    targets, compile = [], compiling.compile_for_launch
    monkeypatch.setattr(
        compiling, "compile_for_launch", lambda *args: targets.append(args[1]) or compile(*args)
    )
    x = np.full(64, 2, np.float32)
    square[1, 64](x)
    square.for_cpu("x86-64-v2")[1, 64](x)
    assert (x == 16).all()
    assert targets[1].cpu == "x86-64-v2" and "avx" not in targets[1].features
    with pytest.raises(irkit.IRError, match="is one of x86-64"):
        square.for_cpu("avx2")


def test_it_stands_in_for_its_function():
    assert (scale.__name__, scale.__doc__, repr(scale)) == ("scale", "Scales.", "<kernel scale>")
    assert pickle.loads(pickle.dumps(scale)) is scale


def test_wrong_decorations():
    with pytest.raises(irkit.IRError, match="`bounds` is one of"):
        ik.kernel(bounds="clip")
    with pytest.raises(irkit.IRError, match="from a Python function"):
        ik.kernel(print)
    with pytest.raises(irkit.IRError, match=r"cannot take \*args"):
        ik.kernel(lambda *arrays: None)
