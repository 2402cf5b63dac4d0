"""Post-dominance and liveness on random graphs of blocks, against networkx."""

import random

import networkx
import pytest

import irkit
from irkit.core import Dominance, analyze
from irkit.core.analysis.liveness import Liveness
from irkit.core.analysis.post_dominance import PostDominatorTree
from irkit.core.builtin import i1
from irkit.dialects import arith, cf, func


def random_function(seed):
    chance = random.Random(seed)
    function = func.Func.build("f", [i1])
    blocks = [function.body.add_block() for _ in range(chance.randint(1, 10))]
    with function.body.entry:
        cf.Br(blocks[0])
    for block in blocks:
        with block:
            match chance.choices(blocks, k=chance.choice([0, 1, 1, 2, 2, 2])):
                case []:
                    func.Return()
                case [target]:
                    cf.Br(target)
                case [first, second]:
                    cf.CondBr(function.arguments[0], first, second)
    return function


def graph_of(region):
    return networkx.DiGraph({block: list(block.successors) for block in region})


@pytest.mark.parametrize("seed", range(100))
def test_post_dominators(seed):
    region = random_function(seed).body
    graph, tree = graph_of(region), analyze(PostDominatorTree, region)
    dead_ends = list(networkx.attracting_components(graph))
    assert [len(component.intersection(tree.exits)) for component in dead_ends] == [1] * len(
        tree.exits
    )
    graph.add_edges_from((block, "end") for block in tree.exits)
    expected = networkx.immediate_dominators(graph.reverse(), "end")
    for block in region:
        assert (tree.parents[block] or "end") == expected[block]


@pytest.mark.parametrize("seed", range(60))
def test_a_value_is_live_where_a_use_can_be_reached_without_its_definition(seed):
    function, chance, dominance = random_function(seed), random.Random(seed), Dominance()
    graph = graph_of(function.body)
    reachable = {function.body.entry, *networkx.descendants(graph, function.body.entry)}
    values = list(function.arguments)
    for block in [block for block in function.body if block in reachable] * 2:
        usable = [value for value in values if dominance.dominates(value, block.terminator)]
        new = arith.AndI(*chance.choices(usable, k=2))
        new.move_before(block.terminator)
        values.append(new.result)
    liveness = Liveness(function)
    for value in values:
        others = graph.subgraph(set(graph) - {value.block})
        using = {user.parent for user in value.users} - {value.block}
        live_in = using.union(*(networkx.ancestors(others, block) for block in using))
        for block in function.body:
            assert (value in liveness.live_in(block)) == (block in live_in)
            assert (value in liveness.live_out(block)) == (not live_in.isdisjoint(block.successors))


def test_liveness_through_regions():
    module = irkit.parse("""
        func.func @f(%n: index, %inside: index, %later: index, %once: index, %c: i1) -> index {
          %sum = scf.for %i = %n to %n step %n iter_args(%total = %n) -> index {
            %more = arith.addi %total, %inside : index
            %next = arith.addi %more, %i : index
            scf.yield %next : index
          }
          %chosen = scf.if %c -> index {
            %doubled = arith.addi %once, %once : index
            scf.yield %doubled : index
          } else {
            scf.yield %sum : index
          }
          %result = arith.addi %chosen, %later : index
          return %result : index
        }""")
    ops = {op.results[0].name: op for op in module.walk() if op.results}
    values = [value for op in module.walk() for value in op.operands]
    liveness = Liveness(module)
    expected = {
        "more": {"more", "i", "inside", "later", "once", "c"},
        "sum": {"sum", "later", "once", "c"},
        "doubled": {"doubled", "later"},
        "result": {"result"},
    }
    for name, live in expected.items():
        assert {value.name for value in liveness.live_after(ops[name])} == live
        assert {v.name for v in values if liveness.is_live_after(v, ops[name])} == live
