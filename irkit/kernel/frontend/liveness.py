"""Which variables may still be read. The others are not joined, so their types cannot clash."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

Names = frozenset[str]
Loop = ast.For | ast.While


class _Targets(NamedTuple):
    """What is live where `break` and `continue` go."""

    after: Names = frozenset()
    head: Names = frozenset()


class Liveness:
    def __init__(self, body: Sequence[ast.stmt]) -> None:
        self.before: dict[ast.stmt, Names] = {}
        self.at_head: dict[Loop, Names] = {}
        self._read_first: dict[Loop, Names] = {}
        self._block(body, frozenset(), _Targets())

    def overwritten_by(self, loop: ast.For) -> list[str]:
        """The variables whose values from before a trip are never read."""
        read = self.before[loop.body[0]] - assigned_by(loop.target) | _read(loop.target)
        return sorted(stored_in(loop) - read)

    def _block(self, body: Sequence[ast.stmt], live: Names, targets: _Targets) -> Names:
        for statement in reversed(body):
            self.before[statement] = live = self._statement(statement, live, targets)
        return live

    def _statement(self, node: ast.stmt, live: Names, targets: _Targets) -> Names:
        match node:
            case ast.Break():
                return targets.after
            case ast.Continue():
                return targets.head
            case ast.Return():
                return _read(node)
            case ast.If():
                return self._if(node, live, targets)
            case ast.Match():
                found = live | _read(node.subject)
                for case in node.cases:
                    found |= _read(case.pattern, case.guard) | self._block(case.body, live, targets)
                return found
            case ast.For() | ast.While():
                head = self._loop(node, live, targets)
                return head | _read(node.iter) if isinstance(node, ast.For) else head
            case ast.Assign():
                return live - assigned_by(*node.targets) | _read(node)
            case ast.AnnAssign() if node.value:
                return live - assigned_by(node.target) | _read(node.target, node.value)
            case ast.AugAssign():
                return live | assigned_by(node.target) | _read(node)
        return live | _read(node)

    def _if(self, node: ast.If, live: Names, targets: _Targets) -> Names:
        found: Names = frozenset()
        otherwise: Sequence[ast.stmt] = [node]
        while len(otherwise) == 1 and isinstance(clause := otherwise[0], ast.If):
            found |= _read(clause.test) | self._block(clause.body, live, targets)
            otherwise = clause.orelse
        return found | self._block(otherwise, live, targets)

    def _loop(self, node: Loop, live: Names, targets: _Targets) -> Names:
        if node not in self._read_first:
            body = self._block(node.body, frozenset(), _Targets())
            if isinstance(node, ast.For):
                self._read_first[node] = body - assigned_by(node.target) | _read(node.target)
            else:
                self._read_first[node] = body | _read(node.test)
        # A `break` skips the else clause, and what that assigns.
        head = self._read_first[node] | self._block(node.orelse, live, targets) | live
        self._block(node.body, head, _Targets(live, head))
        self.at_head[node] = head
        return head


def assigned_by(*targets: ast.expr) -> Names:
    """The variables that an assignment to these targets always binds."""
    names: set[str] = set()
    for target in targets:
        match target:
            case ast.Name():
                names.add(target.id)
            case ast.Tuple() | ast.List():
                names |= assigned_by(*target.elts)
            case ast.Starred():
                names |= assigned_by(target.value)
    return frozenset(names)


def stored_in(loop: Loop) -> Names:
    """The variables that a trip may assign."""
    parts = [loop.target if isinstance(loop, ast.For) else loop.test, *loop.body]
    names = (each for part in parts for each in ast.walk(part) if isinstance(each, ast.Name))
    return frozenset(name.id for name in names if isinstance(name.ctx, ast.Store))


def _read(*nodes: ast.AST | None) -> Names:
    found = (each for node in nodes if node for each in ast.walk(node))
    names = (each for each in found if isinstance(each, ast.Name))
    return frozenset(name.id for name in names if not isinstance(name.ctx, ast.Store))
