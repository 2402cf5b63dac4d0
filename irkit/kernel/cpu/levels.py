"""The lesser CPUs whose code can be run on this one."""

from irkit.codegen.native import host_cpu
from irkit.kernel.errors import refusal

_V1 = ("sse2",)
_V2 = (*_V1, "cx16", "popcnt", "sahf", "sse3", "ssse3", "sse4.1", "sse4.2")
_V3 = (*_V2, "avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe")
_V4 = (*_V3, "avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl")
_LEVELS = {"x86-64": _V1, "x86-64-v2": _V2, "x86-64-v3": _V3, "x86-64-v4": _V4}


def runnable_cpu(level: str | None) -> tuple[str, str, str]:
    """The triple, CPU name and features of a level, or without one, of this very CPU."""
    if level is None:
        return host_cpu()
    if level not in _LEVELS:
        raise refusal(f"the level of a CPU is one of {', '.join(_LEVELS)}, not {level!r}")
    triple, _, own_features = host_cpu()
    features = [f"+{name}" for name in _LEVELS[level]]
    if missing := [name[1:] for name in features if name not in own_features.split(",")]:
        raise refusal(f"this CPU cannot run code for {level}: it lacks {', '.join(missing)}")
    return triple, level, ",".join(features)
