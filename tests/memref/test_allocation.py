"""An allocation that the machine cannot make is an error at its line."""

import pytest

import irkit


def allocating(alignment):
    return irkit.parse(f"""
func.func @f(%rows: index, %columns: index) -> memref<?x?xi64> {{
  %memory = memref.alloc(%rows, %columns) {{alignment = {alignment}}} : memref<?x?xi64>
  return %memory : memref<?x?xi64>
}}
""")


@pytest.mark.parametrize("opt_level", [0, 2])
@pytest.mark.parametrize("alignment", [8, 64])
def test_too_much_memory(alignment, opt_level):
    allocate = irkit.jit(allocating(alignment), opt_level=opt_level).f
    # The last two wrap to 8 and to 0 bytes in 64 bits.
    for shape in [(1 << 55, 1), ((1 << 61) + 1, 1), (1 << 32, 1 << 32)]:
        with pytest.raises(irkit.IRError, match=r"<string>:3:3: .*not enough memory"):
            allocate(*shape)
    assert allocate(2, 3).shape == (2, 3)
    assert allocate(0, 3).shape == (0, 3)
