"""The cases of a `match`."""

import ast
import functools
from typing import Any

from irkit.kernel.frontend import operators
from irkit.kernel.frontend.expressions import choose, evaluate, test
from irkit.kernel.frontend.flow import Path
from irkit.kernel.frontend.frame import Frame, bind
from irkit.kernel.frontend.numbers.logic import either
from irkit.kernel.frontend.unsupported import unsupported
from irkit.kernel.frontend.values import Numeric


def case_condition(case: ast.match_case, subject: Any, frame: Frame, path: Path) -> Numeric:
    """Whether the case is taken. Its name, if it has one, is bound."""
    pattern = case.pattern
    with frame.at(pattern, path):
        if isinstance(pattern, ast.MatchAs) and pattern.name and not pattern.pattern:
            bind(pattern.name, subject, path)
            matches: Numeric = True
        else:
            matches = _matches(pattern, subject, frame, path)
        if case.guard is not None:
            guard = functools.partial(test, case.guard, frame)
            matches = choose(matches, path, guard, lambda _: False)
    return matches


def _matches(pattern: ast.pattern, subject: Any, frame: Frame, path: Path) -> Numeric:
    with frame.at(pattern):
        match pattern:
            case ast.MatchValue():
                return operators.equal(subject, evaluate(pattern.value, frame, path))
            case ast.MatchSingleton():
                return operators.comparison(ast.Is(), subject, pattern.value)
            case ast.MatchOr():
                options = [_matches(each, subject, frame, path) for each in pattern.patterns]
                return functools.reduce(either, options)
            case ast.MatchAs(name=None):
                return True
        raise unsupported(pattern)
