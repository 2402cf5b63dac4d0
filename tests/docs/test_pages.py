"""The Python examples of the README and of each page run as they stand, in order."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def python_of(page):
    """The page with every line blanked that is not Python, so that tracebacks have its lines."""
    lines = []
    indent = None
    for line in page.read_text(encoding="utf-8").splitlines():
        if indent is not None and line.strip() == "```":
            indent = None
        lines.append("" if indent is None else line.removeprefix(indent))
        if opening := re.fullmatch(r"( *)```python\s*", line):
            indent = opening[1]
    return "\n".join(lines)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if python_of(page).strip()], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path):
    script = tmp_path / f"{page.stem}_page.py"
    script.write_text(python_of(page), encoding="utf-8")
    # Examples may read the files under docs/, and what they write stays out of the checkout.
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    finished = subprocess.run(
        [sys.executable, script], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert finished.returncode == 0, finished.stderr
