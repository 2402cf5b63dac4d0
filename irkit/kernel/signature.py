"""What a kernel is specialised on, as hashable values whose `repr` is the same in each run."""

from types import FunctionType
from typing import Any, Literal, NamedTuple

from irkit.kernel.fingerprints import fingerprint
from irkit.kernel.language import Const

Bounds = Literal["raise", "ignore", "unchecked"]
BOUNDS: tuple[Bounds, ...] = ("raise", "ignore", "unchecked")

# The dtype that each kind of Python number is passed in.
WEAK_DTYPES = {"bool": "bool", "int": "int64", "float": "float64"}


class Options(NamedTuple):
    fastmath: bool = False
    bounds: Bounds = "raise"


class ArrayParameter(NamedTuple):
    """`dtype` is NumPy's name for it. `contiguous` says that the innermost stride is 1."""

    dtype: str
    rank: int
    contiguous: bool


class ScalarParameter(NamedTuple):
    """A NumPy scalar, or if `weak`, a Python number passed in one of `WEAK_DTYPES`."""

    dtype: str
    weak: bool = False


class ConstParameter:
    """A value that is fixed at compile time, and is no parameter of the IR's kernel.

    Values that Python calls equal may differ here: 1, 1.0 and True; 0.0 and -0.0.
    """

    __slots__ = ("fingerprint", "value")

    def __init__(self, value: Any) -> None:
        self.value = value
        self.fingerprint = fingerprint(value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ConstParameter) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __repr__(self) -> str:
        return f"ConstParameter({self.fingerprint})"

    def _key(self) -> tuple[str, Any]:
        return self.fingerprint, _identities(self.value)


def _identities(value: Any) -> Any:
    """Tells apart functions and other objects that share a name."""
    if isinstance(value, tuple):
        return tuple(map(_identities, value))
    return id(value) if fingerprint(value).startswith("<") else None


Parameter = ArrayParameter | ScalarParameter | ConstParameter


def parameter_names(function: FunctionType) -> tuple[str, ...]:
    """Positional parameters, then keyword-only ones: the order in which `translate` takes them."""
    code = function.__code__
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]


def const_names(function: FunctionType) -> frozenset[str]:
    """The parameters that are annotated `Const`."""
    annotations = function.__annotations__.items()
    return frozenset(name for name, each in annotations if _is_const(each, function))


def _is_const(annotation: Any, function: FunctionType) -> bool:
    if not isinstance(annotation, str):
        return annotation is Const
    name = annotation.strip("'\"").partition("[")[0].rpartition(".")[2]
    return name == "Const" or function.__globals__.get(name) is Const
