"""All that a kernel's code depends on, found without compiling it.

The search errs on the side of too much: of every module or object that it reaches, it follows each
attribute that any function it reaches has a name for. The front end reads nothing else.
"""

import dis
import enum
import hashlib
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any, Literal, NamedTuple

from irkit.kernel.fingerprints import fingerprint

# The compiler knows these by name, and does not look inside them.
_LIBRARIES = ("builtins.", "math.", "operator.", "numpy.", "ml_dtypes.", "irkit.kernel.")


class _Missing:
    """The value of a name that has none."""


MISSING: Any = _Missing()


class Binding(NamedTuple):
    """A place that held `value`: a dict's `key`, a closure's cell, or an object's attribute.

    `value` is MISSING for an empty place, such as a global that would hide a builtin.
    """

    kind: Literal["item", "cell", "attribute"]
    holder: Any
    key: str
    value: Any

    def is_current(self) -> bool:
        if self.kind == "item":
            return self.holder.get(self.key, MISSING) is self.value
        if self.kind == "cell":
            return cell_value(self.holder) is self.value
        return getattr(self.holder, self.key, MISSING) is self.value


class Dependencies(NamedTuple):
    digest: str
    bindings: tuple[Binding, ...]

    def are_current(self) -> bool:
        """If not, the digest may have changed."""
        return all(binding.is_current() for binding in self.bindings)


def dependencies_of(function: FunctionType, constants: Iterable[Any] = ()) -> Dependencies:
    """`constants` are the values of the `Const` parameters, which may be helpers themselves."""
    search = _Search()
    search.run((function, *constants))
    digest = hashlib.sha256(ascii(search.facts).encode()).hexdigest()
    return Dependencies(digest, tuple(search.bindings.values()))


def is_library(value: Any) -> bool:
    """Whether a module, class or function belongs to Python's builtins, math, NumPy or irkit."""
    if isinstance(value, FunctionType):
        # A wrapper has the `__module__` of what it wraps.
        name = value.__globals__.get("__name__")
    else:
        name = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return f"{name}.".startswith(_LIBRARIES) or name == "irkit"


def cell_value(cell: Any) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return MISSING


def stored_attribute(owner: Any, name: str) -> Any:
    """An attribute that is stored, not computed as a property or method is; else MISSING."""
    if isinstance(owner, ModuleType):
        return vars(owner).get(name, MISSING)
    is_class = isinstance(owner, type)
    classes = owner.__mro__ if is_class else type(owner).__mro__
    declared = next((vars(each)[name] for each in classes if name in vars(each)), MISSING)
    if declared is MISSING:
        return getattr(owner, "__dict__", {}).get(name, MISSING)
    is_plain = isinstance(declared, staticmethod | MemberDescriptorType)
    is_member = is_class and name in getattr(owner, "__members__", ())
    if is_plain or is_member or not hasattr(type(declared), "__get__"):
        return getattr(owner, name, MISSING)
    return declared if is_class and isinstance(declared, FunctionType) else MISSING


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def _global_names(code: CodeType) -> Iterable[str]:
    loads = (each for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL")
    # pytest adds names that are no identifiers to the asserts in a test file.
    return dict.fromkeys(each.argval for each in loads if each.argval.isidentifier())


class _Search:
    def __init__(self) -> None:
        self.facts: list[Any] = []
        self.bindings: dict[tuple[int, str], Binding] = {}
        self.numbers: dict[int, int] = {}
        self.pending: list[Any] = []
        self.names: dict[str, None] = {}
        self.owners: list[Any] = []

    def run(self, roots: Iterable[Any]) -> None:
        for root in roots:
            self.note(root)
        while self.pending:
            while self.pending:
                self.enter(self.pending.pop())
            for owner in self.owners:
                self.read_attributes(owner)

    def note(self, value: Any) -> None:
        text = fingerprint(value)
        self.facts.append(text)
        if isinstance(value, tuple):
            for item in value:
                self.note(item)
        elif isinstance(value, enum.Enum):
            self.note(value.value)
        elif text.startswith("<") and value is not MISSING:
            if id(value) not in self.numbers:
                self.numbers[id(value)] = len(self.numbers)
                self.pending.append(value)
            self.facts.append(self.numbers[id(value)])

    def bind(self, binding: Binding) -> None:
        self.bindings[id(binding.holder), binding.key] = binding
        self.facts.append(binding.key)
        self.note(binding.value)

    def enter(self, value: Any) -> None:
        self.facts.append(self.numbers[id(value)])
        if isinstance(value, FunctionType | ModuleType | type) and is_library(value):
            return
        if isinstance(value, FunctionType):
            self.enter_function(value)
        elif isinstance(value, ModuleType | type) or not is_library(type(value)):
            self.owners.append(value)

    def enter_function(self, function: FunctionType) -> None:
        code = function.__code__
        self.bind(Binding("attribute", function, "__code__", code))
        if function.__defaults__:
            self.bind(Binding("attribute", function, "__defaults__", function.__defaults__))
        if function.__kwdefaults__:
            self.bind(Binding("attribute", function, "__kwdefaults__", function.__kwdefaults__))
        for name, value in (function.__kwdefaults__ or {}).items():
            self.bind(Binding("item", function.__kwdefaults__, name, value))
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            self.bind(Binding("cell", cell, name, cell_value(cell)))
        for each in nested_code(code):
            self.names.update(dict.fromkeys(each.co_names))
            for name in _global_names(each):
                value = function.__globals__.get(name, MISSING)
                self.bind(Binding("item", function.__globals__, name, value))

    def read_attributes(self, owner: Any) -> None:
        self.facts.append(self.numbers[id(owner)])
        for name in self.names:
            value = stored_attribute(owner, name)
            if value is MISSING:
                continue
            if isinstance(owner, ModuleType):
                self.bind(Binding("item", vars(owner), name, value))
            else:
                self.bind(Binding("attribute", owner, name, value))
