"""Every launch here is made twice, since Python checks the first and native code the second."""

import array
import ctypes
import enum
import mmap
import pickle

import ml_dtypes
import numpy as np
import pytest

import irkit
import irkit.kernel as ik


@ik.kernel
def copy(source, target):
    if len(source) > ik.ABSOLUTE_POS:
        target[ik.ABSOLUTE_POS] = source[ik.ABSOLUTE_POS]


@ik.kernel
def copy_3d(source, target):
    at = (ik.CUBE_POS_X, ik.CUBE_POS_Y, ik.CUBE_POS_Z)
    target[at] = source[at]


@ik.kernel
def put(out, value):
    out[0] = value


class OnlyDLPack:
    def __init__(self, array):
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = array.__dlpack_device__


class OldDLPack:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()


class BFloatDLPack(OldDLPack):
    """NumPy exports 16-bit integers, and the capsule is then made to say bf16."""

    def __dlpack__(self, stream=None):
        capsule = self.array.view(np.uint16).__dlpack__()
        prototype = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        tensor = prototype(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        ctypes.c_uint8.from_address(tensor + 20).value = 4
        return capsule


class LazilyNegated(OldDLPack):
    def is_neg(self):
        return True


def read_only(array):
    view = array.view()
    view.flags.writeable = False
    return view


def misaligned(count):
    return np.zeros(4 * count + 1, np.uint8)[1:].view(np.float32)


@pytest.mark.parametrize(
    "dtype", [bool, "i1", "u2", "q", "f2", "f8", ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn]
)
def test_arrays_and_scalars_of_each_width(dtype):
    source = np.array([0, 1, 2, 3, 96]).astype(dtype)
    for turn in (4, 1):
        target = np.zeros_like(source)
        copy[1, 8](source, target)
        assert target.tobytes() == source.tobytes()
        put[1, 1](target, source[turn])
        assert target[0] == source[turn]


def test_views_with_any_strides():
    cube = np.arange(4 * 5 * 6, dtype=np.int32).reshape(4, 5, 6)
    views = [cube, cube.T, cube[::-1, 1::2, ::-3], cube[:, :, 2:3], cube[1:3, :, 1:]]
    views += [np.broadcast_to(cube[0, 0], (2, 3, 6)), np.broadcast_to(cube[:, :, :1], cube.shape)]
    for view in views * 2:
        target = np.zeros(view.shape, np.int32)
        copy_3d[view.shape, 1](view, target[::-1])
        assert (target[::-1] == view).all()


@pytest.mark.parametrize("wrap", [memoryview, OnlyDLPack, OldDLPack])
@pytest.mark.parametrize("launcher", [copy, copy.interpret], ids=["native", "interpreted"])
def test_foreign_arrays_are_not_copied(wrap, launcher):
    for start in (0, 1):
        source, target = np.arange(start, start + 8, dtype=np.float32), np.zeros(4, np.float32)
        launcher[1, 4](wrap(source[::-2]), wrap(target))
        assert (target == source[::-2]).all()


def test_bfloat_through_dlpack():
    source = np.array([1.5, -2.25], ml_dtypes.bfloat16)
    for launcher in (copy, copy.interpret):
        target = np.zeros(2, np.float32)
        launcher[1, 2](BFloatDLPack(source), target)
        assert target.tolist() == [1.5, -2.25]


def test_buffers_of_the_standard_library():
    numbers = array.array("i", [7, 8, 9])
    structure = (ctypes.c_int32 * 3)()
    copy[1, 4](numbers, structure)
    assert list(structure) == [7, 8, 9]
    with mmap.mmap(-1, 3) as memory:
        copy[1, 4](b"abc", memory)
        assert memory[:] == b"abc"


def test_subclasses_and_unpickled_arrays(tmp_path):
    target = np.memmap(tmp_path / "numbers", np.float32, "w+", shape=4)
    for start in (0, 4, 8):
        source = pickle.loads(pickle.dumps(np.arange(start, start + 4, dtype=np.float32)))
        copy[1, 4](source, target)
        assert (target == source).all()


def test_python_numbers():
    integers, floats = np.zeros(1, np.int64), np.zeros(1)
    for value in (5, -(2**63), 2**63 - 1, True, False, enum.IntEnum("Size", "small").small):
        put[1, 1](integers, value)
        assert integers[0] == value
    for value in (0.1, -0.0, 3, np.float64(0.3), np.float32(0.1), float("inf")):
        put[1, 1](floats, value)
        assert floats.tobytes() == np.float64(value).tobytes()


def test_keywords_and_defaults():
    @ik.kernel
    def digits(out, hundreds=1, /, tens=2, *, ones=3, stream=0):
        out[0] = 1000 * stream + 100 * hundreds + 10 * tens + ones

    out = np.zeros(1, np.int64)
    calls = [
        ((), {}, 123),
        ((4,), {}, 423),
        ((4, 5), {"ones": 6}, 456),
        ((), {"ones": 7, "tens": 8}, 187),
        ((), {"tens": 7, "ones": 8}, 178),
        ((), {"stream": 9}, 9123),
    ]
    for args, kwargs, expected in calls * 2:
        digits[1, 1](out, *args, **kwargs)
        assert out[0] == expected
    digits.__wrapped__.__kwdefaults__ = {"ones": 9, "stream": 0}
    digits[1, 1](out)
    assert out[0] == 129


def test_constants_that_python_calls_equal():
    @ik.kernel
    def put_constant(out, value: ik.Const):
        out[0] = value

    out = np.zeros(1)
    for value in (0.0, -0.0, 1000, 1001, 2.5) * 2:
        put_constant[1, 1](out, value)
        assert out.tobytes() == np.float64(value).tobytes()


FLOATS = np.ones(4, np.float32)


@pytest.mark.parametrize("launcher", [copy, copy.interpret], ids=["native", "interpreted"])
@pytest.mark.parametrize(
    ("target", "problem"),
    [
        (read_only(np.zeros(4, np.float32)), "is read-only"),
        (memoryview(bytes(16)).cast("f"), "is read-only"),
        (OnlyDLPack(read_only(np.zeros(4, np.float32))), "is read-only"),
        (OldDLPack(read_only(np.zeros(4, np.float32))), "cannot be shared through DLPack"),
        (LazilyNegated(np.zeros(4, np.float32)), "cannot be shared .* negated"),
        (np.zeros(4, np.complex64), "has the dtype complex64"),
        (OnlyDLPack(np.zeros(4, np.complex64)), "has the dtype complex64"),
        (np.zeros(4, object), "has the dtype object"),
        (np.zeros(4, "f4,f4"), "has the dtype"),
        (np.zeros(4, "m8[s]"), "has the dtype timedelta64"),
        (np.zeros(4, FLOATS.dtype.newbyteorder()), "has the dtype .f4, in another .* byte order"),
        (misaligned(4), "has elements that are not aligned"),
        (np.zeros(4, "f4,u1")["f0"], "has elements that are not aligned"),
        (np.ma.zeros(4, np.float32), "is a masked array"),
        ([0.0] * 4, "is a list"),
        (None, "is a NoneType"),
    ],
)
def test_unsuitable_arrays(launcher, target, problem):
    launcher[1, 4](read_only(FLOATS), np.zeros(4, np.float32))
    launcher[1, 4](FLOATS, np.zeros(4, np.float32))
    with pytest.raises(irkit.IRError, match=f"argument 'target' of the kernel 'copy' {problem}"):
        launcher[1, 4](FLOATS, target)


def test_the_wrong_rank():
    target = np.zeros((2, 2, 2), np.float32)
    copy_3d[1, 1](target, target)
    with pytest.raises(irkit.IRError, match=r"test_arguments.py:\d+"):
        copy_3d[1, 1](FLOATS, target)
    assert not target.any()


@pytest.mark.parametrize("value", [2**63, -(2**63) - 1, 10**5000], ids=["high", "low", "huge"])
def test_integers_beyond_64_bits(value):
    out = np.zeros(1, np.int64)
    put[1, 1](out, 1)
    with pytest.raises(ValueError, match=r"'value' .* does not fit"):
        put[1, 1](out, value)
    assert out[0] == 1


@pytest.mark.parametrize(
    ("grid", "problem"),
    [
        ((1, 1025), "1025 units"),
        ((1, (32, 33)), "1056 units"),
        ((1, 0), "at least 1"),
        ((1, (-1, -1)), "at least 1"),
        ((-1, 1), "cannot be negative"),
        (((-1, -1), 1), "cannot be negative"),
        (((2**32, 2**32), 1), "more than"),
        ((2**64 + 1, 1), "more than"),
        ((1.0, 1), "cube count is an integer"),
        ((1, 1.0), "cube dim is an integer"),
        (((), 1), "cube count is an integer"),
        (((1, 1, 1, 1), 1), "cube count is an integer"),
        (1, "a launch is written"),
        ((1, 1, 1), "a launch is written"),
    ],
)
def test_wrong_grids(grid, problem):
    out = np.zeros(1, np.int64)
    put[1, 1](out, 1)
    with pytest.raises(irkit.IRError, match=problem):
        put[grid](out, 2)
    assert out[0] == 1


def test_grids_of_every_form():
    @ik.kernel
    def count_units(total):
        ik.atomic_add(total, 0, 1)

    grids = [(3, 4, 12), (np.int64(2), (2, 2), 8), ((2, 3, 4), (4, 1, 1), 96), ([5, 1], 4, 20)]
    for cubes, dim, units in [*grids, (0, 4, 0), ((3, 0), 4, 0)] * 2:
        total = np.zeros(1, np.int64)
        count_units[cubes, dim](total)
        assert total[0] == units


def test_wrong_calls():
    out = np.zeros(1, np.int64)
    put[1, 1](out, 1)
    with pytest.raises(TypeError, match="missing a required argument: 'value'"):
        put[1, 1](out)
    with pytest.raises(TypeError, match="too many"):
        put[1, 1](out, 1, 2)
    with pytest.raises(TypeError, match="unexpected keyword argument 'other'"):
        put[1, 1](out, 1, other=2)
    with pytest.raises(TypeError, match="on a GPU"):
        put[1, 1](out, 1, stream=7)
    with pytest.raises(TypeError, match=r"launched as put\[cube count"):
        put(out, 1)
