"""A dialect of a user's own gets the passes on loops and conditionals from its interfaces."""

import pytest

import irkit
from irkit.core import (
    Branch,
    Convergent,
    Dialect,
    NoEffects,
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
    Successor,
    given,
    infer,
    region,
    successor,
)
from irkit.core.evaluation import RunRegion
from irkit.core.interfaces.conditionals import IfLike
from irkit.core.interfaces.loops import Bounds, CountedLoop

steer = Dialect("steer", constants=["arith"])


class Give(ReturnLike, NoEffects, dialect=steer, name="give", syntax="{values} : {values.type}"):
    """Ends a region."""

    values: Operands


class Repeat(CountedLoop, RegionBranch, RecursiveEffects, dialect=steer, name="repeat"):
    """A counted loop."""

    start: Operand
    stop: Operand
    stride: Operand
    seeds: Operands
    outputs: Results = infer("seeds")
    body: Region = region(terminator=Give)

    def bounds(self):
        return Bounds(self.start, self.stop, self.stride)

    def set_bounds(self, bounds):
        self.start, self.stop, self.stride = bounds.lower, bounds.upper, bounds.step

    def edges_from(self, source):
        field = "seeds" if source is self else "values"
        return [
            RegionEdge(source, field, self.body, self.body.entry.arguments[1:]),
            RegionEdge(source, field, None, self.outputs),
        ]

    def evaluate(self, start, stop, stride, *values):
        for counter in range(start, stop, stride):
            values = yield RunRegion(self.body, (counter, *values))
        return values


class Either(IfLike, RecursiveEffects, dialect=steer, name="either"):
    """A conditional."""

    test: Operand
    outputs: Results = given(alias="types")
    yes: Region = region(terminator=Give)
    no: Region = region(terminator=Give)

    def tested_value(self):
        return self.test

    def evaluate(self, test):
        return (yield RunRegion(self.yes if test else self.no))


class Steering(Branch, NoEffects):
    def build_jump(self, target, values):
        return Go(target, values)


class Go(Steering, dialect=steer, name="go", syntax="{target}({values} : {values.type})"):
    """A jump."""

    target: Successor = successor(operands="values")
    values: Operands

    def evaluate(self, *values):
        return 0


class Fork(
    Steering,
    dialect=steer,
    name="fork",
    syntax="{test}, {yes}({for_yes} : {for_yes.type}), {no}({for_no} : {for_no.type})",
):
    """A conditional branch."""

    test: Operand
    yes: Successor = successor(operands="for_yes")
    no: Successor = successor(operands="for_no")
    for_yes: Operands
    for_no: Operands

    def evaluate(self, test, *values):
        return 0 if test else 1


class Unary(Pure, syntax="{value} : {value.type}"):
    value: Operand
    result: Result = infer("value")

    def evaluate(self, value):
        return 3 * value + 1


class Mix(Unary, dialect=steer, name="mix"):
    """Plain arithmetic."""


class Vote(Unary, Convergent, dialect=steer, name="vote"):
    """Acts together with other threads."""


def structured_loop(invariant="steer.mix", stop="%n"):
    return f"""
        %r = "steer.repeat"(%zero, {stop}, %one, %a) ({{
        ^body(%i: i8, %x: i8):
          %invariant = {invariant} %a : i8
          %y = arith.addi %x, %invariant : i8
          %z = arith.xori %y, %i : i8
          steer.give %z : i8
        }}) : (i8, i8, i8, i8) -> i8
        return %r : i8"""


def block_loop(invariant="steer.mix", stop="%n"):
    return f"""
        steer.fork %c, ^loop(%zero, %a : i8, i8), ^done(%a : i8)
      ^loop(%i: i8, %x: i8):
        %invariant = {invariant} %a : i8
        %y = arith.addi %x, %invariant : i8
        %z = arith.xori %y, %i : i8
        %next = arith.addi %i, %one : i8
        %more = arith.cmpi slt, %next, {stop} : i8
        steer.fork %more, ^loop(%next, %z : i8, i8), ^done(%z : i8)
      ^done(%r: i8):
        return %r : i8"""


def structured_choice(outer="steer.mix", inner="steer.mix", test="%c"):
    return f"""
        %early = {outer} %a : i8
        %r = "steer.either"({test}) ({{
          %late = {inner} %early : i8
          steer.give %late : i8
        }}, {{
          steer.give %n : i8
        }}) : (i1) -> i8
        return %r : i8"""


def block_choice(outer="steer.mix", inner="steer.mix", test="%c"):
    return f"""
        %early = {outer} %a : i8
        steer.fork {test}, ^arm(%a : i8), ^done(%n : i8)
      ^arm(%unused: i8):
        %late = {inner} %early : i8
        steer.go ^done(%late : i8)
      ^done(%r: i8):
        return %r : i8"""


def run(pipeline, body):
    """The function after the pipeline, which is checked against the interpreter."""
    module = irkit.parse(f"""
        func.func @f(%c: i1, %a: i8, %n: i8) -> i8 {{
          %true = arith.constant true
          %zero = arith.constant 0 : i8
          %one = arith.constant 1 : i8
          %three = arith.constant 3 : i8
          {body}
        }}""")
    manager = irkit.PassManager.parse(pipeline, check_each=True)
    manager.run(module)
    assert not manager.checker.skipped
    return module.lookup("f")


def count(function, name):
    return sum(op.name == name for op in function.walk())


def share_a_block(function, first, second):
    blocks = {op.results[0].name: op.parent for op in function.walk() if op.results}
    return blocks[first] is blocks[second]


@pytest.mark.parametrize("loop", [structured_loop, block_loop])
class TestLoops:
    def test_invariants_are_hoisted(self, loop):
        assert not share_a_block(run("loop-invariant-code-motion", loop()), "invariant", "y")

    def test_convergent_ops_stay(self, loop):
        function = run("loop-invariant-code-motion,unroll{factor=2}", loop("steer.vote"))
        assert share_a_block(function, "invariant", "y")
        assert count(function, "steer.vote") == 1

    def test_full_unrolling(self, loop):
        function = run("unroll", loop("steer.vote", stop="%three"))
        assert (count(function, "steer.vote"), count(function, "steer.repeat")) == (3, 0)

    def test_unrolling_by_a_factor(self, loop):
        remainders = int(loop is structured_loop)
        assert count(run("unroll{factor=4}", loop()), "steer.mix") == 4 + remainders


@pytest.mark.parametrize("choice", [structured_choice, block_choice])
class TestConditionals:
    def test_sinking(self, choice):
        assert share_a_block(run("control-flow-sink", choice()), "early", "late")
        assert not share_a_block(run("control-flow-sink", choice("steer.vote")), "early", "late")

    def test_selecting(self, choice):
        assert count(run("if-to-select", choice()), "arith.select") == 1
        assert count(run("if-to-select", choice(inner="steer.vote")), "arith.select") == 0

    def test_constant_condition(self, choice):
        function = run("canonicalize", choice(test="%true"))
        assert [op.name for op in function.body.entry] == ["steer.mix", "steer.mix", "func.return"]


def test_a_loop_of_one_trip_is_inlined():
    function = run("canonicalize", structured_loop(stop="%one"))
    assert (count(function, "steer.mix"), count(function, "steer.repeat")) == (1, 0)


def test_a_factor_below_one_is_refused():
    with pytest.raises(irkit.IRError, match="must be at least 1, not 0"):
        run("unroll{factor=0}", structured_loop())
