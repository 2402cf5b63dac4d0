"""The names that an op's `evaluate` may need: requests, memory, and the running machine."""

from irkit.core.interpret.evaluate import is_poisoned, normalize, poison_of
from irkit.core.interpret.host import HostType, array_pointer, check_array, dtype_names
from irkit.core.interpret.memory import NULL, POINTER_SIZE, Allocation, Pointer, as_pointer
from irkit.core.interpret.parts import SplitType
from irkit.core.interpret.requests import Call, Evaluation, RunRegion
from irkit.core.interpret.state import Machine, arbitrary, external_functions, machine
from irkit.core.interpret.storage import StoredType, from_bits, stored, to_bits
from irkit.core.interpret.values import (
    POISON,
    UNKNOWN,
    Abort,
    CannotEvaluate,
    Poison,
    UndefinedBehavior,
)

__all__ = [
    "NULL",
    "POINTER_SIZE",
    "POISON",
    "UNKNOWN",
    "Abort",
    "Allocation",
    "Call",
    "CannotEvaluate",
    "Evaluation",
    "HostType",
    "Machine",
    "Pointer",
    "Poison",
    "RunRegion",
    "SplitType",
    "StoredType",
    "UndefinedBehavior",
    "arbitrary",
    "array_pointer",
    "as_pointer",
    "check_array",
    "dtype_names",
    "external_functions",
    "from_bits",
    "is_poisoned",
    "machine",
    "normalize",
    "poison_of",
    "stored",
    "to_bits",
]
