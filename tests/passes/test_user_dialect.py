"""A dialect that shares no op with the bundled ones gets their passes through interfaces."""

import pytest

import irkit
from irkit.core import (
    CallLike,
    ConstantLike,
    Dialect,
    FunctionLike,
    NoEffects,
    Op,
    Operand,
    Operands,
    Pure,
    RecursiveEffects,
    Region,
    RegionBranch,
    RegionEdge,
    Result,
    Results,
    ReturnLike,
    SymbolName,
    given,
    infer,
    prop,
    region,
)
from irkit.core.builtin import FunctionType, SymbolRefAttr, i64
from irkit.core.evaluation import Call, RunRegion, machine
from irkit.core.interfaces.loops import LoopLike
from irkit.core.interfaces.signatures import EditableSignature, without

abacus = Dialect("abacus")


class Number(ConstantLike, dialect=abacus, name="number"):
    value: int
    result: Result = given(alias="type")

    @classmethod
    def materialize(cls, value, type):
        return cls(value, type)

    def evaluate(self):
        return self.value


class Plus(Pure, dialect=abacus, name="plus"):
    lhs: Operand
    rhs: Operand
    result: Result = infer("lhs")

    def evaluate(self, lhs, rhs):
        return lhs + rhs


class Give(ReturnLike, NoEffects, dialect=abacus, name="give"):
    values: Operands


class Repeat(LoopLike, RegionBranch, RecursiveEffects, dialect=abacus, name="repeat"):
    count: Operand
    inits: Operands
    outputs: Results = infer("inits")
    body: Region = region(terminator=Give)

    def edges_from(self, source):
        field = "inits" if source is self else "values"
        return [
            RegionEdge(source, field, self.body, self.body.entry.arguments),
            RegionEdge(source, field, None, self.outputs),
        ]

    def evaluate(self, count, *carried):
        for _ in range(count):
            carried = yield RunRegion(self.body, carried)
        return carried


class Routine(FunctionLike, EditableSignature, dialect=abacus, name="routine"):
    sym_name: SymbolName
    function_type: FunctionType
    sym_visibility: str | None = prop(default=None)
    body: Region = region()

    def call_type(self):
        return self.function_type

    def drop_from_signature(self, parameters, results):
        old = self.function_type
        inputs, outputs = without(old.inputs, parameters), without(old.outputs, results)
        self.function_type = FunctionType(inputs, outputs)


class Run(CallLike, EditableSignature, dialect=abacus, name="run"):
    callee: SymbolRefAttr
    arguments: Operands
    outputs: Results = given(alias="types")

    def call_target(self):
        return self.callee

    def call_arguments(self):
        return self.arguments

    def drop_from_signature(self, parameters, results):
        self.arguments = without(self.arguments, parameters)

    def evaluate(self, *arguments):
        return (yield Call(machine().symbol(self, self.callee), arguments))


@pytest.fixture
def module():
    """`main(n, x)` is `n * 4x + 6`, with something to do for every pass."""
    module = irkit.Module.build()
    type = FunctionType((i64, i64), (i64,))
    with module.block:
        twice, main = Routine("twice", type, "private"), Routine("main", type)
    with twice.body.add_block(type.inputs) as entry:
        Give([Plus(entry.arguments[0], entry.arguments[0])])
    with main.body.add_block(type.inputs) as entry:
        n, x = entry.arguments
        zero, three = Number(0, i64), Number(3, i64)
        loop = Repeat(n, [zero, three, x])
        with loop.body.add_block([i64] * 3) as body:
            total, always_three, unused = body.arguments
            invariant = Plus(Plus(x, x), Plus(x, x))
            Give([Plus(total, invariant), Plus(always_three, zero), Plus(unused, n)])
        six = Run(SymbolRefAttr("twice"), [loop.outputs[1], n], [i64])
        Give([Plus(loop.outputs[0], six)])
    return module


def run(pipeline, module):
    irkit.PassManager.parse(pipeline, check_each=True).run(module)
    module.verify()
    assert irkit.interpret(module).main(5, 7) == 146
    return module.lookup("main")


def names(holder):
    return [op.name.removeprefix("abacus.") for op in holder.walk()]


def test_cse(module):
    assert names(run("cse", module)).count("plus") == 6


def test_dce_removes_a_carried_value(module):
    (loop,) = run("dce", module).walk(Repeat)
    assert len(loop.outputs) == 2
    assert names(loop).count("plus") == 5


def test_sccp_sees_through_the_loop_and_the_call(module):
    returned = run("sccp", module).body.entry.terminator.operands[0].op
    assert returned.rhs.op.value == 6


def test_licm(module):
    (loop,) = run("loop-invariant-code-motion", module).walk(Repeat)
    assert names(loop).count("plus") == 3


def test_inline(module):
    assert "run" not in names(run("inline", module))
    assert module.lookup("twice") is None


def test_remove_dead_values(module):
    run("remove-dead-values", module)
    assert module.lookup("twice").function_type == FunctionType((i64,), (i64,))


def test_optimize(module):
    main = run("optimize", module)
    assert len(list(main.walk(Op))) == 10
    assert names(next(main.walk(Repeat))) == ["repeat", "plus", "give"]
