"""The reference interpreter. It keeps a stack of generators, so calls and nesting have no limit."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from irkit.core.builtin import StringAttr
from irkit.core.errors import IRError
from irkit.core.interfaces.calls import FunctionLike
from irkit.core.interfaces.structure import Branch
from irkit.core.interpret.evaluate import evaluator, has_meaning, meaning_of, normalize_results
from irkit.core.interpret.memory import Pointer
from irkit.core.interpret.requests import Call, Evaluation, RunRegion
from irkit.core.interpret.state import Machine, external_functions, running_machine
from irkit.core.interpret.values import POISON, CannotEvaluate, UndefinedBehavior
from irkit.core.ir.block import Block
from irkit.core.ir.operation import Op
from irkit.core.ir.region import Region
from irkit.core.ir.symbol_index import symbol_name
from irkit.core.ir.value import Value
from irkit.core.rewrite.pattern import blame

DEEPEST_CALLS = 200_000
_CALLS_SHOWN = 5
# The outside name of a declared function, where the module has given that name to another.
LINK_NAME_ATTRIBUTE = "irkit.link_name"

Environment = dict[Value, Any]


class OutOfSteps(CannotEvaluate):
    """The program ran more ops than it was allowed."""


class _Step(NamedTuple):
    op: Op
    operands: tuple[Value, ...]
    results: tuple[Value, ...]
    # None for an op whose `evaluate` is a generator.
    compute: Callable[[Sequence[Any]], tuple[Any, ...]] | None


class _Activation(NamedTuple):
    running: Evaluation
    environment: Environment
    # The op whose `evaluate` is running, if that is what this is.
    op: Op | None = None


class Interpreter:
    """Runs verified IR, which must not change meanwhile."""

    def __init__(self, machine: Machine, max_steps: int | None = None) -> None:
        self.machine = machine
        self.max_steps = max_steps
        self.steps = 0
        self._blocks: dict[Block, list[_Step]] = {}

    def call(self, function: Op, arguments: Sequence[Any]) -> Sequence[Any]:
        try:
            request = next(self.execute(function, arguments))
        except StopIteration as finished:
            results: Sequence[Any] = finished.value
            return results
        raise CannotEvaluate(f"nothing here can answer the request {request!r}")

    def execute(self, function: Op, arguments: Sequence[Any]) -> Evaluation:
        """A call as a generator, which yields the requests that the interpreter does not know."""
        stack = [self._call(function, arguments)]
        self.steps = 0
        answer: Any = None
        while stack:
            token = running_machine.set(self.machine)
            try:
                request, answer = self._advance(stack, answer)
            except Exception as error:
                _add_trace(error, stack)
                for activation in reversed(stack):
                    activation.running.close()
                raise
            finally:
                running_machine.reset(token)
            if stack:
                answer = yield request
        results: Sequence[Any] = answer
        return results

    def _advance(self, stack: list[_Activation], answer: Any) -> tuple[Any, Any]:
        """Run until the stack is empty, or until a request that is somebody else's to answer."""
        while stack:
            running, environment, _ = stack[-1]
            try:
                request = running.send(answer)
            except StopIteration as finished:
                stack.pop()
                answer = finished.value
                continue
            answer = None
            if isinstance(request, _Activation):
                stack.append(request)
            elif isinstance(request, RunRegion):
                stack.append(_Activation(self._run_region(*request, environment), environment))
            elif isinstance(request, Call):
                stack.append(self._call(*request))
            else:
                return request, None
        return None, answer

    def _call(self, callee: Any, arguments: Sequence[Any]) -> _Activation:
        if isinstance(callee, Pointer) and callee.allocation and not callee.offset:
            callee = callee.allocation.kind == "function" and callee.allocation.origin
        if not isinstance(callee, Op) or FunctionLike not in callee.interfaces:
            raise UndefinedBehavior("call of something that is not a function")
        if len(self.machine.frames) > DEEPEST_CALLS:
            raise OutOfSteps(f"calls nest more than {DEEPEST_CALLS} deep")
        environment: Environment = {}
        return _Activation(self._run_function(callee, arguments, environment), environment)

    def _run_function(
        self, op: Op, arguments: Sequence[Any], environment: Environment
    ) -> Evaluation:
        if op._regions[0].is_empty:
            return self._call_external(op, arguments)
        frames = self.machine.frames
        frames.append([])
        try:
            return (yield from self._run_region(op._regions[0], arguments, environment))
        finally:
            for allocation in frames.pop():
                allocation.is_live = False

    def _call_external(self, op: Op, arguments: Sequence[Any]) -> Sequence[Any]:
        link_name = op.attributes.get(LINK_NAME_ATTRIBUTE)
        name = link_name.value if isinstance(link_name, StringAttr) else symbol_name(op) or ""
        external = self.machine.externals.get(name) or external_functions.get(name)
        function = FunctionLike.of(op)
        if external is None or function is None:
            raise CannotEvaluate(f"@{name} is only declared, and the interpreter does not know it")
        types = function.call_type().outputs
        returned = external(*arguments)
        return normalize_results((returned,) if len(types) == 1 else returned or (), types)

    def _run_region(
        self, region: Region, arguments: Sequence[Any], environment: Environment
    ) -> Evaluation:
        block = region.entry
        value_of = environment.__getitem__
        while True:
            environment.update(zip(block._arguments, arguments, strict=False))
            steps = self._blocks.get(block)
            if steps is None:
                steps = self._blocks[block] = [self._prepare(op) for op in block.ops[:-1]]
            op = block.terminator
            self.steps += len(steps) + 1
            try:
                if self.max_steps is not None and self.steps > self.max_steps:
                    raise OutOfSteps(f"the program ran more than {self.max_steps} ops")
                for op, operands, results, compute in steps:
                    values = list(map(value_of, operands))
                    if compute is None:
                        returned = yield _Activation(meaning_of(op)(*values), environment, op)
                        computed = normalize_results(returned or (), [r._type for r in results])
                    else:
                        computed = compute(values)
                    environment.update(zip(results, computed, strict=False))
                op = block.terminator
                values = list(map(value_of, op._operands))
                if not op._successors:
                    if has_meaning(type(op)):
                        meaning_of(op)(*values)
                    return values
                block, passed = _follow(op, values)
                arguments = list(map(value_of, passed))
            except Exception as error:
                _locate(error, op)
                raise

    def evaluator(self, op: Op) -> Callable[[Sequence[Any]], tuple[Any, ...]]:
        """How to compute an op that is no generator. A subclass may watch or change that."""
        return evaluator(op)

    def _prepare(self, op: Op) -> _Step:
        try:
            is_generator = inspect.isgeneratorfunction(inspect.unwrap(meaning_of(op)))
            compute = None if is_generator else self.evaluator(op)
        except CannotEvaluate:
            # It is only an error if the op is reached, when this raises again.
            def compute(values: Sequence[Any]) -> tuple[Any, ...]:
                return self.evaluator(op)(values)

        return _Step(op, op._operands, op._results, compute)


def _follow(op: Op, values: Sequence[Any]) -> tuple[Block, Sequence[Value]]:
    number = meaning_of(op)(*values)
    if number is POISON:
        raise UndefinedBehavior("branch on a poison value")
    branch = Branch.of(op)
    return op._successors[number], branch.successor_operands()[number] if branch else ()


def _locate(error: Exception, op: Op) -> None:
    if isinstance(error, IRError):
        error.locate(op.location)
    else:
        blame(error, "the method", getattr(type(op), "evaluate", "evaluate"), op)


def _add_trace(error: Exception, stack: list[_Activation]) -> None:
    ops = [activation.op for activation in reversed(stack) if activation.op is not None]
    if not isinstance(error, IRError):
        if stack[-1].op is not None:
            _locate(error, stack[-1].op)
        return
    if ops and error.diagnostics[0].location.position() is None:
        error.locate(ops.pop(0).location)
    for call in [op for op in ops if not op._regions][:_CALLS_SHOWN]:
        error.note("called from here", call.location)
