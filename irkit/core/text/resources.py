"""The `{-# ... #-}` section at the end of a file, which holds the data of `dense_resource`."""

from __future__ import annotations

import functools
import re
from typing import Any

from irkit.core.builtin.elements import DenseResourceAttr
from irkit.core.ir.attribute import nested_attributes
from irkit.core.ir.operation import Op
from irkit.core.location import SourceFile
from irkit.core.text.lexical import STRING, name_text, quote
from irkit.core.text.scanner import Scanner

_SECTION_START = re.compile(rf"{STRING}|//[^\n]*|(\{{-#)")
_DEEPEST_ENTRY = 3


class Resources:
    def __init__(self, source: SourceFile) -> None:
        self._source = source

    @functools.cached_property
    def blobs(self) -> dict[str, str]:
        """Read ahead of the parser, since attributes are made before the section is reached."""
        blobs = {}
        for found in _SECTION_START.finditer(self._source.text):
            if found[1]:
                scanner = Scanner(self._source)
                scanner.position = found.start()
                blobs.update(read_section(scanner))
        return blobs


def read_section(scanner: Scanner) -> dict[str, str]:
    """The builtin dialect's blobs. Other entries configure MLIR's tools, and are passed over."""
    blobs = {}

    def entry(*path: str) -> Any:
        path = (*path, scanner.keyword_or_string())
        scanner.expect(":")
        if len(path) < _DEEPEST_ENTRY:
            scanner.delimited("{}", lambda: entry(*path))
        elif path[:2] == ("dialect_resources", "builtin"):
            blobs[path[2]] = scanner.string()
        else:
            scanner.keyword_or_string()

    scanner.expect("{-#")
    if not scanner.at("#-}"):
        scanner.separated(entry)
    scanner.expect("#-}")
    return blobs


def section_text(root: Op) -> str:
    """The section for the resources that `root` refers to; empty if there are none."""
    blobs: dict[str, str] = {}
    for op in root.walk():
        for attribute in nested_attributes([op._properties, op._attributes]):
            if not isinstance(attribute, DenseResourceAttr) or attribute.blob is None:
                continue
            if blobs.setdefault(attribute.key, attribute.blob) != attribute.blob:
                raise op.error(f"uses the resource name '{attribute.key}' for different data")
    if not blobs:
        return ""
    entries = ",\n".join(f"      {name_text(key)}: {quote(blob)}" for key, blob in blobs.items())
    return f"\n\n{{-#\n  dialect_resources: {{\n    builtin: {{\n{entries}\n    }}\n  }}\n#-}}"
