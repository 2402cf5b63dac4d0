"""The interfaces through which ops and types are lowered to the LLVM dialect."""

from irkit.core import ConvertibleOp, ConvertibleType, OpInterface


class ToLLVMDialect(ConvertibleOp):
    """`rewrite` builds LLVM ops, or ops of any dialect that can itself be lowered."""


class ToLLVMType(ConvertibleType):
    """`convert` gives LLVM types, or any types that can themselves be converted."""


class LegalForLLVM(OpInterface):
    """An op of another dialect that stays beside the LLVM ops, since it has a form in LLVM IR."""
