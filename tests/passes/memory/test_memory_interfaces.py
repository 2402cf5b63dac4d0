"""A dialect with memory ops of its own gets the memory passes by implementing interfaces."""

import pytest

import irkit
from irkit.core import (
    Dialect,
    Effect,
    EffectKind,
    MemoryEffects,
    Operand,
    Pure,
    Result,
    Type,
    given,
    infer,
)
from irkit.core.builtin import i32
from irkit.core.interfaces.memory import Place, PlainLoad, PlainStore, SplittableAllocation

shelves = Dialect("shelves")


class Shelf(Type, dialect=shelves, name="shelf"):
    pass


class Blank(Pure, dialect=shelves, name="blank"):
    result: Result = given(alias="type")


class New(SplittableAllocation, MemoryEffects, dialect=shelves, name="new", syntax="{count}"):
    count: int
    result: Result = infer("count", lambda _: Shelf())

    def effects(self):
        return [Effect(EffectKind.ALLOCATE, self.result)]

    def build_unwritten(self, type):
        return Blank(type).result

    def stored_type(self):
        return i32 if self.count == 1 else None

    def build_slot(self, type):
        return New(1).result

    def build_load(self, slot, type):
        return Get(slot, 0).result

    def build_store(self, slot, value):
        return Put(slot, 0, value)


class Get(PlainLoad, MemoryEffects, dialect=shelves, name="get"):
    shelf: Operand[Shelf]
    position: int
    result: Result = infer("position", lambda _: i32)

    def effects(self):
        return [Effect(EffectKind.READ, self.shelf)]

    def place(self):
        return Place(self.shelf, self.position)


class Put(PlainStore, MemoryEffects, dialect=shelves, name="put"):
    shelf: Operand[Shelf]
    position: int
    value: Operand

    def effects(self):
        return [Effect(EffectKind.WRITE, self.shelf)]

    def place(self):
        return Place(self.shelf, self.position)

    def stored_value(self):
        return self.value


@pytest.fixture
def module():
    return irkit.parse("""
        func.func @f(%c: i1, %x: i32, %y: i32) -> (i32, i32) {
          %s = shelves.new 2
          "shelves.put"(%s, %x) <{position = 0}> : (!shelves.shelf, i32) -> ()
          "shelves.put"(%s, %x) <{position = 1}> : (!shelves.shelf, i32) -> ()
          scf.if %c {
            "shelves.put"(%s, %y) <{position = 1}> : (!shelves.shelf, i32) -> ()
          }
          %0 = "shelves.get"(%s) <{position = 0}> : (!shelves.shelf) -> i32
          %1 = "shelves.get"(%s) <{position = 1}> : (!shelves.shelf) -> i32
          return %0, %1 : i32, i32
        }""")


def test_sroa_and_mem2reg(module):
    irkit.PassManager.parse("sroa,mem2reg").run(module)
    assert "shelves" not in str(module)
    program = irkit.interpret(module)
    assert (program.f(True, 1, 2), program.f(False, 1, 2)) == ((1, 2), (1, 1))


def test_gvn_forwards_the_stores(module):
    irkit.PassManager.parse("gvn").run(module)
    assert not list(module.walk(Get))
