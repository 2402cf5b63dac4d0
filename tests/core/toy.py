"""A small dialect for the tests of the core, which then depend on no bundled one."""

from irkit.core import (
    Branch,
    ConstantLike,
    Dialect,
    IsolatedFromAbove,
    Module,
    Op,
    Operand,
    Operands,
    Pure,
    Region,
    Result,
    Results,
    ReturnLike,
    Successor,
    Symbol,
    SymbolName,
    SymbolUser,
    given,
    infer,
    parse,
    region,
    same_as,
    successor,
)
from irkit.core.builtin import IntegerAttr, IntegerType, SymbolRefAttr

toy = Dialect("toy")


class Const(ConstantLike, dialect=toy, name="const", syntax="{value}"):
    value: IntegerAttr
    result: Result[IntegerType] = infer("value")

    def evaluate(self):
        return self.value.value

    @classmethod
    def materialize(cls, value, type):
        return cls(IntegerAttr(value, type))


class Binary(Pure, syntax="{lhs}, {rhs} : {result.type}"):
    lhs: Operand[IntegerType]
    rhs: Operand[IntegerType] = same_as("lhs")
    result: Result[IntegerType] = infer("lhs")


class Add(Binary, dialect=toy, name="add"):
    def evaluate(self, lhs, rhs):
        return lhs + rhs


class Mul(Binary, dialect=toy, name="mul"):
    def evaluate(self, lhs, rhs):
        return lhs * rhs


class Source(Op, dialect=toy, name="source", syntax=": {outputs.type}"):
    outputs: Results = given(alias="types")


class Sink(Op, dialect=toy, name="sink", syntax="{? {inputs} : {inputs.type}}"):
    inputs: Operands = given(default=())


class Scope(Op, dialect=toy, name="scope", syntax="{body}"):
    body: Region = region(needs_terminator=False)


class Graph(Op, dialect=toy, name="graph", syntax="{body}"):
    body: Region = region(graph=True)


class Routine(Symbol, IsolatedFromAbove, dialect=toy, name="routine", syntax="{sym_name} {body}"):
    sym_name: SymbolName
    body: Region = region()


class Mention(SymbolUser, dialect=toy, name="mention", syntax="{target}"):
    target: SymbolRefAttr

    def check_symbols(self, table):
        if table.lookup(self.target) is None:
            raise self.error(f"refers to {self.target}, which is not there")


class Stop(ReturnLike, dialect=toy, name="stop", syntax=""):
    pass


class Jump(Branch, dialect=toy, name="jump", syntax="{target}{?({values} : {values.type})}"):
    target: Successor = successor(operands="values")
    values: Operands = given(default=())


class Fork(Branch, dialect=toy, name="fork", syntax="{targets}"):
    targets: tuple[Successor, ...]


def verified(text):
    module = parse(text, allow_unregistered=True)
    module.verify()
    return module


def lines(op):
    """The text inside a module, or of another op, without indentation."""
    printed = [line.strip() for line in str(op).splitlines()]
    return printed[1:-1] if isinstance(op, Module) else printed
