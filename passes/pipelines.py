"""The `optimize` pipeline, which users' passes and patterns can join."""

from collections.abc import Callable, Hashable
from typing import Literal, TypeVar, get_args

from irkit.core import (
    DeclarationError,
    Op,
    Pass,
    Replacement,
    apply_patterns,
    define_pass,
    passes,
    run_passes,
)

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
    # Functions have shrunk by now. Growth in proportion to the size would compound over rounds.
    "inline{max-growth=0}",
)

_joined: dict[Hashable, tuple[Pass, Stage]] = {}


def pattern_pass(pattern: Callable[..., Replacement]) -> Pass:
    """A pass, named after `pattern`, that applies it to each op until it applies to none."""

    def apply(root: Op) -> None:
        apply_patterns(root, [pattern], fold=False)

    apply.__module__, apply.__qualname__ = pattern.__module__, pattern.__qualname__
    apply.__doc__ = pattern.__doc__
    defined = Pass.of(apply, pattern.__name__.replace("_", "-"))
    passes.add(defined.name, defined, pattern.__module__)
    return defined


def join_optimize(stage: Stage = "after-promotion") -> Callable[[P], P]:
    """Add a pass, or a function of an op, to `optimize`. Promotion turns memory into values."""
    if callable(stage):
        raise DeclarationError("write `@join_optimize()`, with parentheses")
    if stage not in get_args(Stage):
        raise DeclarationError(f"the stage is one of {get_args(Stage)}, not {stage!r}")

    def join(step: P) -> P:
        joining = step if isinstance(step, Pass) else Pass.of(step)
        key = _identity(joining)
        earlier, earlier_stage = _joined.get(key, (joining, stage))
        is_in_both = earlier.function is joining.function and earlier_stage != stage
        _joined[key] = (joining, "both" if is_in_both else stage)
        return step

    return join


def _identity(joining: Pass) -> Hashable:
    """Defining a function again replaces it, but lambdas and closures only share their name."""
    function = joining.function
    if "<" in function.__qualname__:
        return function, str(joining)
    return function.__module__, str(joining)


def _joined_at(stage: Stage) -> list[Pass]:
    return [joined for joined, wanted in _joined.values() if wanted in (stage, "both")]


@define_pass()
def optimize(root: Op, *, max_rounds: int = 8) -> None:
    """Inlines, promotes memory to values, then repeats the other passes until nothing changes."""
    run_passes([*_BEFORE_PROMOTION, *_joined_at("before-promotion")], root)
    for _ in range(max_rounds):
        if not run_passes([*_PROMOTION, *_AFTER_PROMOTION, *_joined_at("after-promotion")], root):
            return
