"""What the interpreter reports."""

import numpy as np
import pytest

import irkit
from irkit.core import UndefinedBehavior

ANY_LAYOUT = "memref<?x?xi32, strided<[?, ?]>>"
SHIFTED = "memref<2x?xi32, strided<[?, ?], offset: ?>>"

# The last line of each is undefined, for a 3 x 4 `%a` that has gaps between its rows.
CASES = {
    "index 4 on axis 1, whose size is 4": f"%x = memref.load %a[%c0, %c4] : {ANY_LAYOUT}",
    "index -1 on axis 0": f"%x = memref.load %a[%minus, %c0] : {ANY_LAYOUT}",
    "has no axis 4": f"%x = memref.dim %a, %c4 : {ANY_LAYOUT}",
    "cannot have the size, stride or offset -1": "%x = memref.alloc(%minus) : memref<?xi32>",
    "not the start of a heap allocation": f"memref.dealloc %a : {ANY_LAYOUT}",
    "use after free": """memref.dealloc %new : memref<i32>
        %x = memref.load %new[] : memref<i32>""",
    "double free": """memref.dealloc %new : memref<i32>
        memref.dealloc %new : memref<i32>""",
    "is not a memref<5x": f"%x = memref.cast %a : {ANY_LAYOUT} to memref<5x?xi32, strided<[?, ?]>>",
    r"is not a memref<\?x\?xi32>": f"%x = memref.cast %a : {ANY_LAYOUT} to memref<?x?xi32>",
    "slice reaches index 3 on axis 0": (
        f"%x = memref.subview %a[2, 0] [2, %c4] [1, 1] : {ANY_LAYOUT} to {SHIFTED}"
    ),
    "are not contiguous": (
        f"%x = memref.collapse_shape %a [[0, 1]] : {ANY_LAYOUT} into memref<?xi32, strided<[?]>>"
    ),
    r"does not split into \[4, 4, 4\]": (
        f"%x = memref.expand_shape %a [[0], [1, 2]] output_shape [%c4, %c4, 4] : {ANY_LAYOUT} "
        "into memref<?x?x4xi32, strided<[?, ?, ?]>>"
    ),
    r"from the shape \[3, 4\] to the shape \[4, 4\]": f"""%b = memref.alloc() : memref<4x4xi32>
        memref.copy %a, %b : {ANY_LAYOUT} to memref<4x4xi32>""",
    "overlap": f"""%top = memref.subview %a[%c0, 0] [2, %c4] [1, 1] : {ANY_LAYOUT} to {SHIFTED}
        %bottom = memref.subview %a[1, 0] [2, %c4] [1, 1] : {ANY_LAYOUT} to {SHIFTED}
        memref.copy %top, %bottom : {SHIFTED} to {SHIFTED}""",
    "write to constant memory": """%g = memref.get_global @g : memref<i32>
        memref.copy %new, %g : memref<i32> to memref<i32>""",
}


@pytest.mark.parametrize("message", CASES)
def test_undefined_behavior_is_reported_at_its_line(message):
    start = f"""memref.global constant @g : memref<i32> = dense<1>
        func.func @f(%a: {ANY_LAYOUT}, %c0: index, %c4: index, %minus: index) {{
        %new = memref.alloc() : memref<i32>
        {CASES[message]}"""
    function = irkit.interpret(irkit.parse(start + "\nreturn }")).f
    with pytest.raises(UndefinedBehavior, match=message) as raised:
        function(np.zeros((3, 6), np.int32)[:, :4], 0, 4, -1)
    assert f":{len(start.splitlines())}:" in str(raised.value).splitlines()[0]


def test_stack_memory_cannot_be_returned_and_new_memory_is_poison():
    program = irkit.interpret(
        irkit.parse("""
        func.func @escape() -> memref<i32> {
          %slot = memref.alloca() : memref<i32>
          return %slot : memref<i32>
        }
        func.func @unwritten() -> i32 {
          %slot = memref.alloca() : memref<i32>
          %x = memref.load %slot[] : memref<i32>
          return %x : i32
        }""")
    )
    with pytest.raises(UndefinedBehavior, match="use after free"):
        program.escape()
    with pytest.raises(UndefinedBehavior, match="returns poison"):
        program.unwritten()
