"""Dialect conversion, from a dialect with a pair type (1:2) and a tagged one (1:1) to `toy`."""

import pytest

from irkit.core import (
    Branch,
    ConversionError,
    ConvertibleOp,
    ConvertibleType,
    Dialect,
    DialectConversion,
    IRError,
    Op,
    Operand,
    Operands,
    Region,
    Result,
    Successor,
    Target,
    Type,
    attach,
    given,
    implements,
    infer,
    reconcile_casts,
    region,
    successor,
)
from irkit.core.builtin import I32, IntegerAttr, UnrealizedConversionCast, i8, i32

from .toy import Add, Const, Jump, Scope, Sink, Source, lines, verified

high = Dialect("high")


class ToToy(ConvertibleOp):
    pass


class ToToyType(ConvertibleType):
    pass


class Pair(ToToyType, dialect=high, name="pair"):
    def convert(self, converter):
        return [i32, i32]


class Tagged(ToToyType, dialect=high, name="tagged"):
    tag: int

    def convert(self, converter):
        return i32


class Nothing(ToToyType, dialect=high, name="nothing"):
    def convert(self, converter):
        return []


class Stubborn(Type, dialect=high, name="stubborn"):
    pass


class Make(Op, dialect=high, name="make", syntax=": {result.type}"):
    result: Result = given(alias="type")


class Use(Op, dialect=high, name="use", syntax="{values} : {values.type}"):
    values: Operands


class Cast(Op, dialect=high, name="cast", syntax="{value} : {value.type} to {result.type}"):
    value: Operand
    result: Result = given(alias="type")


class AddTag(Op, dialect=high, name="add_tag", syntax="{value} : {value.type}"):
    value: Operand[Tagged]
    result: Result[I32] = infer()


class UseTwice(Op, dialect=high, name="use_twice", syntax="{value} : {value.type}"):
    value: Operand


class Block(Op, dialect=high, name="block", syntax="{body}"):
    body: Region = region(needs_terminator=False)


class Goto(Branch, dialect=high, name="goto", syntax="{target}({values} : {values.type})"):
    target: Successor = successor(operands="values")
    values: Operands


@implements(ToToy)
def lower_make(op: Make, rewriter, info):
    return Source(rewriter.converter.expand(op.result.type))


@implements(ToToy)
def lower_use(op: Use, rewriter, info):
    return Sink(info.expand(op.values))


@implements(ToToy)
def lower_cast(op: Cast, rewriter, info):
    return info[op.value]


@implements(ToToy)
def lower_add_tag(op: AddTag, rewriter, info):
    value = info[op.value]
    return Add(value, Const(IntegerAttr(info.lookup_most_recent_type(value).tag, i32)))


@implements(ToToy)
def lower_use_twice(op: UseTwice, rewriter, info):
    return Use([op.value, op.value])


@implements(ToToy)
def lower_block(op: Block, rewriter, info):
    scope = Scope()
    scope.body.take(op.body)
    return scope


@implements(ToToy)
def lower_goto(op: Goto, rewriter, info):
    return Jump(op.target, info.expand(op.values))


def is_low(thing):
    return not (thing.name if isinstance(thing, Op) else str(thing)).lstrip("!").startswith("high")


TO_TOY = DialectConversion(ToToy, ToToyType, is_legal_op=is_low, is_legal_type=is_low)


def converted(text):
    module = verified(text)
    TO_TOY.apply_full(module)
    module.verify()
    return module


def test_one_type_becomes_several_or_none():
    module = converted("""
    %p = high.make : !high.pair
    %n = high.make : !high.nothing
    high.use %n, %p : !high.nothing, !high.pair
    """)
    assert lines(module)[-1] == "toy.sink %0#0, %0#1 : i32, i32"
    assert module.block.last.location.line == 4


def test_a_cast_that_lowers_to_its_own_operand_leaves_both_types_known():
    module = converted("""
    %one = high.make : !high.tagged<1>
    %two = high.cast %one : !high.tagged<1> to !high.tagged<2>
    %a = high.add_tag %two : !high.tagged<2>
    %b = high.add_tag %one : !high.tagged<1>
    """)
    assert lines(module) == [
        "%one = toy.source : i32",
        "%0 = toy.const 2 : i32",
        "%a = toy.add %one, %0 : i32",
        "%1 = toy.const 1 : i32",
        "%b = toy.add %one, %1 : i32",
    ]


def test_what_a_lowering_builds_is_converted_in_turn():
    module = converted("%a = high.make : !high.tagged<1> high.use_twice %a : !high.tagged<1>")
    assert lines(module)[-1] == "toy.sink %a, %a : i32, i32"


def test_a_use_before_its_definition():
    module = converted("high.use %p : !high.pair\n%p = high.make : !high.pair")
    assert lines(module) == ["toy.sink %0#0, %0#1 : i32, i32", "%0:2 = toy.source : i32, i32"]


LOOP = """
toy.routine @f {
  %p = high.make : !high.pair
  high.goto ^loop(%p : !high.pair)
^loop(%q: !high.pair):
  high.block {
  ^entry(%t: !high.tagged<1>):
    high.use %q, %t : !high.pair, !high.tagged<1>
  }
  high.goto ^loop(%q : !high.pair)
}
"""


def test_the_driver_converts_block_arguments():
    assert converted(LOOP).is_equivalent(
        verified("""
        toy.routine @f {
          %p:2 = toy.source : i32, i32
          toy.jump ^loop(%p#0, %p#1 : i32, i32)
        ^loop(%q0: i32, %q1: i32):
          toy.scope {
          ^entry(%t: i32):
            toy.sink %q0, %q1, %t : i32, i32, i32
          }
          toy.jump ^loop(%q0, %q1 : i32, i32)
        }""")
    )


@pytest.mark.parametrize("first", [Make, Use, Block, Goto])
def test_a_partial_conversion_is_valid_and_leads_to_the_same_end(first):
    module = verified(LOOP)
    TO_TOY.apply_partial(module, only=lambda op: isinstance(op, first))
    module.verify()
    assert not list(module.walk(first))
    assert list(module.walk(UnrealizedConversionCast))
    TO_TOY.apply_full(module)
    assert module.is_equivalent(converted(LOOP))


def test_a_full_conversion_lists_what_is_left_with_its_lines():
    class Unknown(Op, dialect=high, name="unknown", syntax=""):
        pass

    with pytest.raises(ConversionError) as caught:
        converted("high.unknown\n%a = high.make : i32\n%b = toy.source : !high.stubborn")
    op, type = caught.value.diagnostics
    assert (op.location.line, type.location.line) == (1, 3)
    assert "'high.unknown' op was not converted: it has no ToToy rewrite" in op.message
    assert "!high.stubborn was not converted" in type.message


@pytest.mark.parametrize(
    ("rewrite", "message"),
    [
        (lambda op, rewriter, info: None, "rewrite declined"),
        (lambda op, rewriter, info: Source([i8]), "it is replaced by i8"),
        (lambda op, rewriter, info: Source([i32, i32]), "needs 1 value in its place, but got 2"),
        (lambda op, rewriter, info: info[op.value], "becomes 2 values"),
        (lambda op, rewriter, info: type(op)(op.value), "keeps leading back"),
        (lambda op, rewriter, info: op, "replaced by itself"),
        (lambda op, rewriter, info: Sink([op.value]) and Source([i32]), "operands_info"),
    ],
)
def test_a_wrong_lowering_is_reported_at_its_op(rewrite, message):
    class Odd(Op, dialect=high, name="odd", syntax="{value}"):
        value: Operand
        result: Result[I32] = infer()

    attach(ToToy, Odd, rewrite=rewrite)
    with pytest.raises(IRError, match=f"^<string>:2:1: error: .*{message}"):
        converted("%p = high.make : !high.pair\n%r = high.odd %p")


def test_the_target_is_read_from_the_module():
    class Probe(ToToy, dialect=high, name="probe", syntax=""):
        def rewrite(self, rewriter, info):
            seen.append(rewriter.target)
            return ()

    seen = []
    module = verified("high.probe")
    target = Target("riscv32-unknown-elf", features="+m", index_width=32)
    target.record(module)
    TO_TOY.apply_full(verified(str(module)))
    assert seen == [target]


def test_casts_that_undo_each_other_are_reconciled():
    module = verified("""
    %a = toy.source : i32
    %b = unrealized_conversion_cast %a : i32 to i8
    %c = unrealized_conversion_cast %b : i8 to f32
    %d = unrealized_conversion_cast %c : f32 to i32
    toy.sink %d : i32
    """)
    reconcile_casts(module.walk(UnrealizedConversionCast))
    assert lines(module) == ["%a = toy.source : i32", "toy.sink %a : i32"]
