"""Which ops refer to which symbols."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from irkit.core.analysis.order import post_order
from irkit.core.builtin.attributes import SymbolRefAttr
from irkit.core.interfaces.symbols import (
    Symbol,
    SymbolTable,
    nearest_symbol_table,
    symbol_references,
)
from irkit.core.ir.operation import Op
from irkit.core.ir.symbol_index import symbol_name
from irkit.core.ir.walk import ops_in


class Scope(NamedTuple):
    """Ops whose references are looked up in one table, and that are in one symbol or in none."""

    ops: list[Op]
    table: SymbolTable | None
    # The op directly inside a table that they are, or are in; else the root.
    owner: Op


def scopes(root: Op) -> Iterator[Scope]:
    """`root` and every op inside it, each once."""
    pending = [(root, nearest_symbol_table(root))]
    while pending:
        owner, table = pending.pop()
        ops = [owner]
        for op in ops:
            if not op.regions:
                continue
            inner_table = SymbolTable.of(op)
            if inner_table is None:
                ops += ops_in(op.regions)
            else:
                pending += [(member, inner_table) for member in reversed(ops_in(op.regions))]
        yield Scope(ops, table, owner)


def referenced_symbols(op: Op, table: SymbolTable | None) -> Iterator[Op]:
    """What the attributes of `op` name. `@a::@b` names both."""
    for reference in symbol_references(op):
        # What a table's own attributes name may be beside it or inside it.
        for scope in filter(None, (table, SymbolTable.of(op))):
            for length in range(len(reference.nested) + 1):
                found = scope.lookup(SymbolRefAttr(reference.root, reference.nested[:length]))
                if found is not None:
                    yield found


def is_internal(op: Op, root: Op) -> bool:
    """Whether `op`, which is inside `root`, is a symbol that nothing outside `root` can use."""
    holder = op.parent_op
    if op is root or holder is None or SymbolTable not in holder.interfaces:
        return False
    symbol = Symbol.of(op)
    # A module is a symbol only if it has a name, so it lacks the interface.
    visibility = symbol.visibility() if symbol else getattr(op, "sym_visibility", None)
    is_hidden = visibility == "private" or (visibility == "nested" and root.parent is None)
    return is_hidden and symbol_name(op) is not None


def unused_symbols(root: Op, may_go: Callable[[Op], bool] = lambda op: True) -> list[Op]:
    """The internal symbols, among those that `may_go`, that only each other refer to."""
    needs: defaultdict[Op, list[Op]] = defaultdict(list)
    owners: dict[Op, Op] = {}
    candidates = []
    for ops, table, owner in scopes(root):
        needs[owner] += [symbol for op in ops for symbol in referenced_symbols(op, table)]
        owners.update((op, owner) for op in ops if op.regions)
        if owner is root:
            continue
        assert owner.parent_op is not None
        outer = owners[owner.parent_op]
        if is_internal(owner, root) and may_go(owner):
            candidates.append((owner, outer))
        else:
            needs[outer].append(owner)
    used = set(post_order(root, needs.__getitem__))
    return [symbol for symbol, outer in candidates if symbol not in used and outer in used]
