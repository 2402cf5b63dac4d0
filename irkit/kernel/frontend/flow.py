"""Turns `break`, `continue` and `return` into structured control flow.

An `scf.if` is left open, without its yields, until its paths have to meet. While only one path
goes onward, the next statement is simply built at its end, however deep that is. So most early
exits need no flag. Where several go onward, `gather` closes the tree, and opens a new one that
has one path for each way of leaving.
"""

import enum
from collections.abc import Callable, Collection
from typing import Any

import attrs

from irkit.core import Block, Builder, Value, constant_value
from irkit.dialects import scf
from irkit.kernel.frontend import joins
from irkit.kernel.frontend.emission import constant, emitting, is_defined_in
from irkit.kernel.frontend.joins import Key, Variables
from irkit.kernel.frontend.kinds import BOOL
from irkit.kernel.frontend.values import Number, Numeric

# The variable that holds the value of a `return` or of a conditional expression.
RESULT = "<result>"


class Exit(enum.IntEnum):
    """Where a path goes from its end. `stopped` is nowhere: the unit has returned or faulted."""

    next_trip = enum.auto()
    returned = enum.auto()
    broke = enum.auto()
    loop_end = enum.auto()
    onward = enum.auto()
    stopped = enum.auto()

    @property
    def flag(self) -> Key:
        return self.name, (-1,), BOOL.ir


Templates = dict[Exit, Variables]


class UnreachableError(Exception):
    """An expression has no value, because it calls a function that never returns."""


@attrs.define(eq=False)
class Path:
    block: Block
    variables: Variables
    exit: Exit = Exit.onward

    def keep(self, names: Collection[str]) -> None:
        self.variables = {name: value for name, value in self.variables.items() if name in names}


@attrs.define(eq=False)
class Flow:
    """The ends of all paths from `root`, and the open ifs between, each before those inside it."""

    root: Block
    paths: list[Path] = attrs.Factory(list)
    open_ifs: list[scf.If] = attrs.Factory(list)

    @classmethod
    def of(cls, path: Path) -> "Flow":
        return cls(path.block, [path])

    def leaving_by(self, *exits: Exit) -> list[Path]:
        return [path for path in self.paths if path.exit in exits]

    def redirect(self, old: Exit, new: Exit) -> None:
        for path in self.leaving_by(old):
            path.exit = new

    def extend(self, path: Path, build: "Callable[[Path], Flow | None]") -> None:
        """Build at the end of a path. `build` gives what the path became, if it split."""
        try:
            with emitting(path.block):
                inner = build(path)
        except UnreachableError:
            path.exit = Exit.stopped
            return
        if inner is not None:
            self.graft(path, inner)

    def graft(self, path: Path, inner: "Flow") -> None:
        self.paths.remove(path)
        self.paths += inner.paths
        self.open_ifs += inner.open_ifs

    def fork(self, path: Path, condition: Numeric) -> tuple[Path | None, Path | None]:
        """The paths on which a weak bool is true and false. A constant has only one."""
        if not isinstance(condition, Number):
            return (path, None) if condition else (None, path)
        with emitting(path.block):
            op = scf.If.build(condition.value, with_else=True)
        taken, other = (Path(region.entry, dict(path.variables)) for region in op.regions)
        self.graft(path, Flow(path.block, [taken, other], [op]))
        return taken, other


def gather(flow: Flow) -> Flow:
    """The same flow with at most one path onward, which is not nested for a stopped one's sake."""
    if len(flow.leaving_by(Exit.onward, Exit.stopped)) < 2 or not flow.leaving_by(Exit.onward):
        return flow
    common = _common_variables(flow)
    templates = templates_of(flow, without=common)
    gathered = reopen(flow.root, templates, close(flow, templates))
    for path in gathered.paths:
        path.variables.update(common)
    return gathered


def merge(flow: Flow) -> Path:
    """Close a flow whose paths all go onward or stop, and give the path that continues."""
    if flow.open_ifs and not flow.leaving_by(Exit.onward):
        close(flow, {})
    path = gather(flow).paths[0]
    if path.exit is Exit.stopped:
        raise UnreachableError
    return path


def templates_of(flow: Flow, without: Collection[str] = ()) -> Templates:
    templates = {}
    for exit in sorted({path.exit for path in flow.paths} - {Exit.stopped}):
        paths = flow.leaving_by(exit)
        names = [name for path in paths for name in path.variables if name not in without]
        joined: Variables = dict.fromkeys(names, joins.IRRELEVANT)
        for path in paths:
            joined = joins.join_variables(joined, path.variables)
        templates[exit] = joined
    return templates


def close(flow: Flow, templates: Templates) -> dict[Key, Value]:
    """End every open if. Gives the slots, and a flag for each exit but the last, at the root."""
    flagged = list(templates)[:-1]
    carried: dict[Block, dict[Key, Value]] = {}
    for path in flow.paths:
        carried[path.block] = {}
        if path.exit is not Exit.stopped:
            split = path.block.parent_op if path.block is not flow.root else None
            with emitting(path.block, split.location if split else None):
                slots = joins.flatten(templates[path.exit], path.variables)
            flags = {exit.flag: constant(exit is path.exit, BOOL.ir) for exit in flagged}
            carried[path.block] = slots | flags
    for op in reversed(flow.open_ifs):
        block = op.parent
        assert block is not None
        carried[block] = _close_if(op, *(carried.pop(region.entry) for region in op.regions))
    return carried[flow.root]


def reopen(block: Block, templates: Templates, values: dict[Key, Value]) -> Flow:
    """A flow with one path for each exit, from what `close` gave."""
    rest = Path(block, {}, Exit.stopped)
    flow = Flow.of(rest)
    for position, (exit, variables) in enumerate(templates.items(), 1):
        path = rest
        if position < len(templates):
            taken, other = flow.fork(rest, Number(BOOL, values[exit.flag]))
            assert taken and other
            path, rest = taken, other
        path.exit, path.variables = exit, joins.instantiate(variables, values)
    return flow


def _common_variables(flow: Flow) -> Variables:
    """Those that every path has alike, and which were therefore defined before any split."""
    first, *others = flow.paths
    missing: Any = object()
    return {
        name: value
        for name, value in first.variables.items()
        if all(path.variables.get(name, missing) is value for path in others)
    }


def _close_if(op: scf.If, taken: dict[Key, Value], other: dict[Key, Value]) -> dict[Key, Value]:
    blocks = op.then_region.entry, op.else_region.entry
    seen_outside = {}
    yielded = []
    for key, value in (taken | other).items():
        pair = taken.get(key, value), other.get(key, value)
        if pair[0] is pair[1] and not any(is_defined_in(value, block) for block in blocks):
            seen_outside[key] = value
        elif key[2] is BOOL.ir and list(map(constant_value, pair)) == [-1, 0]:
            seen_outside[key] = op.condition
        else:
            yielded.append(key)
    results = op.add_results(type for _, _, type in yielded)
    if not yielded and blocks[1].first is None:
        blocks[1].erase()
    for region, values in zip(op.regions, (taken, other), strict=True):
        if not region.is_empty:
            operands = [values.get(key) or joins.filler(key[2]) for key in yielded]
            with Builder.at_end(region.entry, location=op):
                scf.Yield(operands)
    return seen_outside | dict(zip(yielded, results, strict=True))
