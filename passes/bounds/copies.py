"""Puts a guard, and an unchecked copy, round the kernel's body, its loops and their bodies."""

from irkit.core import Block, Builder, Convergent, Op, Task, Value, run_task
from irkit.core.builtin import UnitAttr
from irkit.dialects import cube, scf
from irkit.passes.bounds.guard import GuardBuilder
from irkit.passes.bounds.plan import Plan
from irkit.passes.bounds.polynomial import Varies
from irkit.passes.bounds.prover import Prover
from irkit.passes.bounds.site import Inputs, Site
from irkit.passes.bounds.survey import Survey

# Marks an `scf.if` whose first branch is the one to make fast.
LIKELY = "cube.likely"
# Each level of loops is searched anew, so the deepest are left alone.
_DEEPEST_LOOP = 4


class Copier:
    """The ops that are there become the unchecked copy, so that the survey stays true of them."""

    def __init__(self, inputs: Inputs, survey: Survey, prover: Prover, budget: int) -> None:
        self._kernel = inputs.kernel
        self._survey = survey
        self._prover = prover
        self._inputs = inputs
        self._budget = budget

    def run(self) -> None:
        ops = [op for op in _body(self._kernel.body.entry) if not _is_declaration(op)]
        self._guard(ops, Varies.cube)
        run_task(self._guard_loops(ops, _DEEPEST_LOOP))

    def _guard_loops(self, ops: list[Op], depth: int) -> Task:
        for op in ops:
            if op.erased or not op.regions or op not in self._survey.contexts:
                continue
            is_loop = isinstance(op, scf.For | scf.While)
            if is_loop:
                self._guard([op], Varies.never)
            bodies = [_body(block) for held in op.regions for block in held]
            if is_loop and _is_heavy(bodies[-1]):
                self._guard(bodies[-1], Varies.trip)
            if depth > is_loop:
                for body in bodies:
                    yield self._guard_loops(body, depth - is_loop)

    def _guard(self, ops: list[Op], frequency: Varies) -> None:
        ops = [op for op in ops if not op.erased]
        if not ops:
            return
        site = Site(ops, frequency, self._inputs)
        if len(site.inside) > self._budget:
            return
        plan = Plan(site, self._survey, self._prover)
        if plan.requirements:
            self._budget -= len(site.inside)
            self._hoist_declarations(ops[0])
            guard = GuardBuilder(site, self._survey.numbers.atoms).build(plan.requirements)
            _fork(site, guard)
        plan.apply()

    def _hoist_declarations(self, first: Op) -> None:
        """Both copies use the same arrays."""
        if first.parent_op is self._kernel:
            for op in self._kernel.body.entry.ops:
                if _is_declaration(op) and first.is_before(op):
                    op.move_before(first)


def _body(block: Block) -> list[Op]:
    return block.ops[:-1]


def _is_declaration(op: Op) -> bool:
    return isinstance(op, cube.Shared | cube.Local)


def _is_heavy(body: list[Op]) -> bool:
    """Whether one trip is work enough to pay for a guard of its own."""
    inside = (inner for op in body for inner in op.walk())
    return any(isinstance(op, scf.For | scf.While) or Convergent in op.interfaces for op in inside)


def _fork(site: Site, guard: Value) -> None:
    """Moves the site's ops into the branch where `guard` holds, and copies them into the other."""

    def is_outside(user: Op) -> bool:
        return user not in site.inside

    results = [result for op in site.ops for result in op.results]
    escaping = [result for result in results if any(map(is_outside, result.users))]
    first = site.ops[0]
    with Builder.before(first, location=first):
        fork = scf.If.build(guard, [value.type for value in escaping], with_else=True)
    fork.set_attribute(LIKELY, UnitAttr())
    for value, output in zip(escaping, fork.outputs, strict=True):
        value.replace_uses(output, is_outside)
    copies: dict[Value, Value] = {}
    with Builder.at_end(fork.else_region.entry, location=first) as checked:
        for op in site.ops:
            checked.clone(op, copies)
        scf.Yield([copies[value] for value in escaping])
    with Builder.at_end(fork.then_region.entry, location=first) as unchecked:
        for op in site.ops:
            unchecked.insert(op)
        scf.Yield(escaping)
