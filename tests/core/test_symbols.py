import pytest

from irkit.core import IRError, lookup_symbol, parse_attribute, symbol_references
from irkit.core.builtin import StringAttr, SymbolRefAttr

from .toy import Mention, Routine, verified

LIBRARY = """
toy.routine @f { toy.mention @inner::@"two words" toy.stop }
module @inner {
  toy.routine @"two words" { toy.stop }
}
"""


def test_lookup_goes_down_through_tables_and_never_up():
    module = verified(LIBRARY)
    (mention,) = module.walk(Mention)
    nested = lookup_symbol(mention, mention.target)
    assert nested.sym_name == "two words"
    assert lookup_symbol(nested, "f") is None
    assert module.lookup("two words") is None
    assert module.lookup(SymbolRefAttr("f", ("anything",))) is None


def test_the_table_follows_every_change():
    module = verified(LIBRARY)
    routine, inner = module.lookup("f"), module.lookup("inner")
    routine.sym_name = "g"
    assert (module.lookup("f"), module.lookup("g")) == (None, routine)
    inner.block.insert(routine)
    assert (module.lookup("g"), inner.lookup("g")) == (None, routine)
    routine.erase()
    with inner.block:
        assert inner.lookup("g") is None
        assert Routine("g") is inner.lookup("g")


def test_an_unregistered_op_is_a_symbol_by_its_attribute():
    module = verified('"x.global"() {sym_name = "old"} : () -> ()')
    op = module.lookup("old")
    op.set_attribute("sym_name", StringAttr("new"))
    assert (module.lookup("old"), module.lookup("new")) == (None, op)
    op.erase()
    assert module.lookup("new") is None


def test_unique_names():
    module = verified(LIBRARY)
    with module.block:
        names = {Routine(module.unique_name("f")).sym_name for _ in range(5)}
    assert len(names - {"f"}) == 5
    assert module.unique_name("free") == "free"


def test_references_are_found_inside_attributes():
    module = verified('"x.op"() <{a = [@one]}> {b = {c = @two::@three}} : () -> ()')
    assert set(symbol_references(module.block.first)) == {
        parse_attribute("@one"),
        parse_attribute("@two::@three"),
    }


def test_removing_a_symbol_breaks_its_users():
    module = verified(LIBRARY)
    module.lookup("inner").erase()
    with pytest.raises(IRError, match=r":2:18: error: 'toy.mention' op refers to @inner::"):
        module.verify()
