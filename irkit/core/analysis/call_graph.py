"""The call graph."""

from __future__ import annotations

import functools
from collections import Counter
from typing import TYPE_CHECKING

from irkit.core.analysis.symbol_uses import is_internal, referenced_symbols, scopes
from irkit.core.builtin.attributes import SymbolRefAttr
from irkit.core.interfaces.calls import CallLike, FunctionLike
from irkit.core.interfaces.symbols import SymbolTable
from irkit.core.ir.operation import Op

if TYPE_CHECKING:
    import networkx


class CallGraph:
    """The functions and calls inside `root`.

    `calls_in` and `calls_to` list the calls by function. `callees` has the function that each call
    names, and `indirect_calls` the others. `escaping` are the functions that are named in any
    other way, as when their address is taken.
    """

    def __init__(self, root: Op) -> None:
        self.root = root
        self.calls_in: dict[Op, list[Op]] = {}
        self.callees: dict[Op, Op] = {}
        self.indirect_calls: list[Op] = []
        references: Counter[Op] = Counter()
        for ops, table, owner in scopes(root):
            calls = [op for op in ops if CallLike in op.interfaces]
            if FunctionLike in owner.interfaces:
                self.calls_in[owner] = calls
            for call in calls:
                self._resolve(call, table)
            references.update([symbol for op in ops for symbol in referenced_symbols(op, table)])
        self.calls_to: dict[Op, list[Op]] = {function: [] for function in self.calls_in}
        for call, callee in self.callees.items():
            if callee in self.calls_to:
                self.calls_to[callee].append(call)
        self.escaping = {
            function
            for function, calls in self.calls_to.items()
            if references[function] > len(calls)
        }

    def _resolve(self, op: Op, table: SymbolTable | None) -> None:
        call = CallLike.of(op)
        assert call is not None
        target = call.call_target()
        if not isinstance(target, SymbolRefAttr):
            self.indirect_calls.append(op)
        elif table and (callee := table.lookup(target)) and FunctionLike in callee.interfaces:
            self.callees[op] = callee

    @property
    def functions(self) -> list[Op]:
        return list(self.calls_in)

    def has_only_known_calls(self, function: Op) -> bool:
        """Whether `calls_to` has every way into a function that has a body, each of its type."""
        return (
            is_internal(function, self.root)
            and function not in self.escaping
            and not function.regions[0].is_empty
            and all(has_type_of(call, function) for call in self.calls_to[function])
        )

    def graph(self, *, indirect: bool = False) -> networkx.DiGraph[Op]:
        """An edge from each function to those that it names in a call.

        With `indirect`, also from each that has an indirect call to each that escapes.
        """
        import networkx

        graph: networkx.DiGraph[Op] = networkx.DiGraph()
        graph.add_nodes_from(self.calls_in)
        indirect_calls = set(self.indirect_calls if indirect else ())
        escaping = [function for function in self.calls_in if function in self.escaping]
        for caller, calls in self.calls_in.items():
            callees = [self.callees[call] for call in calls if call in self.callees]
            if not indirect_calls.isdisjoint(calls):
                callees += escaping
            graph.add_edges_from((caller, callee) for callee in callees if callee in self.calls_in)
        return graph

    @functools.cached_property
    def components(self) -> list[list[Op]]:
        """The groups of functions that call each other by name, callees before their callers."""
        import networkx

        places = {function: place for place, function in enumerate(self.calls_in)}
        condensed = networkx.condensation(self.graph())
        order = networkx.dfs_postorder_nodes(condensed)
        return [sorted(condensed.nodes[node]["members"], key=places.__getitem__) for node in order]

    @functools.cached_property
    def recursive(self) -> set[Op]:
        """The functions that can reach themselves through calls by name."""
        mutual = {function for group in self.components if len(group) > 1 for function in group}
        return mutual | {
            function
            for function, calls in self.calls_in.items()
            if function in map(self.callees.get, calls)
        }


def has_type_of(op: Op, callee: Op) -> bool:
    """Whether a call passes and gets just what `callee` declares, unlike a variadic one."""
    call, function = CallLike.of(op), FunctionLike.of(callee)
    assert call is not None and function is not None
    declared = function.call_type()
    inputs = tuple([argument.type for argument in call.call_arguments()])
    outputs = tuple([result.type for result in op.results])
    return (inputs, outputs) == (declared.inputs, declared.outputs)
