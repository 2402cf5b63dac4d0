"""The ways to run a case, and the comparison of what they leave in memory."""

import itertools
import math
import re
import traceback
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
from cases import View
from emulation import on_aarch64
from expressions import FLOATS, STORAGE

import irkit
import irkit.kernel as ik


def interpreted(case, kernel, memory):
    kernel.interpret[case.cube_count, case.cube_dim](*case.arguments(memory))


def on_cpu(case, kernel, memory):
    kernel[case.cube_count, case.cube_dim](*case.arguments(memory))


def as_avx2(case, kernel, memory):
    on_cpu(case, kernel.for_cpu("x86-64-v3"), memory)


def places(sizes):
    """Each linear position with its x, y and z."""
    return enumerate(each[::-1] for each in itertools.product(*map(range, sizes[::-1])))


def as_python(case, kernel, memory):
    language = SimpleNamespace(**vars(ik))
    function, names = case.function(language), vars(language)
    units = math.prod(case.cube_dim)
    names.update(CUBE_DIM=units, CUBE_COUNT=math.prod(case.cube_count))
    launch = itertools.product(places(case.cube_count), places(case.cube_dim))
    for (cube, cube_axes), (unit, unit_axes) in launch:
        names.update(CUBE_POS=cube, UNIT_POS=unit, ABSOLUTE_POS=cube * units + unit)
        names.update(PLANE_POS=unit // 32, UNIT_POS_PLANE=unit % 32)
        for axis, letter in enumerate("XYZ"):
            names[f"CUBE_POS_{letter}"] = cube_axes[axis]
            names[f"UNIT_POS_{letter}"] = unit_axes[axis]
            names[f"CUBE_DIM_{letter}"] = case.cube_dim[axis]
            names[f"CUBE_COUNT_{letter}"] = case.cube_count[axis]
            names[f"ABSOLUTE_POS_{letter}"] = (
                cube_axes[axis] * case.cube_dim[axis] + unit_axes[axis]
            )
        with np.errstate(all="ignore"):
            function(*case.arguments(memory))


ENGINES = {"python": as_python, "cpu": on_cpu, "avx2": as_avx2, "aarch64": on_aarch64}
FAULTS = re.compile(
    r"(generated_\d+\.py:\d+):(?:\d+: error:)? "
    r"(?:index|integer|assertion|divergent|only some).*?(?: of ('\w+')|$)",
    re.MULTILINE,
)


class Outcome(NamedTuple):
    """A `fault` is the kernel's own, with its line and array. Anything else is a `crash`."""

    memory: np.ndarray
    fault: str = ""
    crash: str = ""


def outcome(engine, case, kernel):
    memory = np.frombuffer(case.memory, np.uint8).copy()
    try:
        engine(case, kernel, memory)
    except Exception as error:
        found = FAULTS.match(str(error))
        if found is None:
            return Outcome(memory, crash="".join(traceback.format_exception(error, limit=-4)))
        # Units that skip one barrier are missed there, or are found waiting at the next.
        place = "" if isinstance(error, irkit.IRError) else f" at {found[1]} {found[2] or ''}"
        return Outcome(memory, fault=type(error).__name__ + place)
    for view in case.parameters.values():
        if isinstance(view, View) and view.type in (*FLOATS, *STORAGE):
            array = view.of(memory)
            with np.errstate(all="ignore"):
                array[array != array] = np.nan
    return Outcome(memory)


def difference(case, expected, found):
    if found.crash:
        return f"crash: {found.crash}"
    if expected.fault or found.fault:
        is_same = expected.fault == found.fault
        return None if is_same else f"fault: expected {expected.fault!r}, got {found.fault!r}"
    if np.array_equal(expected.memory, found.memory):
        return None
    for name, view in case.parameters.items():
        if not isinstance(view, View):
            continue
        wanted, got = view.of(expected.memory), view.of(found.memory)
        for index in np.ndindex(view.shape):
            if wanted[index].tobytes() != got[index].tobytes():
                return f"value: {name}{list(index)} is {got[index]!r}, not {wanted[index]!r}"
    return "value: a write outside every array"


def compare(case, engines):
    """The interpreter's outcome, and how each engine that can run the case differs from it."""
    kernel = ik.kernel(bounds=case.bounds)(case.function())
    expected = outcome(interpreted, case, kernel)
    if expected.crash:
        return expected, {"interpreter": f"crash: {expected.crash}"}
    usable = [name for name in engines if name != "python" or case.is_plain]
    outcomes = {name: outcome(ENGINES[name], case, kernel) for name in usable}
    return expected, {name: difference(case, expected, each) for name, each in outcomes.items()}
