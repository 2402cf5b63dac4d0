"""The interfaces through which ops and types are lowered to the LLVM dialect."""

from irkit.core import ConvertibleOp, ConvertibleType


class ToLLVMDialect(ConvertibleOp):
    """`rewrite` builds LLVM ops, or ops of any dialect that can itself be lowered."""


class ToLLVMType(ConvertibleType):
    """`convert` gives LLVM types, or any types that can themselves be converted."""
