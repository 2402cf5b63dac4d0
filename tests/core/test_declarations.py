"""Every kind of field and of format string, from one declaration to text and back."""

import enum
from typing import Annotated

import pytest

from irkit.core import (
    Attribute,
    Block,
    Codec,
    Dialect,
    IRError,
    Op,
    Operand,
    Operands,
    OptionalOperand,
    OptionalResult,
    Region,
    Result,
    Results,
    Terminator,
    Type,
    TypeConstraint,
    given,
    infer,
    parse,
    parse_attribute,
    prop,
    region,
    same_as,
)
from irkit.core.builtin import (
    I1,
    FloatType,
    IntegerType,
    StringAttr,
    SymbolRefAttr,
    VectorType,
    f32,
    i1,
    i32,
)

from .toy import lines, verified

kinds = Dialect("kinds")
BYTES = TypeConstraint("whole bytes", lambda type: type.width % 8 == 0)


class Order(enum.Enum):
    relaxed = 0
    acquire = 1
    in_ = 2


class Access(enum.Flag):
    none = 0
    read = 1
    write = 2


class Hexadecimal(Codec):
    def parse(self, parser):
        return parser.integer()

    def format(self, value):
        return hex(value)


class Box(Type, dialect=kinds, name="box", syntax="<{element}{?, align = {alignment}}>"):
    element: Type
    alignment: int | None = None


class Token(Type, dialect=kinds, name="token"):
    pass


class Rights(Attribute, dialect=kinds, name="rights", syntax="{?<{access}>}"):
    access: Access = Access.none


class Record(Attribute, dialect=kinds, name="record"):
    label: str
    weight: float
    sizes: tuple[int, ...]
    members: tuple[Type, ...]
    order: Order
    packed: bool
    mask: Annotated[int, Hexadecimal()]


class Tree(Attribute, dialect=kinds, name="tree", syntax="<{{{children}}}>"):
    children: "tuple[Tree, ...]"


class Maybe(Attribute, dialect=kinds, name="maybe"):
    first: int | None
    second: str | None


class Load(
    Op,
    dialect=kinds,
    name="load",
    syntax="{?{volatile:volatile} }{order} {box}[{indices}]{? if {mask}} : {box.type}",
):
    order: Order
    box: Operand[Box]
    indices: Operands[Annotated[IntegerType, i32]] = given(default=())
    mask: OptionalOperand[I1] = given(default=None)
    volatile: bool = prop(default=False, kw_only=True)
    result: Result = infer("box", lambda box: box.element)


class Compare(Op, dialect=kinds, name="compare", syntax="{lhs}, {rhs} : {lhs.type}"):
    lhs: Operand[Annotated[IntegerType, BYTES] | FloatType]
    rhs: Operand = same_as("lhs")
    result: Result[I1] = infer()


class Splat(Op, dialect=kinds, name="splat", syntax="{scalar} : {result.type}"):
    scalar: Operand = same_as("result", lambda vector: vector.element_type)
    result: Result[VectorType] = given(alias="type")


class Copy(Op, dialect=kinds, name="copy", syntax="({inputs}) : ({inputs.type})"):
    inputs: Operands
    outputs: Results = infer("inputs")


class Launch(Op, dialect=kinds, name="launch", syntax="-> ({values.type}){? async {token.type}}"):
    values: Results
    token: OptionalResult[Token] = given(default=None)


class Options(
    Op,
    dialect=kinds,
    name="options",
    syntax="{? title {title}}{? may {access}}{? at [{sizes}]{? by {step}}}{attrs:keyword}",
):
    title: str | None = None
    access: Access = Access.none
    sizes: tuple[int, ...] = ()
    step: Annotated[int, i32] = 1
    eager: bool = True
    target: SymbolRefAttr | None = prop(name="name", default=None)
    notes: tuple[StringAttr, ...] = ()


class Done(Terminator, dialect=kinds, name="done", syntax=""):
    pass


class Choose(Op, dialect=kinds, name="choose", syntax="{first}{? else {second}}"):
    first: Region = region(terminator=Done)
    second: Region = region(terminator=Done, optional=True)


class Cases(Op, dialect=kinds, name="cases", syntax="[{cases}]"):
    cases: tuple[Region, ...] = region(needs_terminator=False)


class Keywords(Op, dialect=kinds, name="keywords", syntax="{type} {len} {op} {parser} {tuple}"):
    """Fields with names that generated code might use itself."""

    type: Type
    len: int
    op: str
    parser: int
    tuple: Operands


class Bare(Op, dialect=kinds, name="bare"):
    value: Operand


VALUES = "%box, %i, %p, %x = toy.source : !kinds.box<f32>, i32, i1, f32"

OPS = [
    "%r = kinds.load relaxed %box[] : !kinds.box<f32>",
    "%r = kinds.load volatile in %box[%i, %i] if %p {hot} : !kinds.box<f32>",
    "%r = kinds.load acquire %box[] if %p : !kinds.box<f32>",
    "%r = kinds.compare %x, %x : f32",
    "%r = kinds.splat %x : vector<4xf32>",
    "%r:2 = kinds.copy(%i, %x) : (i32, f32)",
    "kinds.copy() : ()",
    "kinds.launch -> ()",
    "%r:2 = kinds.launch -> (i32) async !kinds.token",
    "kinds.options",
    'kinds.options title "a \\22b\\22\\0A" may read, write',
    "kinds.options at [1, -2] by 3",
    "kinds.options at [] by 3",
    'kinds.options attributes {eager = false, name = @f, notes = ["a"], other = 1 : i8}',
    "kinds.choose {\n}",
    "kinds.choose {\ntoy.sink\n} else {\n}",
    "kinds.cases[]",
    "kinds.cases[{\n^bb0(%a: i32):\n}, {\ntoy.sink\n}]",
    'kinds.keywords i32 1 "a" 2 %i, %x',
    '"kinds.bare"(%i) : (i32) -> ()',
]


@pytest.mark.parametrize("text", OPS)
def test_an_op_prints_as_it_was_written(text):
    assert lines(verified(f"{VALUES}\n{text}"))[1:] == text.splitlines()


def test_the_generic_forms_go_through_mlir(mlir_opt):
    module = verified("".join(f"toy.scope {{ {VALUES}\n{text}\n}}" for text in OPS))
    returned = mlir_opt(module.to_text(generic=True), "--allow-unregistered-dialect")
    assert parse(returned).is_equivalent(module)


@pytest.mark.parametrize(
    "text",
    [
        "!kinds.token",
        "!kinds.box<(i32) -> i1>",
        "!kinds.box<!kinds.box<i8, align = 16>>",
        "#kinds.rights",
        "#kinds.rights<read, write>",
        '#kinds.record<"a>b", -0.000000e+00, [], [i1, !kinds.token], in, true, 0xff>',
        '#kinds.record<"", 0x7FF0000000000000, [1, 2], [], relaxed, false, 0x0>',
        "#kinds.tree<{#kinds.tree<{}>, #kinds.tree<{}>}>",
    ],
)
def test_a_type_or_attribute_prints_as_it_was_written(text):
    assert str(parse_attribute(text)) == text


@pytest.mark.parametrize("parameters", [(None, None), (1, None), (None, "a"), (1, "a")])
def test_absent_parameters_survive_text(parameters):
    assert parse_attribute(str(Maybe(*parameters))) is Maybe(*parameters)


def test_the_constructor_infers_types_and_the_fields_read_back():
    box, index, mask = Block([Box(f32), i32, i1]).arguments
    load = Load(Order.acquire, box, [index], mask, volatile=True)
    assert (load.indices, load.mask, load.result.type) == ((index,), mask, f32)
    assert Compare(load, load).result.type is i1
    assert [value.type for value in Copy([index, load]).outputs] == [i32, f32]
    assert Launch([i32]).token is None


def test_assigning_to_one_variadic_field_leaves_the_others():
    load = verified(f"{VALUES}\n{OPS[1]}").block.last
    mask = load.mask
    load.indices = load.indices[:1]
    assert load.mask is mask
    load.mask = None
    assert str(load.properties["operandSegmentSizes"]) == "array<i32: 1, 1, 0>"
    assert mask.users == []
    load.verify()


def test_a_property_is_checked_when_it_is_assigned():
    options = Options()
    with pytest.raises(IRError, match="does not fit in i32"):
        options.step = 2**31
    with pytest.raises(IRError, match="expected a string"):
        options.title = 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("kinds.load aquire %box[] : !kinds.box<f32>", "did you mean 'acquire'"),
        ("kinds.load in %i[] : i32", "operand 'box' must be of class Box, but is i32"),
        ("kinds.load in %box[%x] : !kinds.box<f32>", "i32"),
        ("kinds.compare %p, %p : i1", "must be whole bytes or of class FloatType, but is i1"),
        ("kinds.splat %x : f32", "result 'result' must be of class VectorType"),
        ('"kinds.compare"(%i, %x) : (i32, f32) -> i1', "'rhs' must be i32 to match 'lhs'"),
        ('"kinds.compare"(%i) : (i32) -> i1', "needs 2 operands, but has 1"),
        ('"kinds.copy"(%i) : (i32) -> ()', r"must be \(i32\) to match 'inputs'"),
        ('"kinds.launch"() : () -> ()', "needs the attribute 'resultSegmentSizes'"),
        ('"kinds.launch"() <{resultSegmentSizes = array<i32: -1, 1>}> : () -> ()', "do not fit"),
        ('"kinds.options"() <{titel = "a"}> : () -> ()', "did you mean 'title'"),
        ('"kinds.options"() <{title = 1}> : () -> ()', "expected a string"),
        ('"kinds.options"() <{access = 8}> : () -> ()', "expected a.* Access"),
        ('"kinds.choose"() ({ kinds.done }) : () -> ()', "needs 2 regions, but has 1"),
        ("kinds.bare %i", "has no custom form"),
    ],
)
def test_the_declaration_is_enforced_at_its_line(text, message):
    with pytest.raises(IRError, match=rf"^<string>:2:\d+: error: .*{message}"):
        verified(f"{VALUES}\n{text}")


def test_a_dialect_can_be_defined_again_as_a_notebook_cell_does():
    for syntax in ("old", "new"):

        class Cell(Op, dialect=Dialect("notebook"), name="cell", syntax=syntax):
            pass

        assert isinstance(verified(f"notebook.cell {syntax}").block.first, Cell)
