"""The verifier. IR is valid when:

- every op has the operands, results, regions and successors that its class declares;
- every block ends in a terminator, where its region needs one, and has none elsewhere;
- branches stay in their region, and none goes to an entry block;
- every use is dominated by its definition, and crosses no op that is isolated from above;
- every `check` of an op and its interfaces passes, and every `check_symbols`.

Checks run last, so that they can count on the declarations of the ops that they look at.
"""

from collections.abc import Callable
from typing import Any

from irkit.core.analysis.dominance import DominatorTree
from irkit.core.collector import collector_paused
from irkit.core.define.dialect import find_op_class
from irkit.core.define.specifiers import RegionRules
from irkit.core.errors import Diagnostic, IRError, VerificationError
from irkit.core.interfaces.structure import IsolatedFromAbove, Terminator
from irkit.core.interfaces.symbols import SymbolTable, SymbolUser, nearest_symbol_table
from irkit.core.ir.block import Block
from irkit.core.ir.interface import needed_checks
from irkit.core.ir.operation import Op
from irkit.core.ir.region import Region
from irkit.core.ir.value import Value
from irkit.core.scoping import truncate
from irkit.core.trampoline import Task, run_task

MOST_ERRORS = 100

_Check = Callable[[Any], None]
_Plan = tuple[Callable[[Op], str | None], list[_Check], bool]

_LOOSEST_RULES = RegionRules(optional=True, needs_terminator=False)


def verify(root: Op) -> None:
    verifier = _Verifier(root)
    with collector_paused:
        try:
            run_task(verifier.verify_ops(root, root._next))
            verifier.run_checks()
        except _TooManyErrors:
            verifier.diagnostics.sort(key=_line_order)
            verifier.diagnostics.append(
                Diagnostic(f"stopped after {MOST_ERRORS} errors", severity="note")
            )
        else:
            verifier.diagnostics.sort(key=_line_order)
    if verifier.diagnostics:
        raise VerificationError.from_diagnostics(verifier.diagnostics)


def _line_order(diagnostic: Diagnostic) -> tuple[str, int]:
    position = diagnostic.location.position()
    return (position.file, position.line) if position else ("", 0)


class _TooManyErrors(Exception):  # noqa: N818 (it only ends the walk)
    pass


class _Verifier:
    def __init__(self, root: Op) -> None:
        self.root = root
        self.diagnostics: list[Diagnostic] = []
        # The values that dominate the op at hand, innermost last.
        self.visible: dict[Value, None] = {}
        self.table = nearest_symbol_table(root)
        self.checked: list[tuple[Op, list[_Check]]] = []
        self.symbol_users: list[tuple[Op, SymbolTable | None]] = []
        self.plans: dict[type[Op], _Plan] = {}

    def report(self, error: IRError) -> None:
        self.diagnostics += error.diagnostics
        if len(self.diagnostics) >= MOST_ERRORS:
            raise _TooManyErrors

    def verify_ops(self, op: Op | None, end: Op | None) -> Task:
        visible, plans = self.visible, self.plans
        while op is not end and op is not None:
            plan = plans.get(type(op))
            if plan is None:
                plan = plans[type(op)] = _plan(type(op))
            verify_declaration, checks, is_special = plan
            try:
                problem = verify_declaration(op)
            except IRError as error:
                problem = error.diagnostics[0].message
            if problem:
                self.report(op.error(problem))
            elif checks:
                self.checked.append((op, checks))
            for operand in op._operands:
                if operand not in visible:
                    self._explain_use(op, operand)
            if is_special or problem:
                self._verify_place(op, is_declared=not problem)
                if op._regions:
                    yield self._verify_regions(op, is_declared=not problem)
            for result in op._results:
                visible[result] = None
            op = op._next

    def _verify_place(self, op: Op, is_declared: bool) -> None:
        if op._next is not None and (op._successors or Terminator in op.interfaces):
            self.report(op.error("is a terminator, so it must be the last op in its block"))
        for successor in op._successors:
            if op._parent is not None and successor._parent is not op._parent._parent:
                self.report(op.error("branches to a block that is not in its region"))
            elif successor._previous is None and successor._parent is not None:
                self.report(op.error("branches to an entry block, which can have no predecessor"))
        if is_declared and SymbolUser in op.interfaces:
            self.symbol_users.append((op, self.table))

    def _verify_regions(self, op: Op, is_declared: bool) -> Task:
        outer_visible, outer_table = self.visible, self.table
        if IsolatedFromAbove in op.interfaces:
            self.visible = {}
        self.table = SymbolTable.of(op) or outer_table
        if not is_declared and op.declaration.regions.count_problem(op):
            all_rules = [_LOOSEST_RULES] * len(op._regions)
        else:
            all_rules = op.declaration.region_rules(op)
        for number, (region, rules) in enumerate(zip(op._regions, all_rules, strict=True)):
            self._verify_shape(op, number, rules)
            if region._first is not None:
                yield self._verify_region(region, rules)
        self.visible, self.table = outer_visible, outer_table

    def _verify_shape(self, op: Op, number: int, rules: RegionRules) -> None:
        region = op._regions[number]
        if region._first is None and not rules.optional:
            self.report(op.error(f"needs a block in region #{number}"))
        if rules.single_block and region._first is not region._last:
            self.report(op.error(f"can have only one block in region #{number}"))
        for block in region.blocks if rules.needs_terminator else ():
            last = block._last
            if last is None:
                self.report(op.error(f"has an empty block in region #{number}; add a terminator"))
            elif rules.terminator and not isinstance(last, rules.terminator):
                error = op.error(f"needs '{rules.terminator.name}' at the end of region #{number}")
                self.report(error.note(f"it ends with '{last.name}'", last.location))
            elif Terminator not in last.interfaces and last.declaration.is_registered:
                self.report(last.error("ends a block, but is not a terminator"))

    def _verify_region(self, region: Region, rules: RegionRules) -> Task:
        visible = self.visible
        outer_count = len(visible)
        unordered = region.blocks
        if region._first is region._last and not rules.graph:
            yield self._verify_block(unordered.pop())
        elif not rules.graph:
            tree = DominatorTree(region)
            counts: dict[Block | None, int] = {None: outer_count}
            for block in tree.pre_order():
                truncate(visible, counts[tree.parents.get(block)])
                if block._parent is region:
                    yield self._verify_block(block)
                counts[block] = len(visible)
            unordered = [block for block in unordered if block not in counts]
        if unordered:
            # In a graph, and in unreachable code, any value of the region may be used.
            for block in region.blocks:
                visible.update(dict.fromkeys(block._arguments))
                visible.update((result, None) for op in block.ops for result in op._results)
            for block in unordered:
                yield self._verify_block(block)
        truncate(visible, outer_count)

    def _verify_block(self, block: Block) -> Task:
        for argument in block._arguments:
            self.visible[argument] = None
        return self.verify_ops(block._first, None)

    def _explain_use(self, user: Op, value: Value) -> None:
        """Report a use of a value that is not visible, unless it is from outside the root."""
        block = None if value._op is not None and value._op.erased else value.block
        if block is None:
            self.report(user.error(f"uses {value.describe()}, which is in no block"))
            return
        if problem := self._use_problem(user, block):
            error = user.error(f"uses {value.describe()} {problem}")
            self.report(error.note("defined here", value.location))

    def _use_problem(self, user: Op, block: Block) -> str | None:
        holder = block.parent_op
        around_definition = {holder, *holder.ancestors()} if holder else set()
        is_outside = self.root not in around_definition
        for op in (user, *user.ancestors()):
            if (
                op is not user
                and IsolatedFromAbove in op.interfaces
                and op not in around_definition
            ):
                return f"from outside '{op.name}', which is isolated from above"
            if op is self.root:
                break
            if op.parent_region is block._parent:
                return "where its definition does not dominate the use"
        return None if is_outside else "outside the region that defines it"

    def run_checks(self) -> None:
        for op, checks in self.checked:
            try:
                for check in checks:
                    check(op)
            except Exception as error:
                self._report_check(op, error)
        for op, table in self.symbol_users:
            user = SymbolUser.of(op)
            try:
                if user and table:
                    user.check_symbols(table)
            except Exception as error:
                self._report_check(op, error)

    def _report_check(self, op: Op, error: Exception) -> None:
        if isinstance(error, IRError):
            if not any(error.diagnostics[0] == known for known in self.diagnostics):
                self.report(error.locate(op.location))
        elif not self.diagnostics:
            # After an error, a check may well trip over the op that has it.
            raise error


def _report_stale(op: Op) -> str:
    # Its patterns and lowerings would now test for the new classes, and might go wrong quietly.
    return "was made before its definition was run again; parse or build the IR again"


def _plan(cls: type[Op]) -> _Plan:
    """The class's verifier, its checks, and whether its place or regions matter."""
    declaration = cls.declaration
    is_special = (
        Terminator in cls.interfaces
        or SymbolUser in cls.interfaces
        or bool(declaration.regions.fields or declaration.successors.fields)
        or not declaration.is_registered
    )
    if declaration.is_registered and find_op_class(cls.name) is not cls:
        return _report_stale, [], is_special
    return declaration.verifier, needed_checks(cls), is_special
