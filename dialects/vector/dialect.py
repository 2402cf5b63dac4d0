"""The dialect, and the constraints that keep its ops to one dimension."""

from collections.abc import Callable
from typing import Annotated, Any

from irkit.core import Dialect, Type, TypeConstraint
from irkit.core.builtin import FloatType, IntegralType, VectorType, i1, index, is_number_type

vector = Dialect("vector", constants=["arith", "ub"])


def is_flat_vector(type: Type) -> bool:
    return isinstance(type, VectorType) and type.rank == 1 and not type.scalable


def _vector_of(elements: str, accepts: Callable[[Any], bool]) -> TypeConstraint:
    return TypeConstraint(
        f"a one-dimensional vector of fixed size{elements}",
        lambda type: is_flat_vector(type) and accepts(type.element_type),
    )


FlatVector = Annotated[VectorType, _vector_of("", lambda element: True)]
MaskVector = Annotated[VectorType, _vector_of(" and i1 lanes", lambda element: element is i1)]
IndexVector = Annotated[
    VectorType, _vector_of(" and index lanes", lambda element: element is index)
]
NumberVector = Annotated[VectorType, _vector_of(" and integer or float lanes", is_number_type)]
IntegerVector = Annotated[
    VectorType, _vector_of(" and integer lanes", lambda element: isinstance(element, IntegralType))
]
FloatVector = Annotated[
    VectorType, _vector_of(" and float lanes", lambda element: isinstance(element, FloatType))
]


def element_of(type: VectorType) -> Type:
    return type.element_type


def mask_for(type: VectorType) -> VectorType:
    return type.with_element(i1)
