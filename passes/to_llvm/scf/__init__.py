"""`convert-scf-to-cf`, and the same rewrites as part of a conversion to the LLVM dialect."""

from irkit.passes.to_llvm.scf.driver import convert_scf_to_cf

__all__ = ["convert_scf_to_cf"]
