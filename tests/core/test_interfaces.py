from abc import abstractmethod

import pytest

from irkit.core import (
    AttributeInterface,
    DeclarationError,
    Dialect,
    IRError,
    Module,
    NoEffects,
    Op,
    Operand,
    OpInterface,
    Pure,
    Speculatable,
    TypeInterface,
    apply_patterns,
    attach,
    implements,
    is_speculatable,
    own_effects,
)
from irkit.core.builtin import IntegerType, StringAttr, f32, i8

from .toy import Add, Binary, Mul, Source, verified


@pytest.fixture
def dialect():
    return Dialect("extended")


@pytest.fixture
def costly():
    class Costly(OpInterface):
        @abstractmethod
        def cost(self): ...

        def is_cheap(self):
            return self.cost() < 2

    return Costly


@pytest.fixture
def add():
    source = Source([i8])
    return Add(source, source)


def test_inheriting(dialect, costly, add):
    class Nop(costly, dialect=dialect, name="nop"):
        def cost(self):
            return 0

    nop = Nop()
    assert costly.of(nop) is nop
    assert costly.of(add) is None


def test_attaching_to_a_base_class_and_overriding_below_it(costly, add):
    attach(costly, Mul, cost=lambda op: 3)
    attach(costly, Binary, cost=lambda op: op.result.type.width // 8)
    assert costly.of(add).is_cheap()
    assert not costly.of(Mul(add, add)).is_cheap()
    assert not hasattr(add, "cost")


def test_an_attachment_reaches_classes_made_later(dialect, costly):
    class Base(Op):
        pass

    attach(costly, Base, cost=lambda op: 5)

    class Later(Base, dialect=dialect, name="later"):
        pass

    assert costly.of(Later()).cost() == 5


def test_implements_takes_a_union(costly, add):
    @implements(costly)
    def cost(op: Add | Source):
        return len(op.operands)

    assert [costly.of(op).cost() for op in (add, add.lhs.op)] == [2, 0]


def test_two_interfaces_may_share_a_method_name():
    class Size(TypeInterface):
        @abstractmethod
        def measure(self): ...

    class Length(AttributeInterface):
        @abstractmethod
        def measure(self): ...

    attach(Size, IntegerType, measure=lambda type: type.width)
    attach(Length, IntegerType, measure=lambda type: len(str(type)))
    attach(Length, StringAttr, measure=lambda string: len(string.value))
    assert (Size.of(i8).measure(), Length.of(i8).measure()) == (8, 2)
    assert Length.of(StringAttr("abc")).measure() == 3
    assert Size.of(f32) is None


def test_an_interface_attached_after_first_use_takes_effect(dialect):
    class Nop(Op, dialect=dialect, name="nop", syntax=""):
        pass

    module = verified("extended.nop")
    assert not apply_patterns(module)
    attach(Pure, Nop)
    assert apply_patterns(module)
    assert module.block.ops == []


def test_an_attached_check_is_verified(dialect):
    class NeverFirst(OpInterface):
        def check(self):
            if self.previous is None:
                raise self.error("comes first")

    class Nop(Op, dialect=dialect, name="nop", syntax=""):
        pass

    module = verified("extended.nop")
    attach(NeverFirst, Nop)
    with pytest.raises(IRError, match="comes first"):
        module.verify()


def test_an_attached_type_interface_satisfies_a_constraint(dialect):
    class Tiny(TypeInterface):
        pass

    class Take(Op, dialect=dialect, name="take"):
        value: Operand[Tiny]

    module = Module.build()
    with module.block:
        Take(Source([i8]))
    with pytest.raises(IRError, match="Tiny"):
        module.verify()
    attach(Tiny, IntegerType)
    module.verify()


def test_walking_by_an_attached_interface(costly):
    attach(costly, Source, cost=lambda op: 1)
    module = verified("%a = toy.source : i8")
    assert [op.cost() for op in module.walk(costly)] == [1]


def test_no_effects_and_speculation_are_apart(dialect, add):
    class Divide(NoEffects, dialect=dialect, name="divide"):
        pass

    class Prefetch(Speculatable, dialect=dialect, name="prefetch"):
        pass

    answers = [(own_effects(op), is_speculatable(op)) for op in (add, Divide(), Prefetch())]
    assert answers == [((), True), ((), False), (None, True)]
    assert own_effects(add.lhs.op) is None


def test_mistakes(costly):
    with pytest.raises(DeclarationError, match="needs `cost=<function>`"):
        attach(costly, Add)
    with pytest.raises(DeclarationError, match="did you mean 'cost'"):
        attach(costly, Add, costs=len)
    with pytest.raises(DeclarationError, match="annotate the first parameter"):
        implements(costly)(lambda op: 1)
    with pytest.raises(DeclarationError, match="IntegerType"):
        attach(costly, IntegerType, cost=len)
