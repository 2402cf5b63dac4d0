"""What the compiler recognises by identity."""

from typing import TYPE_CHECKING, Annotated, Any, NoReturn, TypeAlias

__all__ = ["Const"]

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    _Value = TypeVar("_Value", default=Any)
    Const: TypeAlias = Annotated[_Value, "fixed at compile time"]
else:

    class Const:
        """Annotates a parameter that is fixed at compile time: `n: Const` or `n: Const[int]`."""

        def __class_getitem__(cls, item):
            return cls


class Named:
    """An object of the language that is known by its public name."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"ik.{self.name}"


def only_in_kernels(name: str) -> NoReturn:
    raise RuntimeError(f"ik.{name} has a meaning only in a kernel that is launched")
