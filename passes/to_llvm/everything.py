"""`convert-to-llvm`: every dialect at once."""

from irkit.core import Op, define_pass
from irkit.passes.to_llvm.conversion import load_lowerings, require_module, to_llvm
from irkit.passes.to_llvm.scf import convert_scf_to_cf


@define_pass()
def convert_to_llvm(root: Op) -> None:
    """Lowers everything to the LLVM dialect, or fails with the ops and types that are left."""
    require_module(root, "convert-to-llvm")
    convert_scf_to_cf(root)
    load_lowerings()
    to_llvm.apply_full(root)
