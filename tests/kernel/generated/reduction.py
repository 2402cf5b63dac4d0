"""Shrinks a kernel on which an engine disagrees with the interpreter."""

import ast
import dataclasses
import re

from engines import compare

_FIELDS = {
    ast.BinOp: ("left", "right"),
    ast.UnaryOp: ("operand",),
    ast.IfExp: ("body", "orelse"),
    ast.BoolOp: ("values",),
    ast.Call: ("args",),
}


def symptom(case, engine):
    """The kind of disagreement, which a smaller kernel must keep."""
    problem = compare(case, [] if engine == "interpreter" else [engine])[1].get(engine) or ""
    if not problem.startswith("crash"):
        return problem.partition(":")[0]
    cause = re.search(r"^[\w.]+(?:Error|Behavior|Evaluate|Read)\b.*", problem, re.MULTILINE)
    return re.sub(r"\d+", "", cause[0])[:90] if cause else "crash"


def parts(node):
    """What may stand in the place of `node`."""
    if isinstance(node, ast.stmt):
        inner = [getattr(node, "body", None), getattr(node, "orelse", None)]
        return [[ast.Pass()], *filter(None, inner)] if not isinstance(node, ast.Pass) else []
    fields = [getattr(node, field) for field in _FIELDS.get(type(node), ())]
    return [part for field in fields for part in (field if isinstance(field, list) else [field])]


class Replacer(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def variants(text, number):
    """The texts in which the node with that number is simpler."""
    for choice in range(len(parts(nodes(ast.parse(text))[number]))):
        tree = ast.parse(text)
        node = nodes(tree)[number]
        yield ast.unparse(Replacer(node, parts(node)[choice]).visit(tree))


def nodes(tree):
    """Later statements come first, so that variables lose their uses before their definitions."""
    found = list(ast.walk(tree))
    statements = [node for node in found if isinstance(node, ast.stmt)]
    statements.sort(key=lambda node: (-node.end_lineno, node.col_offset))
    # The counter of a while loop stays, so that the loop still ends.
    kept = [
        node for node in statements if not re.match(r"j\d+ \+=|break|if not j", ast.unparse(node))
    ]
    return kept + [node for node in found if type(node) in _FIELDS]


def reduce(case, engine):
    wanted, text, number = symptom(case, engine), "\n".join(case.body), 0
    while wanted and number < len(nodes(ast.parse(text))):
        for variant in variants(text, number):
            lines = tuple(line for line in variant.splitlines() if line != "pass")
            smaller = dataclasses.replace(case, body=lines)
            try:
                is_kept = symptom(smaller, engine) == wanted
            except SyntaxError:
                continue
            if is_kept:
                case, text = smaller, "\n".join(lines)
                break
        else:
            number += 1
    return case
