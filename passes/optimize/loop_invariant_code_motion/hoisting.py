"""Each op moves once, straight to before the outermost loop that it can leave."""

import bisect
from operator import attrgetter

from irkit.core import (
    EffectKind,
    Op,
    collector_paused,
    define_pass,
    is_speculatable,
    own_effects,
)
from irkit.core.analysis.aliasing import Aliasing
from irkit.core.interfaces.memory import Place, PlainAccess
from irkit.passes.optimize.control.cfg_loops import ensure_preheader
from irkit.passes.optimize.loop_invariant_code_motion.survey import Candidate, Loop, Survey


@define_pass()
def loop_invariant_code_motion(root: Op) -> None:
    """Moves what is the same in every trip out of loops, where running it early is harmless."""
    with collector_paused:
        survey = Survey(root)
        hoister = _Hoister(survey, Aliasing(root))
        for step in survey.steps:
            if isinstance(step, Candidate):
                hoister.hoist(step)
            elif step is None:
                hoister.loops.pop()
            else:
                hoister.loops.append(step)


class _Hoister:
    def __init__(self, survey: Survey, aliasing: Aliasing) -> None:
        self.times = survey.times
        self.aliasing = aliasing
        self.loops: list[Loop] = []
        self.anchors: dict[Loop, Op | None] = {}

    def hoist(self, candidate: Candidate) -> None:
        op, position = candidate
        loops, times = self.loops, self.times
        latest = max([times.get(operand, 0) for operand in op.operands], default=0)
        if latest > loops[-1].start:
            return
        depth = bisect.bisect_left(loops, latest, position.reachable, key=attrgetter("start"))
        effects = own_effects(op)
        if effects is None:
            return
        if effects:
            if any(effect.kind is not EffectKind.READ for effect in effects):
                return
            depth = self._outermost_without_writes(op, max(depth, position.certain))
        elif not is_speculatable(op):
            return
        anchor = self._anchor(loops[depth]) if depth < len(loops) else None
        if anchor is not None:
            op.move_before(anchor)
            times.update(dict.fromkeys(op.results, loops[depth].start))

    def _outermost_without_writes(self, load: Op, depth: int) -> int:
        places = _places_read(load)

        def is_unwritten(loop: Loop) -> bool:
            if loop.writers is None:
                return False
            if places is None:
                return not loop.writers
            may_write = self.aliasing.may_write
            return not any(may_write(op, place) for op in loop.writers for place in places)

        return bisect.bisect_left(self.loops, True, depth, key=is_unwritten)

    def _anchor(self, loop: Loop) -> Op | None:
        """The op before which hoisted ops go."""
        if isinstance(loop.source, Op):
            return loop.source
        if loop not in self.anchors:
            preheader = ensure_preheader(loop.source)
            self.anchors[loop] = preheader.last if preheader else None
        return self.anchors[loop]


def _places_read(op: Op) -> list[Place] | None:
    """None if it may be any."""
    access = PlainAccess.of(op)
    if access and (place := access.place()):
        return [place]
    pointers = [effect.value for effect in own_effects(op) or ()]
    return None if None in pointers else [Place(each, None, None) for each in pointers if each]
