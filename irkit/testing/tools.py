"""Programs that a test needs and a machine may lack."""

import os
import shutil
import sysconfig

import pytest


def require_tool(name: str) -> str:
    """The path of a program. Without it the test skips, or fails if the variable CI is set."""
    path = shutil.which(name, path=sysconfig.get_path("scripts")) or shutil.which(name)
    if path is not None:
        return path
    if os.environ.get("CI"):
        pytest.fail(f"{name} is not installed, and CI must run every test", pytrace=False)
    pytest.skip(f"{name} is not installed")
