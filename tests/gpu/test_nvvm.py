"""The nvvm dialect beside MLIR's, and the strictness of its meaning."""

import pytest

import irkit
from irkit.core import UndefinedBehavior
from irkit.core.evaluation import Pointer
from irkit.dialects.nvvm.grid import run_grid

REGISTERS = ["laneid", *(f"{name}.{axis}" for name in ("tid", "ctaid", "nctaid") for axis in "xyz")]


def test_round_trip(assert_mlir_round_trip):
    reads = "\n".join(f"%{name} = nvvm.read.ptx.sreg.{name} : i32" for name in REGISTERS)
    assert_mlir_round_trip(f"""
        llvm.func @k(%m: i32, %c: i1, %f: f32,
                     %p: !llvm.ptr {{llvm.byval = !llvm.array<3 x i64>, nvvm.grid_constant}})
            attributes {{nvvm.kernel, nvvm.maxntid = array<i32: 1, 2, 3>}} {{
          {reads}
          nvvm.bar.warp.sync %m : i32
          %0 = nvvm.shfl.sync bfly %m, %m, %m, %m : i32 -> i32
          %1 = nvvm.shfl.sync up %m, %f, %m, %m : f32 -> f32
          %2 = nvvm.vote.sync ballot %m, %c -> i32
          %3 = nvvm.vote.sync any %m, %c -> i1
          %4 = nvvm.barrier #nvvm.reduction<or> %m -> i32
          nvvm.barrier
          llvm.return
        }}""")


@pytest.mark.parametrize("meeting", ["nvvm.barrier", "nvvm.bar.warp.sync %both : i32"])
def test_a_thread_that_is_waited_for_must_come(meeting):
    module = irkit.parse(f"""
        llvm.func @k(%limit: i32) {{
          %both = llvm.mlir.constant(3 : i32) : i32
          %lane = nvvm.read.ptx.sreg.laneid : i32
          %comes = llvm.icmp "ult" %lane, %limit : i32
          llvm.cond_br %comes, ^meet, ^end
        ^meet:
          {meeting}
          llvm.br ^end
        ^end:
          llvm.return
        }}""")

    def launch(limit):
        run_grid(module.lookup("k"), (1, 1, 1), (2, 1, 1), [limit], lambda _: Pointer(None))

    launch(2)
    with pytest.raises(UndefinedBehavior, match="not all of its threads reach"):
        launch(1)
