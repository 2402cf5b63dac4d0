"""The pytest plug-in: every `.mlir` file with a RUN line is a test.

pytest loads this module in every project, so the rest is imported only when such a file is found.
"""

import re
from pathlib import Path

import pytest

_RUN_LINE = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*//[ \t]*RUN:", re.MULTILINE)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix != ".mlir" or not _RUN_LINE.search(file_path.read_bytes()):
        return None
    from irkit.testing.collection import IRFile

    return IRFile.from_parent(parent, path=file_path)
