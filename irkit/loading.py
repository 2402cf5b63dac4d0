"""Reading IR from files."""

import io
import os
from pathlib import Path

from irkit.core import IRError, Module, parse


def load(path: str | os.PathLike[str], *, allow_unregistered: bool = False) -> Module:
    """The module in a file of MLIR text. It is not verified."""
    data = Path(path).read_bytes()
    name = os.fspath(path)
    if Path(name).suffix in (".ll", ".bc"):
        raise IRError(f"{name} is LLVM IR, and irkit reads only MLIR text")
    return parse(decode(data), allow_unregistered=allow_unregistered, filename=name)


def decode(data: bytes) -> str:
    """MLIR's strings are bytes, so those that are not UTF-8 are kept as they are."""
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "surrogateescape").read()
