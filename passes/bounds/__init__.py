"""`remove-bounds-checks`.

Integers are read as polynomials in sizes, scalars, positions and loop counters. A check that the
conditions, loops and checks around it prove is removed. For the others, a guard that is the same
in all units of a cube picks a copy of the code without them.
"""

from irkit.core import define_pass, revision, run_passes
from irkit.dialects import cube
from irkit.passes.bounds.copies import Copier
from irkit.passes.bounds.prover import Prover
from irkit.passes.bounds.site import Inputs
from irkit.passes.bounds.survey import Survey
from irkit.passes.bounds.unguarded import remove_unguarded


@define_pass()
def remove_bounds_checks(kernel: cube.Kernel, *, budget: int = 1500) -> None:
    """Removes checks that cannot fail, and guards copies, of `budget` ops in all, without more."""
    before = revision()
    survey = Survey(kernel)
    prover = Prover(survey.numbers.atoms)
    inputs = Inputs(kernel, survey.numbers)
    remove_unguarded(survey, prover)
    if survey.contexts and budget > 0:
        Copier(inputs, survey, prover, budget).run()
    if revision() != before:
        run_passes(["canonicalize"], kernel)
