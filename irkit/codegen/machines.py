"""The architectures that code can be made for, and what LLVM is told about each."""

import re

import attrs

from irkit.core import IRError, Op, Target
from irkit.core.errors import suggestion


@attrs.frozen
class Architecture:
    """The defaults are those of the platform's C compiler, so that objects link with its code."""

    cpu: str
    features: str = ""
    abi: str = ""
    # Intrinsics of the target that every one of its CPUs has.
    safe_intrinsics: tuple[str, ...] = ()


ARCHITECTURES = {
    "x86_64": Architecture("x86-64", safe_intrinsics=("llvm.x86.sse2.pause",)),
    "aarch64": Architecture("generic"),
    "riscv64": Architecture("generic-rv64", "+m,+a,+f,+d,+c,+zicsr,+zifencei", abi="lp64d"),
    "nvptx64": Architecture("sm_75"),
}

# The compute capabilities that both LLVM and NVIDIA's assembler know.
GPU_CAPABILITIES = (75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121)

# The instructions that these bring take subnormal bf16 results for zero.
_INEXACT_FEATURES = "-avx512bf16,-avxneconvert"


@attrs.frozen
class Machine:
    """What LLVM's target machine is made from."""

    triple: str
    cpu: str
    features: str
    abi: str

    @classmethod
    def of(cls, target: Target, exact_bfloat: bool = False) -> "Machine":
        architecture = architecture_of(target)
        features = [architecture.features, target.features]
        if exact_bfloat and target.architecture == "x86_64":
            features.append(_INEXACT_FEATURES)
        cpu = target.cpu or architecture.cpu
        return cls(_full_triple(target), cpu, ",".join(filter(None, features)), architecture.abi)


def architecture_of(target: Target) -> Architecture:
    name = target.architecture
    if name not in ARCHITECTURES or not re.fullmatch(r"[\w.]+(-[\w.]+){0,3}", target.triple, re.A):
        hint = "" if name in ARCHITECTURES else suggestion(target.triple, ARCHITECTURES)
        raise IRError(
            f"cannot compile for the target {target.triple!r}: a target is a triple such as "
            f"'aarch64-linux-gnu' that starts with one of {', '.join(ARCHITECTURES)}{hint}"
        )
    if not re.fullmatch(r"[\w.+-]*", target.cpu, re.A):
        raise IRError(f"{target.cpu!r} is not the name of a CPU")
    if not re.fullmatch(r"([+-][\w.-]+(,[+-][\w.-]+)*)?", target.features, re.A):
        raise IRError(f"features are listed as in '+avx2,-fma', unlike {target.features!r}")
    return ARCHITECTURES[name]


def _full_triple(target: Target) -> str:
    """LLVM reads a triple by position, so the vendor that people leave out is put in."""
    rest = target.triple.split("-")[1:] or ["linux", "gnu"]
    vendor = ["unknown"] if rest[0] in ("linux", "freebsd", "windows", "none") else []
    return "-".join([target.architecture, *vendor, *rest])


def is_host(target: Target) -> bool:
    """Whether the target is this machine, with its own CPU or the baseline one."""
    host = Target.host()
    has_known_cpu = (target.cpu, target.features) in (("", ""), (host.cpu, host.features))
    return has_known_cpu and _full_triple(target) == _full_triple(host)


def _gpu_target(name: str) -> Target:
    names = [f"sm_{capability}" for capability in GPU_CAPABILITIES]
    if name not in names:
        raise IRError(f"cannot compile for {name!r}: a GPU is one of {', '.join(names)}")
    return Target("nvptx64-nvidia-cuda", name)


def choose_target(
    module: Op,
    target: Target | str | None,
    cpu: str | None,
    features: str | None,
    index_width: int | None,
) -> Target:
    """The module's own target, with what is given in place of its parts."""
    chosen = target if isinstance(target, Target) else Target.of(module)
    if isinstance(target, str) and target.startswith("sm_"):
        chosen = _gpu_target(target)
    elif isinstance(target, str):
        chosen = Target(target, index_width=chosen.index_width)
    elif not isinstance(target, Target | None):
        raise IRError(f"a target is a triple or a Target, not {target!r}")
    if cpu is not None:
        chosen = attrs.evolve(chosen, cpu=cpu, features="")
    if features is not None:
        chosen = attrs.evolve(chosen, features=features)
    if index_width is not None:
        chosen = attrs.evolve(chosen, index_width=index_width)
    architecture_of(chosen)
    return chosen
