"""The checking interpreter: runs a kernel with no native code, and reports its mistakes."""

from irkit.kernel.checking.launch import run_checked

__all__ = ["run_checked"]
