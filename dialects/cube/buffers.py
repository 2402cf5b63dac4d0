"""Arrays with shapes and strides, and their declarations."""

import enum
import functools
import math
from typing import Annotated, NamedTuple, Self

from irkit.core import (
    AttributeParser,
    Effect,
    EffectKind,
    IRError,
    MemoryEffects,
    Result,
    Type,
    TypeConstraint,
    given,
)
from irkit.core.builtin import ShapedType
from irkit.core.evaluation import Pointer, stored
from irkit.core.text.scanner import token
from irkit.dialects.cube.dialect import cube, is_scalar
from irkit.dialects.cube.running import running_unit

_extent = token(r"([0-9]{1,19}|\?)[ \t]*x")


@functools.cache
def _byte_size(scalar: Type) -> int:
    return stored(scalar).byte_size()


class Space(enum.Enum):
    """Who sees a buffer: the whole launch, one cube, or one unit."""

    global_ = "global"
    shared = "shared"
    local = "local"


class BufferType(ShapedType, dialect=cube, name="buffer"):
    """A view of numbers, with strides in elements. `contiguous` says that the innermost is 1."""

    contiguous: bool = False
    space: Space = Space.global_

    def check(self) -> None:
        if not is_scalar(self.element_type):
            raise IRError(f"a buffer holds numbers, not {self.element_type}")

    @property
    def element_size(self) -> int:
        """In bytes. A bool takes one."""
        return _byte_size(self.element_type)

    @classmethod
    def parse_syntax(cls, parser: AttributeParser) -> Self:
        parser.expect("<")
        shape = []
        while extent := parser.take(_extent):
            shape.append(None if extent[1] == "?" else int(extent[1]))
        element_type = parser.type()
        contiguous = parser.accept_comma_before(["contiguous"]) and parser.accept("contiguous")
        space = parser.one_of(["shared", "local"]) if parser.accept(",") else "global"
        parser.expect(">")
        return cls(tuple(shape), element_type, contiguous, Space(space))

    def print_syntax(self) -> str:
        extents = "".join("?x" if size is None else f"{size}x" for size in self.shape)
        contiguous = ", contiguous" if self.contiguous else ""
        space = "" if self.space is Space.global_ else f", {self.space.value}"
        return f"<{extents}{self.element_type}{contiguous}{space}>"


AnyBuffer = Annotated[
    BufferType, TypeConstraint("a !cube.buffer", lambda type: isinstance(type, BufferType))
]


class BufferValue(NamedTuple):
    """A buffer as `evaluate` sees it."""

    start: Pointer
    sizes: tuple[int, ...]
    strides: tuple[int, ...]


class Declaration(MemoryEffects, syntax=": {result.type}"):
    """An array of a static shape, packed in row-major order. It starts undefined."""

    result: Result[AnyBuffer] = given(alias="type")

    @classmethod
    def build(cls, shape: tuple[int, ...], element_type: Type) -> Self:
        return cls(BufferType(tuple(shape), element_type, True, cls.space()))

    @classmethod
    def space(cls) -> Space:
        raise NotImplementedError

    @property
    def strides(self) -> tuple[int, ...]:
        shape = self.result.type.static_shape
        return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))

    @property
    def byte_count(self) -> int:
        return self.result.type.element_count * self.result.type.element_size

    def check(self) -> None:
        type = self.result.type
        if not type.is_static or not type.contiguous or type.space is not self.space():
            raise self.error(
                f"needs a static, contiguous, {self.space().value} buffer type, not {type}"
            )

    def effects(self) -> list[Effect]:
        return [Effect(EffectKind.ALLOCATE, self.result)]

    def evaluate(self) -> BufferValue:
        start = running_unit().declared_array(self)
        return BufferValue(start, self.result.type.static_shape, self.strides)


class Shared(Declaration, dialect=cube, name="shared"):
    """An array that the units of one cube share. It stands directly in the kernel's body."""

    @classmethod
    def space(cls) -> Space:
        return Space.shared

    def check(self) -> None:
        # In a loop or a function, unrolling or inlining would turn one array into several.
        if self.parent_op is not None and self.parent_op.name != "cube.kernel":
            raise self.error("must be directly inside a 'cube.kernel'")


class Local(Declaration, dialect=cube, name="local"):
    """An array of the unit's own, which is undefined again each time that this op runs."""

    @classmethod
    def space(cls) -> Space:
        return Space.local
