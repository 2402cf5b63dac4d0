"""irkit: an extensible compiler IR framework. `irkit.core` has what dialects are made of."""

from irkit import bundled
from irkit.core import IRError, Module, PassManager, parse
from irkit.core.interpret.program import interpret
from irkit.loading import load

bundled.register()

__all__ = ["IRError", "Module", "PassManager", "interpret", "load", "parse"]
