"""`convert-vector-to-llvm`."""

from irkit.dialects import vector
from irkit.passes.to_llvm.conversion import lowering_pass
from irkit.passes.to_llvm.vector import lanes, memory, printing, reduction  # noqa: F401

convert_vector_to_llvm = lowering_pass("convert-vector-to-llvm", vector.vector, __name__)
