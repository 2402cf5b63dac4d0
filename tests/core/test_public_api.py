"""The names that outside programs are written against. Changing one is a decision."""

import importlib
import inspect
from pathlib import Path

import pytest

import irkit

PINNED = Path(__file__).with_name("public_api.txt")
MODULES = ["irkit", "irkit.core", "irkit.core.builtin", "irkit.core.evaluation"]


def test_the_public_names_are_those_listed():
    names = [
        f"{module}.{name}" for module in MODULES for name in importlib.import_module(module).__all__
    ]
    assert sorted(names) == PINNED.read_text().splitlines()


@pytest.mark.parametrize("name", MODULES)
def test_every_public_name_exists(name):
    module = importlib.import_module(name)
    assert [each for each in module.__all__ if not hasattr(module, each)] == []


@pytest.mark.parametrize(
    ("function", "first", "keywords"),
    [
        ("parse", "text", {"allow_unregistered"}),
        ("load", "path", {"allow_unregistered"}),
        ("interpret", "module", set()),
        ("jit", "module", {"opt_level"}),
        ("compile", "module", {"target", "emit", "opt_level"}),
        ("PassManager", "steps", {"verify", "check_each", "timing", "print_ir", "reproducer"}),
    ],
)
def test_the_main_entry_points_keep_their_parameters(function, first, keywords):
    found_first, *others = inspect.signature(getattr(irkit, function)).parameters
    assert found_first == first
    assert keywords <= set(others)


def test_every_error_is_an_ir_error():
    members = [getattr(irkit.core, name) for name in irkit.core.__all__]
    errors = [each for each in members if isinstance(each, type) and issubclass(each, Exception)]
    assert irkit.core.ParseError in errors
    assert all(issubclass(error, irkit.IRError) for error in errors)
