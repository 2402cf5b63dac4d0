import random

import networkx
import pytest

from irkit.core import Dominance, Dominators, reverse_post_order

from .toy import Sink, Source, verified


@pytest.mark.parametrize("size", [1, 2, 5, 12, 40])
def test_random_graphs_against_networkx(size):
    chance = random.Random(size)
    for _ in range(40):
        graph = networkx.gnm_random_graph(size, chance.randint(size, 3 * size), chance, True)
        tree = Dominators(0, graph.successors)
        expected = networkx.immediate_dominators(graph, 0)
        expected.pop(0, None)
        assert tree.parents == expected
        for node in expected:
            above = [node]
            while above[-1] != 0:
                above.append(expected[above[-1]])
            assert {other for other in graph if tree.dominates(other, node)} == set(above)


DIAMOND = """
toy.routine @f {
  %entry = toy.source : i32
  toy.fork ^left, ^right
^join:
  toy.scope {
    %inner = toy.source : i32
    toy.sink
  }
  %after = toy.source : i32
  toy.stop
^left:
  %left = toy.source : i32
  toy.jump ^join
^right:
  toy.jump ^join
^dead:
  toy.jump ^join
}
"""


def test_values_across_blocks_and_regions():
    module = verified(DIAMOND)
    (user,) = module.walk(Sink)
    values = [source.outputs[0] for source in module.walk(Source)]
    dominance = Dominance()
    assert [value.name for value in values if dominance.dominates(value, user)] == [
        "entry",
        "inner",
    ]
    assert not dominance.dominates(user.parent_op, user)


def test_reverse_post_order():
    blocks = reverse_post_order(verified(DIAMOND).block.first.body)
    assert [block.name for block in blocks] == [None, "left", "right", "join"]
