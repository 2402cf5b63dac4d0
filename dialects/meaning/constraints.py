"""Type constraints of arithmetic: a scalar, or a vector or tensor of such scalars."""

from typing import Annotated, Any

from irkit.core import Op, Type, TypeConstraint
from irkit.core.builtin import FloatType, IndexType, IntegerType, i1, scalar_type, with_scalar_type


def is_signless(type: Type) -> bool:
    return isinstance(type, IntegerType) and type.is_signless and type.width > 0


def _is_integer_like(type: Type) -> bool:
    return is_signless(scalar_type(type)) or isinstance(scalar_type(type), IndexType)


IntegerLike = Annotated[
    Any, TypeConstraint("a signless integer or index, or a vector of them", _is_integer_like)
]
FixedIntegerLike = Annotated[
    Any,
    TypeConstraint(
        "a signless integer, or a vector of them", lambda type: is_signless(scalar_type(type))
    ),
]
FloatLike = Annotated[
    Any,
    TypeConstraint(
        "a float, or a vector of them", lambda type: isinstance(scalar_type(type), FloatType)
    ),
]
BoolLike = Annotated[
    Any, TypeConstraint("i1, or a vector of them", lambda type: scalar_type(type) is i1)
]


def bool_like(type: Type) -> Any:
    return with_scalar_type(type, i1)


def require_one_shape(op: Op) -> None:
    """For an op that, unlike other elementwise ones, spreads no scalar over the lanes."""
    result = op.results[0].type
    if scalar_type(result) is result:
        return
    if any(scalar_type(operand.type) is operand.type for operand in op.operands):
        raise op.error("needs operands and results of one shape")
