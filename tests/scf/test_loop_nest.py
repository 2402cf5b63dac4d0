"""Natural loops, against their definition in networkx's terms."""

import random

import networkx as nx
import pytest

import irkit
from irkit.core.analysis.loops import LoopNest


def region_with(edges):
    """`edges[n]` has the one or two blocks that block n goes to."""
    blocks = [
        f"^b{number}: cf.cond_br %c, ^b{targets[0]}, ^b{targets[1]}"
        if len(targets) == 2
        else f"^b{number}: cf.br ^b{targets[0]}"
        for number, targets in enumerate(edges)
    ]
    module = irkit.parse(f"func.func @f(%c: i1) {{ cf.br ^b0 {' '.join(blocks)} }}")
    return module.lookup("f").body


def loops_by_definition(region):
    graph = nx.DiGraph([(block, target) for block in region for target in block.successors])
    graph = graph.subgraph({region.entry, *nx.descendants(graph, region.entry)})
    loops, forward = {}, nx.DiGraph(graph)
    for latch, header in graph.edges:
        rest = graph.subgraph(set(graph) - {header})
        if latch is header or not nx.has_path(rest, region.entry, latch):
            body = set() if latch is header else {latch, *nx.ancestors(rest, latch)}
            loops.setdefault(header, {header}).update(body)
            forward.remove_edge(latch, header)
    return loops, nx.is_directed_acyclic_graph(forward)


@pytest.mark.parametrize("seed", range(150))
def test_random_graphs(seed):
    rng = random.Random(seed)
    size = rng.randint(1, 14)
    edges = [
        [min(number + 1, size - 1), rng.randrange(size)][rng.random() < 0.1 :]
        for number in range(size)
    ]
    region = region_with(edges)
    nest = LoopNest(region)
    expected, is_reducible = loops_by_definition(region)
    assert {loop.header: set(loop.blocks) for loop in nest.loops} == expected
    assert nest.is_reducible == is_reducible
    for block in region:
        loop = nest.loop_of(block)
        assert (loop.depth if loop else 0) == sum(block in body for body in expected.values())


def test_parts_of_a_nest():
    region = region_with([[1, 4], [2], [2, 3], [0, 4], [4]])
    entry, *blocks = region.blocks
    outer, inner, last = LoopNest(region).loops
    assert (outer.header, outer.latches, outer.exits) == (blocks[0], [blocks[3]], [blocks[4]])
    assert (outer.preheader, outer.children, outer.parent) == (entry, [inner], None)
    assert (inner.preheader, inner.exits, inner.parent) == (blocks[1], [blocks[3]], outer)
    assert (last.preheader, last.exits) == (None, [])
