"""NumPy arrays as arguments and results."""

import gc
import weakref

import numpy as np
import pytest

import irkit
from irkit.dialects.memref.native_memory import HeapBlock

ANY_LAYOUT = "memref<?x?xi32, strided<[?, ?], offset: ?>>"


def identity(type):
    return f"func.func @same(%a: {type}) -> {type} {{ return %a : {type} }}"


def grid():
    return np.arange(24, dtype=np.int32).reshape(4, 6)


def test_any_strides_pass_without_a_copy(program):
    same = program(identity(ANY_LAYOUT)).same
    for view in grid(), grid().T, grid()[::-1, 1::2], grid()[2:, ::-3]:
        returned = same(view)
        assert np.array_equal(returned, view)
        assert (returned.ctypes.data, returned.strides) == (view.ctypes.data, view.strides)


def test_static_offset_is_that_of_the_first_element(program):
    type = "memref<4xi32, strided<[6], offset: 3>>"
    first = program(f"""
        func.func @first(%a: {type}) -> i32 {{
          %c0 = arith.constant 0 : index
          %x = memref.load %a[%c0] : {type}
          return %x : i32
        }}""").first
    assert first(grid()[:, 1]) == 1


@pytest.mark.parametrize(
    "array", [grid()[1:2, :3], grid()[:0, :3], grid().astype(np.uint32)[:, :3].copy()]
)
def test_strides_that_mean_nothing_and_either_sign_are_accepted(program, array):
    assert program(identity("memref<?x3xi32>")).same(array).tolist() == array.tolist()


def test_unsuitable_arrays_raise(program):
    same = program(identity("memref<?x6xsi32>")).same
    refused = {
        "expected a NumPy array": [[0] * 6],
        "array of int32, but got one of int64": grid().astype(np.int64),
        "array of int32, but got one of uint32": grid().astype(np.uint32),
        "but got one of >i4": grid().astype(">i4"),
        r"the shape \(6, 4\)": grid().reshape(6, 4),
        r"the shape \(24,\)": grid().ravel(),
        r"contiguous rows.*\[12, 1\]": grid()[::2],
        r"contiguous rows.*\[1, 4\]": np.asfortranarray(grid()),
    }
    for message, argument in refused.items():
        with pytest.raises(irkit.IRError, match=f"argument 1 of @same: .*{message}"):
            same(argument)


def test_a_returned_view_keeps_its_argument_alive(program):
    argument = np.arange(6, dtype=np.int32)
    alive = weakref.ref(argument)
    returned = program(identity("memref<?xi32>")).same(argument)
    del argument
    gc.collect()
    assert alive() is not None
    assert returned.tolist() == [0, 1, 2, 3, 4, 5]


FRESH = """
func.func @fresh(%x: f64) -> (memref<4xf64>, memref<f64, strided<[], offset: 2>>) {
  %new = memref.alloc() {alignment = 4096} : memref<4xf64>
  %third = memref.subview %new[2] [1] [1] : memref<4xf64> to memref<f64, strided<[], offset: 2>>
  memref.store %x, %third[] : memref<f64, strided<[], offset: 2>>
  return %new, %third : memref<4xf64>, memref<f64, strided<[], offset: 2>>
}"""


def test_returned_views_of_one_allocation_share_it(program):
    whole, third = program(FRESH).fresh(2.5)
    assert whole[2] == third == 2.5
    whole[2] = 7
    del whole
    gc.collect()
    assert third == 7


def test_a_returned_allocation_is_aligned_and_freed_with_its_last_array():
    whole, third = irkit.jit(irkit.parse(FRESH)).fresh(2.5)
    assert whole.ctypes.data % 4096 == 0
    block = weakref.ref(HeapBlock.at(whole.ctypes.data))
    del whole
    assert block() is not None
    del third
    assert block() is None


def test_a_returned_global_is_a_copy(program):
    table = program("""
        memref.global "private" constant @t : memref<2x2xi16> = dense<[[1, -2], [3, 4]]>
        func.func @table() -> memref<2x2xi16> {
          %t = memref.get_global @t : memref<2x2xi16>
          return %t : memref<2x2xi16>
        }""").table
    table()[0, 0] = 9
    assert table().tolist() == [[1, -2], [3, 4]]


def test_a_read_only_array_is_not_written(program):
    put = program("""
        func.func @put(%a: memref<i8>, %x: i8) {
          memref.store %x, %a[] : memref<i8>
          return
        }""").put
    data = bytes([1, 2])
    with pytest.raises(irkit.IRError):
        put(np.frombuffer(data, np.int8, 1).reshape(()), 5)
    assert data[0] == 1


def test_the_interpreter_takes_any_rank_for_an_unranked_memref():
    same = irkit.interpret(irkit.parse(identity("memref<*xi32>"))).same
    for array in grid().T, grid()[1, ::2]:
        assert np.array_equal(same(array), array)


@pytest.mark.parametrize("type", ["memref<?xindex>", "!cube.ptr<index>"])
def test_an_array_of_indices_is_refused_where_they_are_narrow(type):
    text = f"module attributes {{irkit.index_width = 32}} {{ {identity(type)} }}"
    with pytest.raises(irkit.IRError, match="where an index has 32 bits"):
        irkit.jit(irkit.parse(text)).same(np.arange(4))
