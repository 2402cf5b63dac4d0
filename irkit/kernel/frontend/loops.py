"""Loops that run at run time.

A body is built from the variables as they are on entry. If it changes one, or its type, the body
is thrown away and built again from the join, until nothing changes. Only then is the loop's op
chosen: `scf.for` or a plain `scf.while`, unless the body can leave early. In that case the whole
trip goes in the first region of an `scf.while`, whose condition says how the trip ended.
"""

from collections.abc import Callable, Sequence
from typing import Any

import attrs

from irkit.core import Block, IRError, Value, erase_all
from irkit.dialects import arith, cube, scf
from irkit.dialects.meaning.flags import IntPredicate
from irkit.kernel.frontend import flow as flows
from irkit.kernel.frontend import joins
from irkit.kernel.frontend.counters import Counter
from irkit.kernel.frontend.emission import emission, emitting, is_defined_in
from irkit.kernel.frontend.flow import Exit, Flow, Path, UnreachableError
from irkit.kernel.frontend.joins import Key, Variables
from irkit.kernel.frontend.kinds import BOOL, INT
from irkit.kernel.frontend.liveness import Loop, Names, stored_in
from irkit.kernel.frontend.numbers.conversions import converted
from irkit.kernel.frontend.numbers.intervals import lies_within
from irkit.kernel.frontend.values import Number, Numeric


@attrs.frozen
class _Trip:
    """One attempt. `top` has the carried values and the test, and `body` the rest."""

    top: Path
    condition: Numeric
    body: Flow
    is_certain: bool = False

    @property
    def can_end(self) -> bool:
        """Whether the condition can be false. If `is_certain`, it is true at first."""
        return not self.is_certain or bool(self.body.leaving_by(Exit.next_trip))

    @property
    def leaves_early(self) -> bool:
        return bool(self.body.leaving_by(Exit.broke, Exit.returned))


class LoopBuilder:
    """Builds one loop at the end of `entry`. Its flow has at most one path for each exit."""

    def __init__(self, loop: Loop, live: Names, entry: Path) -> None:
        entry.keep(live)
        self.entry = entry
        self.live = live
        self.has_else = bool(loop.orelse)
        self.head: Variables = dict(entry.variables)
        # As a literal, an integer would grow without wrapping in the first attempt, and not fit.
        for name in stored_in(loop) & self.head.keys():
            if type(self.head[name]) is int and lies_within(self.head[name], *INT.limits):
                self.head[name] = joins.Slot(INT)

    def build_for(self, counter: Counter, body: Callable[[Any, Path], Flow]) -> Flow:
        def build(top: Path) -> _Trip:
            position = Number(INT, top.block.arguments[0])
            trip = self._body(top, lambda start: body(counter.item(position), start))
            return _Trip(top, True, trip, counter.runs_at_least_once)

        trip = self._settle(build, [INT.ir])
        return self._counted_early(counter, trip) if trip.leaves_early else self._for(counter, trip)

    def build_while(self, test: Callable[[Path], Numeric], body: Callable[[Path], Flow]) -> Flow:
        def build(top: Path) -> _Trip:
            try:
                condition = test(top)
            except UnreachableError:
                top.block.erase()
                raise
            if condition is False:
                return _Trip(top, False, Flow.of(Path(Block(), {}, Exit.stopped)))
            return _Trip(top, condition, self._body(top, body))

        trip = self._settle(build, [])
        if isinstance(trip.condition, Number) and not trip.leaves_early:
            return self._while(trip)
        return self._early(trip, [], lambda _: [])

    def _body(self, top: Path, build: Callable[[Path], Flow]) -> Flow:
        start = Path(Block(), dict(top.variables))
        body = Flow.of(start)
        body.extend(start, build)
        body.redirect(Exit.onward, Exit.next_trip)
        return body

    def _settle(self, build: Callable[[Path], _Trip], own_types: Sequence[Any]) -> _Trip:
        """`own_types` are those of the arguments that come before the variables."""
        declared = emission().declaration_count
        while True:
            keys = joins.slot_keys(self.head)
            block = Block([*own_types, *(type for _, _, type in keys)])
            arguments = dict(zip(keys, block.arguments[len(own_types) :], strict=True))
            trip = build(Path(block, joins.instantiate(self.head, arguments)))
            joined = self.head
            for path in trip.body.leaving_by(Exit.next_trip):
                joined = joins.join_variables(joined, path.variables)
            if all(map(joins.is_same, self.head.values(), joined.values())):
                break
            erase_all(blocks=[trip.body.root, block])
            self.head = joined
        if emission().declaration_count > declared:
            _refuse_carried_declarations(keys)
        return trip

    def _carried(self, values: dict[Key, Value]) -> list[Value]:
        return [values.get(key) or joins.filler(key[2]) for key in joins.slot_keys(self.head)]

    def _inits(self) -> list[Value]:
        return self._carried(joins.flatten(self.head, self.entry.variables))

    def _end_body(self, body: Flow) -> None:
        values = flows.close(body, {Exit.next_trip: self.head})
        with emitting(body.root):
            scf.Yield(self._carried(values))

    def _for(self, counter: Counter, trip: _Trip) -> Flow:
        self._end_body(trip.body)
        _move_ops(trip.body.root, trip.top.block)
        bounds = [converted(each, INT) for each in (counter.lower, counter.upper, counter.step)]
        loop = scf.For(bounds[0], bounds[1], bounds[2], self._inits())
        loop.body.insert(trip.top.block)
        results = dict(zip(joins.slot_keys(self.head), loop.outputs, strict=True))
        exit = Exit.loop_end if trip.can_end else Exit.stopped
        return Flow.of(Path(self.entry.block, joins.instantiate(self.head, results), exit))

    def _while(self, trip: _Trip) -> Flow:
        top, body = trip.top, trip.body.root
        self._end_body(trip.body)
        # What the test sees or assigns reaches the body, and the end, through `scf.condition`.
        templates = {name: joins.join(joins.IRRELEVANT, v) for name, v in top.variables.items()}
        with emitting(top.block):
            values = joins.flatten(templates, top.variables)
        passed = _defined_in(top.block, [*top.block.arguments, *values.values()])
        within = set(body.walk())
        for value in passed:
            value.replace_uses(body.add_argument(value.type), within.__contains__)
        results = self._finish(top.block, body, converted(trip.condition, BOOL), [], passed)
        outside = {key: results.get(value, value) for key, value in values.items()}
        return Flow.of(Path(self.entry.block, joins.instantiate(templates, outside), Exit.loop_end))

    def _counted_early(self, counter: Counter, trip: _Trip) -> Flow:
        top = trip.top.block
        lower, upper, step = (
            converted(n, INT) for n in (counter.lower, counter.upper, counter.step)
        )
        with emitting(top):
            is_due: Value = arith.CmpI(IntPredicate.slt, top.arguments[0], upper).result
            if counter.may_wrap:
                is_due = arith.AndI(is_due, top.add_argument(BOOL.ir)).result

        def advance(position: Value) -> list[Value]:
            following = arith.AddI(position, step).result
            if not counter.may_wrap:
                return [following]
            return [following, arith.CmpI(IntPredicate.sgt, following, position).result]

        inits = [lower, converted(True, BOOL)] if counter.may_wrap else [lower]
        return self._early(attrs.evolve(trip, condition=Number(BOOL, is_due)), inits, advance)

    def _early(
        self, trip: _Trip, own_inits: list[Value], advance: Callable[[Value], list[Value]]
    ) -> Flow:
        """Of a counter's own arguments, the position comes first of all, and its flag last."""
        top = trip.top.block
        whole = self._whole_trip(trip)
        templates = flows.templates_of(whole)
        goes_on = Exit.next_trip in templates
        if goes_on:
            templates[Exit.next_trip] = self.head
        values = flows.close(whole, templates)
        condition = values.pop(Exit.next_trip.flag, None) or converted(goes_on, BOOL)
        position = top.arguments[: min(len(own_inits), 1)]
        passed = _defined_in(top, [*position, *values.values()])
        after = Block(value.type for value in passed)
        inside = dict(zip(passed, after.arguments, strict=True))
        with emitting(after):
            own = [value for each in position for value in advance(inside[each])]
            scf.Yield([*own[:1], *self._carried(_renamed(values, inside)), *own[1:]])
        results = self._finish(top, after, condition, own_inits, passed)
        templates.pop(Exit.next_trip, None)
        return flows.reopen(self.entry.block, templates, _renamed(values, results))

    def _whole_trip(self, trip: _Trip) -> Flow:
        """The body under its condition."""
        whole = Flow.of(trip.top)
        taken, ended = whole.fork(trip.top, trip.condition)
        if taken:
            body = trip.body
            for path in body.paths:
                path.block = taken.block if path.block is body.root else path.block
            _move_ops(body.root, taken.block)
            whole.graft(taken, body)
        if ended and not trip.can_end:
            ended.exit = Exit.stopped
        elif ended:
            ended.keep(self.live)
            ended.exit = Exit.loop_end if self.has_else else Exit.broke
        return whole

    def _finish(
        self, top: Block, after: Block, goes_on: Value, own: list[Value], passed: list[Value]
    ) -> dict[Value, Value]:
        """Make the `scf.while`, and give its result for each value that is passed."""
        with emitting(top):
            scf.Condition(goes_on, passed)
        loop = scf.While([*own[:1], *self._inits(), *own[1:]], [value.type for value in passed])
        loop.before.insert(top)
        loop.after.insert(after)
        return dict(zip(passed, loop.outputs, strict=True))


def _defined_in(block: Block, values: Sequence[Value]) -> list[Value]:
    return [value for value in dict.fromkeys(values) if is_defined_in(value, block)]


def _renamed(values: dict[Key, Value], names: dict[Value, Value]) -> dict[Key, Value]:
    return {key: names.get(value, value) for key, value in values.items()}


def _move_ops(source: Block, target: Block) -> None:
    for op in source.ops:
        target.insert(op)


def _refuse_carried_declarations(keys: Sequence[Key]) -> None:
    """One declaration is one array, so a trip's array cannot live on beside the next trip's."""
    for name, _, type in keys:
        if isinstance(type, cube.BufferType) and type.space is not cube.Space.global_:
            raise IRError(
                f"'{name}' may keep an array from one trip to the next in a loop that declares "
                "arrays; declare them before the loop"
            )
