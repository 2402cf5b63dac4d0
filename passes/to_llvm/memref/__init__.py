"""Lowers the memref dialect. A memref becomes its two pointers, offset, sizes and strides."""

from irkit.dialects.memref import memref
from irkit.passes.to_llvm.conversion import lowering_pass
from irkit.passes.to_llvm.memref import access, allocation, atomics, copy, globals, views  # noqa: F401
from irkit.passes.to_llvm.memref.descriptor import Descriptor, element_address

finalize_memref = lowering_pass("finalize-memref-to-llvm", memref, __name__)

__all__ = ["Descriptor", "element_address", "finalize_memref"]
