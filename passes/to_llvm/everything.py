"""`convert-to-llvm`: every dialect at once."""

from irkit.core import ConversionError, Op, define_pass
from irkit.core.builtin import VectorType
from irkit.passes.to_llvm.conversion import load_lowerings, require_module, to_llvm
from irkit.passes.to_llvm.scf import convert_scf_to_cf


@define_pass()
def convert_to_llvm(root: Op) -> None:
    """Lowers everything to the LLVM dialect, or fails with the ops and types that are left."""
    require_module(root, "convert-to-llvm")
    convert_scf_to_cf(root)
    load_lowerings()
    try:
        to_llvm.apply_full(root)
    except ConversionError as error:
        if any(map(_has_vector_of_several_dimensions, root.walk())):
            error.note("a vector in native code has one dimension; flatten those that have more")
        raise


def _has_vector_of_several_dimensions(op: Op) -> bool:
    blocks = [block for region in op.regions for block in region.blocks]
    values = [*op.results, *(argument for block in blocks for argument in block.arguments)]
    return any(isinstance(value.type, VectorType) and value.type.rank > 1 for value in values)
