"""Reading IR from files."""

import codecs
import io
import os
from pathlib import Path

from irkit.core import IRError, Module, parse


def load(path: str | os.PathLike[str], *, allow_unregistered: bool = False) -> Module:
    """The module in a file of MLIR text. It is not verified."""
    name = os.fspath(path)
    text = mlir_text(Path(path).read_bytes(), name)
    return parse(text, allow_unregistered=allow_unregistered, filename=name)


def mlir_text(data: bytes, name: str) -> str:
    """The text of the file `name`. Files that are often taken for MLIR text get a clear error."""
    if Path(name).suffix in (".ll", ".bc"):
        raise IRError(f"{name} is LLVM IR, and irkit reads only MLIR text")
    if data.startswith(b"ML\xefR"):
        raise IRError(f"{name} is MLIR bytecode; turn it into text with mlir-opt")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise IRError(f"{name} is saved as UTF-16; save it as UTF-8")
    return decode(data)


def decode(data: bytes) -> str:
    """MLIR's strings are bytes, so those that are not UTF-8 are kept as they are."""
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "surrogateescape").read()
