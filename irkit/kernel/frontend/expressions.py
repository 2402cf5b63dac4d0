"""Expressions. Each is built at the end of a path, and ends in the block where it began."""

import ast
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import attrs

from irkit.core import IRError
from irkit.kernel.frontend import operators, sequences
from irkit.kernel.frontend.attributes import attribute
from irkit.kernel.frontend.calls import call
from irkit.kernel.frontend.flow import RESULT, Flow, Path, merge
from irkit.kernel.frontend.frame import Frame, bind, lasting
from irkit.kernel.frontend.intrinsics.printing import joined_text, text_parts
from irkit.kernel.frontend.joins import Unusable
from irkit.kernel.frontend.liveness import assigned_by
from irkit.kernel.frontend.numbers.logic import negation, truth
from irkit.kernel.frontend.unsupported import unsupported
from irkit.kernel.frontend.values import Array, Number, Numeric, Stream, refuse

# Builds one side of a choice at the end of a path, and gives its value.
_Arm = Callable[[Path], Any]


def evaluate(node: ast.expr, frame: Frame, path: Path) -> Any:
    with frame.at(node, path):
        value = _evaluate(node, frame, path)
    # A fault calls an array what the line that it quotes calls it.
    return attrs.evolve(value, name=ast.unparse(node)) if isinstance(value, Array) else value


def test(node: ast.expr, frame: Frame, path: Path) -> Numeric:
    """The truth of an expression, for which the operands of `and` and `or` need no common type."""
    with frame.at(node, path):
        if isinstance(node, ast.BoolOp):
            result: Numeric = _short_circuit(node.op, node.values, test, frame, path)
            return result
        return truth(evaluate(node, frame, path))


def assign(target: ast.expr, value: Any, frame: Frame, path: Path) -> None:
    with frame.at(target, path):
        match target:
            case ast.Name():
                bind(target.id, value, path)
            case ast.Subscript():
                owner = evaluate(target.value, frame, path)
                sequences.assign_item(owner, evaluate(target.slice, frame, path), value)
            case ast.Tuple() | ast.List():
                if any(isinstance(part, ast.Starred) for part in target.elts):
                    raise IRError("a '*' target makes a list, which kernels do not have")
                items = sequences.unpack(value, len(target.elts))
                for part, item in zip(target.elts, items, strict=True):
                    assign(part, item, frame, path)
            case _:
                raise IRError("a kernel can assign only to variables and to items of arrays")


def _evaluate(node: ast.expr, frame: Frame, path: Path) -> Any:
    value_of = functools.partial(evaluate, frame=frame, path=path)
    match node:
        case ast.Constant():
            if isinstance(node.value, complex):
                raise IRError("kernels do not have complex numbers")
            return node.value
        case ast.Name():
            return frame.read(node.id, path)
        case ast.Attribute():
            return attribute(value_of(node.value), node.attr)
        case ast.Subscript():
            owner, key = value_of(node.value), value_of(node.slice)
            name = owner.name if isinstance(owner, Array) else ast.unparse(node.value)
            return sequences.subscript(owner, key, name)
        case ast.Slice():
            return slice(*(part and value_of(part) for part in (node.lower, node.upper, node.step)))
        case ast.Tuple():
            return tuple(map(lasting, _spread(node.elts, frame, path)))
        case ast.UnaryOp(op=ast.Not()):
            return negation(test(node.operand, frame, path))
        case ast.UnaryOp():
            return operators.unary(operators.OPERATORS[type(node.op)], value_of(node.operand))
        case ast.BinOp():
            return _binary(node, frame, path)
        case ast.BoolOp():
            return _short_circuit(node.op, node.values, evaluate, frame, path)
        case ast.Compare():
            return _chain(value_of(node.left), node.ops, node.comparators, frame, path)
        case ast.IfExp():
            arms = (functools.partial(evaluate, each, frame) for each in (node.body, node.orelse))
            return choose(test(node.test, frame, path), path, *arms)
        case ast.NamedExpr():
            assign(node.target, value := value_of(node.value), frame, path)
            return value
        case ast.Call():
            return _call(node, frame, path)
        case ast.JoinedStr():
            return joined_text(
                [part for each in node.values for part in text_parts(value_of(each))]
            )
        case ast.FormattedValue():
            return _formatted(node, frame, path)
    raise unsupported(node)


def _binary(node: ast.BinOp, frame: Frame, path: Path) -> Any:
    """A long sum is nested to the left in the tree, and may be too long to recurse over."""
    chain = [node]
    while isinstance(left := chain[-1].left, ast.BinOp):
        chain.append(left)
    value = evaluate(left, frame, path)
    for link in reversed(chain):
        with frame.at(link):
            function = operators.OPERATORS[type(link.op)]
            value = operators.binary(function, value, evaluate(link.right, frame, path))
    return value


def _spread(
    nodes: Sequence[ast.expr], frame: Frame, path: Path, takes_all: bool = False
) -> Iterator[Any]:
    for node in nodes:
        if isinstance(node, ast.Starred):
            yield from sequences.items_of(_consumed(node.value, frame, path))
        else:
            yield _consumed(node, frame, path) if takes_all else evaluate(node, frame, path)


def _consumed(node: ast.expr, frame: Frame, path: Path) -> Any:
    """A value whose items are all taken at once, so that it can be a generator."""
    if not isinstance(node, ast.GeneratorExp):
        return evaluate(node, frame, path)
    with frame.at(node, path):
        return _generator(node, frame, path)


def _call(node: ast.Call, frame: Frame, path: Path) -> Any:
    function = evaluate(node.func, frame, path)
    takes_all = any(function is each for each in (sum, min, max, tuple))
    arguments = list(_spread(node.args, frame, path, takes_all))
    keywords = {}
    for keyword in node.keywords:
        if keyword.arg is None:
            raise IRError("a kernel cannot pass arguments with '**'")
        keywords[keyword.arg] = evaluate(keyword.value, frame, path)
    return call(function, arguments, keywords)


def choose(condition: Numeric, path: Path, if_true: _Arm, if_false: _Arm) -> Any:
    if not isinstance(condition, Number):
        return if_true(path) if condition else if_false(path)
    flow = Flow.of(path)
    for side, arm in zip(flow.fork(path, condition), (if_true, if_false), strict=True):
        assert side is not None
        flow.extend(side, functools.partial(_bind_result, arm))
    path.variables = merge(flow).variables
    result = path.variables.pop(RESULT)
    if isinstance(result, Unusable):
        raise IRError(f"this {result.reason}")
    return result


def _bind_result(arm: _Arm, path: Path) -> None:
    bind(RESULT, arm(path), path)


def _short_circuit(
    op: ast.boolop,
    nodes: Sequence[ast.expr],
    value_of: Callable[[ast.expr, Frame, Path], Any],
    frame: Frame,
    path: Path,
) -> Any:
    first = value_of(nodes[0], frame, path)
    if len(nodes) == 1:
        return first
    is_and = isinstance(op, ast.And)
    rest = functools.partial(_short_circuit, op, nodes[1:], value_of, frame)
    decided = (not is_and) if value_of is test else first
    arms = (rest, lambda _: decided) if is_and else (lambda _: decided, rest)
    return choose(truth(first), path, *arms)


def _chain(
    lhs: Any, ops: Sequence[ast.cmpop], nodes: Sequence[ast.expr], frame: Frame, path: Path
) -> Any:
    rhs = evaluate(nodes[0], frame, path)
    result = operators.comparison(ops[0], lhs, rhs)
    if len(ops) == 1:
        return result
    rest = functools.partial(_chain, rhs, ops[1:], nodes[1:], frame)
    return choose(truth(result), path, rest, lambda _: result)


def _formatted(node: ast.FormattedValue, frame: Frame, path: Path) -> Any:
    value = evaluate(node.value, frame, path)
    if node.format_spec is not None:
        raise IRError("an f-string in a kernel cannot have a format after ':'")
    is_plain = node.conversion in (-1, ord("s")) or isinstance(value, Number | int | float)
    if not is_plain:
        refuse("'!r' and '=' in an f-string need a number", value)
    return value


def _generator(node: ast.GeneratorExp, frame: Frame, path: Path) -> Stream:
    if any(isinstance(each, ast.NamedExpr) for each in ast.walk(node)):
        raise IRError("a generator in a kernel cannot assign with ':='")
    own = assigned_by(*(clause.target for clause in node.generators))
    first = sequences.items_of(evaluate(node.generators[0].iter, frame, path))
    inner = Path(path.block, {name: v for name, v in path.variables.items() if name not in own})
    return sequences.stream_of(tuple(_generate(node, 0, first, frame, inner)))


def _generate(
    node: ast.GeneratorExp, depth: int, items: Sequence[Any], frame: Frame, path: Path
) -> Iterator[Any]:
    clause = node.generators[depth]
    for item in items:
        assign(clause.target, item, frame, path)
        if not all(_is_true_now(condition, frame, path) for condition in clause.ifs):
            continue
        if depth + 1 == len(node.generators):
            yield lasting(evaluate(node.elt, frame, path))
        else:
            inner = sequences.items_of(evaluate(node.generators[depth + 1].iter, frame, path))
            yield from _generate(node, depth + 1, inner, frame, path)


def _is_true_now(node: ast.expr, frame: Frame, path: Path) -> bool:
    if isinstance(holds := test(node, frame, path), Number):
        raise IRError("a generator's condition must be known at compile time", frame.locate(node))
    return bool(holds)
