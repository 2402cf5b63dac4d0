"""Inputs to run functions on: edge values, the program's own constants, and random ones."""

from __future__ import annotations

import contextlib
import math
from abc import abstractmethod
from collections.abc import Sequence
from random import Random
from typing import Any

from irkit.core.builtin import FloatType, IntegralType, VectorType
from irkit.core.define.dialect import dialects
from irkit.core.errors import IRError
from irkit.core.interfaces.evaluation import ConstantLike
from irkit.core.interfaces.types import NormalizingType
from irkit.core.interpret.evaluate import constant_value, evaluate_op, is_poisoned
from irkit.core.interpret.values import CannotEvaluate
from irkit.core.ir.attribute import Type, TypeInterface
from irkit.core.ir.builder import detached
from irkit.core.ir.operation import Op
from irkit.core.rewrite.folding import is_foldable

_SPECIAL_FLOATS = (0.0, -0.0, 1.0, -1.0, 2.0, 0.5, math.inf, -math.inf, math.nan)
_DERIVED_VALUES = 200


class SampledType(TypeInterface):
    """A type that says which values to try. Many need not: see `Sampler.sample`."""

    @abstractmethod
    def sample(self, sampler: Sampler) -> Any:
        """A new value, as `evaluate` takes it, chosen with `sampler.random` alone."""

    def observe(self, value: Any) -> Any:
        """What a caller can see through the value: numbers, in tuples to any depth."""
        return value


class Sampler:
    """Makes values for the parameters of functions like those in `program`."""

    def __init__(self, program: Op) -> None:
        self.random = Random(0)
        self._constants: dict[Type, list[Any]] = {}
        self._computing: list[Op] = []
        self._derived: dict[Type, list[Any]] = {}
        for op in program.walk():
            if ConstantLike in op.interfaces:
                value = constant_value(op._results[0])
                if value is not None and not is_poisoned(value):
                    self._constants.setdefault(op._results[0]._type, []).append(value)
            elif is_foldable(type(op)):
                self._computing.append(op)

    def arguments(self, types: Sequence[Type], seed: int) -> list[Any]:
        """Equal for equal seeds. Now and then two are the same, so that arrays overlap."""
        self.random = Random(seed)
        values: list[Any] = []
        for type in types:
            twins = [value for value, other in zip(values, types, strict=False) if other is type]
            is_twin = twins and self.random.random() < 0.15
            values.append(self.random.choice(twins) if is_twin else self.sample(type))
        return values

    def sample(self, type: Type) -> Any:
        """For a type that does not say, a value that the program's own ops can make."""
        if sampled := SampledType.of(type):
            return sampled.sample(self)
        if isinstance(type, IntegralType):
            return type.normalize(self._integer(type))
        if isinstance(type, FloatType) and type.format.fits_double:
            return type.normalize(self._float(type))
        if isinstance(type, VectorType):
            return tuple([self.sample(type.element_type) for _ in range(type.element_count)])
        if type not in self._derived:
            self._derive(type)
        if not self._derived[type]:
            raise CannotEvaluate(f"no value of {type} is known; make it implement `SampledType`")
        return self.random.choice(self._derived[type])

    def _integer(self, type: IntegralType) -> int:
        random, kind = self.random, self.random.random()
        if kind < 0.25:
            return random.choice([0, 1, -1, 2, type.minimum, type.maximum, type.minimum + 1])
        if kind < 0.4 and type in self._constants:
            return int(random.choice(self._constants[type]) + random.randint(-1, 1))
        if kind < 0.65:
            return random.randint(0, 8)
        return random.randint(-40, 40) if kind < 0.8 else random.getrandbits(type.bit_width)

    def _float(self, type: FloatType) -> float:
        random, kind = self.random, self.random.random()
        if kind < 0.3:
            return random.choice(_SPECIAL_FLOATS)
        if kind < 0.4 and type in self._constants:
            return float(random.choice(self._constants[type]))
        if kind < 0.85:
            return random.uniform(-10, 10)
        return type.format.decode(random.getrandbits(type.bit_width))

    def _derive(self, type: Type) -> None:
        found = self._derived[type] = self._constants.get(type, []) + _small_constants(type)
        makers = [op for op in self._computing if any(r._type is type for r in op._results)]
        outer, self.random = self.random, Random(0)
        for _ in range(_DERIVED_VALUES if makers else 0):
            op = self.random.choice(makers)
            with contextlib.suppress(IRError):
                results = evaluate_op(op, [self.sample(value._type) for value in op._operands])
                found += [
                    value
                    for result, value in zip(op._results, results, strict=True)
                    if result._type is type and not is_poisoned(value) and value not in found
                ]
        self.random = outer


def _small_constants(type: Type) -> list[Any]:
    """What the type's own dialect makes of a few integers."""
    dialect = dialects.get((type.declaration.name or "").partition(".")[0])
    normalizing = NormalizingType.of(type)
    values = []
    for cls in dialect.constant_ops.values() if dialect else ():
        for number in range(-8, 40) if normalizing else (0, 1):
            # The type's values need not be integers at all.
            with contextlib.suppress(IRError, TypeError, ValueError, AttributeError), detached():
                value = normalizing.normalize(number) if normalizing else number
                if constant := cls.materialize(value, type):
                    constant.verify()
                    values.append(constant_value(constant._results[0]))
    return [value for value in values if value is not None]
