"""How control and values flow between an op and its regions."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from irkit.core.interfaces.structure import require_types
from irkit.core.ir.operation import Op, OpInterface
from irkit.core.ir.region import Region
from irkit.core.ir.value import Value


class RegionEdge(NamedTuple):
    """Control may go from `source` to the entry of `target`, or if that is None, past the op.

    The values of the variadic operand `field` of `source` become `inputs`, which are the last
    arguments of the entry block, or the op's results. With no `field`, nothing can be passed.
    """

    source: Op
    field: str | None
    target: Region | None
    inputs: tuple[Value, ...] = ()

    @property
    def operands(self) -> tuple[Value, ...]:
        return getattr(self.source, self.field) if self.field else ()


class RegionBranch(OpInterface):
    """Structured control flow: the op runs its regions, and does nothing else with what it passes.

    Passes may add values at the end of the edges' fields and inputs, and remove any, as long as
    all edges stay consistent.
    """

    @abstractmethod
    def edges_from(self, source: Op) -> Sequence[RegionEdge]:
        """Where control may go from the op itself, or from a terminator that leaves a region."""

    def prepare_to_carry(self) -> None:
        """Called before results are added: fill any empty region that will have to yield them."""

    def check(self) -> None:
        for edge in region_edges(getattr(self, "subject", self)):
            receiver = f"{'a region' if edge.target else 'the results'} of '{self.name}'"
            require_types(edge.source, edge.operands, [v._type for v in edge.inputs], receiver)


def region_exits(region: Region) -> list[Op]:
    """The terminators that leave `region`."""
    return [block._last for block in region.blocks if block._last and not block._last._successors]


def region_edges(op: Op) -> Iterator[RegionEdge]:
    """All edges of an op; none unless it is a `RegionBranch`."""
    branch = RegionBranch.of(op)
    if branch is None:
        return
    yield from branch.edges_from(op)
    for region in op._regions:
        for terminator in region_exits(region):
            yield from branch.edges_from(terminator)
