"""Lowering to the LLVM dialect. Each module attaches the rewrites of one dialect."""

from irkit.passes.to_llvm.interfaces import ToLLVMDialect, ToLLVMType

__all__ = ["ToLLVMDialect", "ToLLVMType"]
