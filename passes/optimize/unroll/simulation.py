"""Running a natural loop on what is constant, to find out whether it must end soon."""

from typing import NamedTuple

from irkit.core import Block, Branch, Folder
from irkit.core.analysis.loops import NaturalLoop
from irkit.passes.optimize.control.cfg_loops import agreed, initial_arguments
from irkit.passes.optimize.control.known import KnownIntegers

_Arrivals = dict[Block, list[list[int | None]]]


class Trip(NamedTuple):
    """What is known of the header's arguments, and of where each block that may run goes."""

    arguments: list[int | None]
    taken: dict[Block, int | None]


def simulate(loop: NaturalLoop, most_trips: int, folder: Folder) -> list[Trip] | None:
    """Every run of the header, if there can be at most `most_trips`. All branches are `Branch`."""
    blocks = loop.blocks
    inner_headers = _targets_of_backward_edges(blocks) - {loop.header}
    arguments = initial_arguments(loop)
    trips = []
    for _ in range(most_trips):
        arrivals: _Arrivals = {loop.header: [arguments]}
        known = KnownIntegers(folder)
        trip = Trip(arguments, {})
        for block in blocks:
            if block in arrivals:
                passed = agreed(arrivals.pop(block))
                known.run(block, [None] * len(passed) if block in inner_headers else passed)
                trip.taken[block] = _leave(block, known, arrivals)
        # A cycle with several entries may lead back to a block that was passed over.
        if any(block in arrivals and block not in trip.taken for block in inner_headers):
            return None
        trips.append(trip)
        if loop.header not in arrivals:
            return trips
        arguments = agreed(arrivals[loop.header])
    return None


def _targets_of_backward_edges(blocks: list[Block]) -> set[Block]:
    seen: set[Block] = set()
    targets: set[Block] = set()
    for block in blocks:
        seen.add(block)
        targets.update(target for target in block.successors if target in seen)
    return targets


def _leave(block: Block, known: KnownIntegers, arrivals: _Arrivals) -> int | None:
    branch = Branch.of(block.terminator)
    assert branch is not None
    taken = known.taken_successor(block.terminator)
    for number, values in enumerate(branch.successor_operands()):
        if taken is None or taken == number:
            arrivals.setdefault(block.successors[number], []).append(list(map(known.get, values)))
    return taken
