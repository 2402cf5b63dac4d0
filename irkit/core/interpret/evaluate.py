"""Applying an op's `evaluate`: across lanes, with poison, and with its results wrapped."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

from irkit.core.builtin.shaped import VectorType
from irkit.core.builtin.types import FloatType
from irkit.core.errors import IRError, plural
from irkit.core.interfaces.effects import NoEffects
from irkit.core.interfaces.evaluation import ConstantLike, Elementwise, Evaluable, HandlesPoison
from irkit.core.interfaces.types import NormalizingType
from irkit.core.interpret.values import POISON, UNKNOWN, CannotEvaluate, UndefinedBehavior
from irkit.core.ir.attribute import Type
from irkit.core.ir.operation import Op
from irkit.core.ir.value import Value


def has_meaning(cls: type[Op]) -> bool:
    return Evaluable in cls.interfaces or hasattr(cls, "evaluate")


def meaning_of(op: Op) -> Callable[..., Any]:
    function: Callable[..., Any] | None = getattr(Evaluable.of(op) or op, "evaluate", None)
    if function is None:
        raise CannotEvaluate(f"'{op.name}' op has no `evaluate` method", op.location)
    return function


def poison_of(type: Type) -> Any:
    return (POISON,) * type.element_count if isinstance(type, VectorType) else POISON


def is_poisoned(value: Any) -> bool:
    """Whether `value`, or any lane of it, is poison."""
    return value is POISON or (type(value) is tuple and POISON in value)


def normalize(value: Any, type: Type) -> Any:
    if value is POISON:
        return poison_of(type)
    normalizing = NormalizingType.of(type)
    return value if normalizing is None else normalizing.normalize(value)


def evaluate_op(op: Op, operands: Sequence[Any]) -> tuple[Any, ...]:
    """The values of the results of an op that has no regions, from those of its operands."""
    return evaluator(op)(operands)


def evaluator(op: Op) -> Callable[[Sequence[Any]], tuple[Any, ...]]:
    """`evaluate_op` for one op, which is worth keeping if the op runs often."""
    function = meaning_of(op)
    types = [result._type for result in op._results]
    _require_computable(types)
    spreads_poison = NoEffects in op.interfaces and HandlesPoison not in op.interfaces
    all_poison = (POISON,) * len(types)

    def apply(arguments: Sequence[Any]) -> Sequence[Any]:
        if spreads_poison:
            for argument in arguments:
                if argument is POISON or (type(argument) is tuple and POISON in argument):
                    return all_poison
        computed = function(*arguments)
        if len(types) == 1:
            return (computed,)
        return all_poison if computed is POISON else computed or ()

    def by_lane(arguments: Sequence[Any]) -> Sequence[Any]:
        spread = [
            value if isinstance(operand._type, VectorType) else itertools.repeat(value, count)
            for operand, value in zip(op._operands, arguments, strict=True)
        ]
        return list(zip(*map(apply, zip(*spread, strict=True)), strict=True))

    compute = apply
    if types and isinstance(types[0], VectorType) and Elementwise in op.interfaces:
        count = types[0].element_count
        compute = by_lane
    elif len(types) == 1 and (normalizing := NormalizingType.of(types[0])):
        # The usual op, for which the type's interface is worth looking up only once.
        wrap = normalizing.normalize

        def one_result(arguments: Sequence[Any]) -> tuple[Any, ...]:
            (value,) = apply(arguments)
            return (poison_of(types[0]) if value is POISON else wrap(value),)

        return one_result
    return lambda operands: normalize_results(compute(operands), types)


def normalize_results(values: Sequence[Any], types: Sequence[Type]) -> tuple[Any, ...]:
    if len(values) != len(types):
        raise IRError(f"`evaluate` gave {plural(len(values), 'value')} for {len(types)} results")
    return tuple(map(normalize, values, types))


def taken_successor(op: Op, operands: Sequence[Any]) -> int | None:
    """Which successor a branch takes, where `operands` are constants or else None."""
    try:
        number: int = meaning_of(op)(*[UNKNOWN if each is None else each for each in operands])
    except (CannotEvaluate, UndefinedBehavior):
        return None
    return number


def _require_computable(types: Sequence[Type]) -> None:
    for each in types:
        scalar = each.element_type if isinstance(each, VectorType) else each
        if isinstance(scalar, FloatType) and not scalar.format.fits_double:
            raise CannotEvaluate(f"{scalar} values are stored, but not computed with")


def constant_value(value: Value) -> Any:
    """The value of a constant, as `evaluate` would get it; None if `value` is no constant."""
    op = value._op
    if op is None or ConstantLike not in (interfaces := op.interfaces):
        return None
    try:
        return meaning_of(op)() if Evaluable in interfaces else op.evaluate()  # type: ignore[attr-defined]
    except CannotEvaluate:
        return None
