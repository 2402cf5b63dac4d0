"""A mistake raises when the class is made, at its line, and says what to change."""

import pytest

import irkit.core
import irkit.core.builtin
from irkit.core import DeclarationError, Dialect

OP = 'Op, dialect=mistaken, name="bad"'
TYPE = 'Type, dialect=mistaken, name="bad"'


def declare(bases, body):
    scope = {**vars(irkit.core.builtin), **vars(irkit.core), "__name__": __name__}
    scope["mistaken"] = Dialect("mistaken")
    exec(compile(f"\nclass Bad({bases}):\n    {body}", "mine.py", "exec"), scope)
    return scope["Bad"]


@pytest.mark.parametrize(
    ("bases", "body", "advice"),
    [
        ('Op, name="bad"', "pass", "add `dialect="),
        ("Op, dialect=mistaken", "pass", "add `name="),
        ('Op, dialect="mistaken", name="bad"', "pass", "a Dialect object"),
        ('Op, dialect=mistaken, name="mistaken.bad"', "pass", "leave 'mistaken.' out"),
        ('Op, dialect=mistaken, name="two words"', "pass", "letters, digits"),
        ('MemoryEffects, dialect=mistaken, name="bad"', "pass", "the method `effects`"),
        (OP, "x: Value", "`Operand[...]` or `Result[...]`"),
        (OP, "x: Operand[i32]", "Annotated[IntegerType, "),
        (OP, "x: Operand[int]", "a subclass of `Type`"),
        (OP, "x: Operand | None", "OptionalOperand"),
        (OP, "x: list[int]", "tuple[X, ...]"),
        (OP, "x: float", "FloatAttr"),
        (OP, "x: 'Missing'", "define or import it first"),
        (OP, "x = given()", "needs an annotation"),
        (OP, "x = Operand[IntegerType]", "annotation"),
        (OP, "name: str", 'prop(name="name")'),
        (OP, "x: int = 'one'", "expected an integer"),
        (OP, "x: int = 1; y: int", "kw_only=True"),
        (OP, "x: Operand = infer('y'); y: Operand", "is for result fields"),
        (OP, "lhs: Operand; x: Result = infer('lsh')", "not a field"),
        (OP, "x: Result = infer()", "nothing gives the type of 'x'"),
        (OP, "x: Result = infer('y'); y: Result = infer('x')", "nothing gives the type"),
        (OP, "xs: Operands; y: Result = infer('xs')", "may not have exactly one type"),
        (OP, "x: Operand; to: Successor = successor(operands='x')", "as `Operands`"),
        (OP, "x: tuple[Region, ...]; y: tuple[Region, ...]", "only one region field"),
        (OP, "x: int = prop(name='y'); y: int", "'y'"),
        (OP, "def __init__(self): pass", "write a class method"),
        (OP, "def verify(self): pass", "name the method `check`"),
        (OP, "def __len__(self): return 0", "always true"),
        (OP, "def print_syntax(self, printer): pass", "define both"),
        (OP + ", syntax='{valeu}'", "value: Operand", "did you mean 'value'"),
        (OP + ", syntax=''", "x: Operand", "add {x}"),
        (OP + ", syntax='{x} {x}'", "x: Operand", "twice"),
        (OP + ", syntax=''", "x: Result", "add `{x.type}`"),
        (OP + ", syntax='{x}'", "x: Result", "write {x.type}"),
        (OP + ", syntax='{x.kind}'", "x: Operand", "takes `.type`"),
        (OP + ", syntax='{? at {x}}'", "x: Operand", "optional or variadic"),
        (OP + ", syntax='{? at {x}'", "x: Operands", "does not close"),
        (OP + ", syntax='{? at}'", "pass", "needs a field"),
        (OP + ", syntax='{ x'", "pass", "double it"),
        (TYPE + ", syntax='{x}'", "x: int", 'write "<{x}>"'),
        (TYPE + ", syntax='<>'", "x: int", "add {x}"),
        (TYPE, "x: dict", "a field cannot hold"),
        (TYPE, "x: int = 1; y: int", "defaults last"),
        (TYPE, "x: int = 'one'", "expected an integer"),
        (TYPE, "def __eq__(self, other): pass", "compare by identity"),
    ],
)
def test_mistakes(bases, body, advice):
    with pytest.raises(DeclarationError, match=r"^mine.py:2:1: error: in class Bad: ") as caught:
        declare(bases, body)
    assert advice in str(caught.value)


@pytest.mark.parametrize("base", ["Op", "Type"])
def test_a_base_class_has_no_instances(base):
    with pytest.raises(DeclarationError, match="is a base class"):
        declare(base, "pass")()


def test_a_name_has_one_class():
    with pytest.raises(DeclarationError, match="is taken by Bad"):
        declare(OP, f"pass\nclass Worse({OP}): pass")


def test_another_module_cannot_take_a_bundled_name():
    with pytest.raises(DeclarationError, match="defined by both"):
        Dialect("arith")


@pytest.mark.parametrize(
    ("base", "syntax", "body", "advice"),
    [
        (OP, "{xs}, {y}", "xs: Operands; y: Operand", "put the list in brackets"),
        (OP, "{xs}{?, {n}}", "xs: tuple[int, ...]; n: int = 0", "part of the list {xs}"),
        (TYPE, "<{xs}, {y}>", "xs: tuple[Type, ...]; y: Type", "part of the list {xs}"),
        (OP, "{xs.type}, {y.type}", "xs: Results; y: Result", "part of the list {xs.type}"),
        (OP, "{x} {y}", "x: OptionalOperand; y: Operand", "{y} would be read in its place"),
        (TYPE, "<{?{a}}{? {b}}>", "a: int = 0; b: int = 0", "{b} would be read in its place"),
        (OP, "{? {body}}", "body: Region = region(optional=True)", "{attrs:keyword}"),
        (OP, "{attrs} {body}", "body: Region", "{attrs:keyword}"),
    ],
)
def test_a_syntax_that_could_not_be_read_back(base, syntax, body, advice):
    with pytest.raises(DeclarationError) as caught:
        declare(f"{base}, syntax={syntax!r}", body)
    assert advice in str(caught.value)
