"""Iterated dominance frontiers, against those that networkx lists in full."""

import random

import networkx
import pytest

from irkit.core import Dominators
from irkit.core.analysis.frontiers import Frontiers


@pytest.mark.parametrize("seed", range(60))
def test_random_graphs(seed):
    chance = random.Random(seed)
    count = chance.randint(2, 40)
    graph = networkx.DiGraph()
    for node in range(1, count):
        graph.add_edge(chance.randrange(max(node - 3, 0), node), node)
    for _ in range(chance.randrange(count)):
        graph.add_edge(chance.randrange(count), chance.randrange(1, count))
    listed = networkx.dominance_frontiers(graph, 0)
    frontiers = Frontiers(Dominators(0, graph.successors), graph.successors)
    for _ in range(10):
        nodes = chance.sample(range(count), chance.randint(1, 2))
        expected = set()
        while more := set().union(*[listed[node] for node in {*nodes, *expected}]) - expected:
            expected |= more
        assert sorted(frontiers.iterated(nodes)) == sorted(expected)
