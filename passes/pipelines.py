"""The `optimize` pipeline, which users' passes can join."""

from collections.abc import Callable
from typing import Literal, TypeVar, get_args

from irkit.core import DeclarationError, Op, Pass, define_pass, run_passes

Stage = Literal["before-promotion", "after-promotion", "both"]
P = TypeVar("P", bound=Pass | Callable[..., object])

_BEFORE_PROMOTION = ("inline", "symbol-dce", "canonicalize")
_PROMOTION = ("sroa", "mem2reg")
_AFTER_PROMOTION = (
    "sccp",
    "canonicalize",
    "simplify-cfg",
    "cse",
    "loop-invariant-code-motion",
    "gvn",
    "if-to-select",
    "remove-dead-values",
    "dce",
    "symbol-dce",
)

_joined: dict[str, tuple[Pass, Stage]] = {}


def join_optimize(stage: Stage = "after-promotion") -> Callable[[P], P]:
    """Add a pass, or a function of an op, to `optimize`. Promotion turns memory into values."""
    if stage not in get_args(Stage):
        raise DeclarationError(f"the stage is one of {get_args(Stage)}, not {stage!r}")

    def join(step: P) -> P:
        joining = step if isinstance(step, Pass) else Pass.of(step)
        _joined[f"{joining.function.__module__}.{joining.name}"] = (joining, stage)
        return step

    return join


def _joined_at(stage: Stage) -> list[Pass]:
    return [joined for joined, wanted in _joined.values() if wanted in (stage, "both")]


@define_pass()
def optimize(root: Op, *, max_rounds: int = 8) -> None:
    """Inlines, promotes memory to values, then repeats the other passes until nothing changes."""
    run_passes([*_BEFORE_PROMOTION, *_joined_at("before-promotion")], root)
    for _ in range(max_rounds):
        if not run_passes([*_PROMOTION, *_AFTER_PROMOTION, *_joined_at("after-promotion")], root):
            return
