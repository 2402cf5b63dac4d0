"""Lowering to the LLVM dialect. Each module attaches the rewrites of one dialect."""

from irkit.passes.to_llvm import types as types
from irkit.passes.to_llvm.interfaces import LegalForLLVM, ToLLVMDialect, ToLLVMType

__all__ = ["LegalForLLVM", "ToLLVMDialect", "ToLLVMType"]
