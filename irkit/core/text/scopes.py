"""The names of values and blocks while text is read, with references ahead of definitions."""

from __future__ import annotations

from irkit.core.builtin.types import OpaqueType
from irkit.core.errors import suggestion
from irkit.core.ir.block import Block
from irkit.core.ir.region import Region
from irkit.core.ir.value import Value
from irkit.core.scoping import truncate
from irkit.core.text.scanner import Scanner

# The type of a value that is used before its definition, until the text gives one.
UNKNOWN_TYPE = OpaqueType("<not yet defined>")


class RegionScope:
    """A region that is being read."""

    def __init__(self, region: Region, start: int, value_count: int, default_dialect: str) -> None:
        self.region = region
        self.start = start
        self.outer_value_count = value_count
        self.default_dialect = default_dialect
        self.block: Block | None = None
        self.blocks: dict[str, Block] = {}
        self.undefined_blocks: dict[str, int] = {}

    def block_named(self, name: str, position: int) -> Block:
        block = self.blocks.get(name)
        if block is None:
            block = self.blocks[name] = Block()
            self.undefined_blocks[name] = position
        return block

    def current_block(self) -> Block:
        if self.block is None:
            self.start_block(Block())
        assert self.block is not None
        return self.block

    def start_block(self, block: Block) -> None:
        self.region._link(block)
        self.block = block


class Scopes:
    """Names are kept without their `%`; result 1 of `%x:2` is "x#1", and result 0 is "x"."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self.values: dict[str, Value] = {}
        self.forward: dict[str, tuple[Value, int]] = {}
        self.current = RegionScope(Region(), 0, 0, "")
        self._outer: list[RegionScope] = []

    def open(self, region: Region, default_dialect: str) -> None:
        self._outer.append(self.current)
        self.current = RegionScope(
            region, self._scanner.position, len(self.values), default_dialect
        )

    def close(self, isolated: bool) -> None:
        scope, self.current = self.current, self._outer.pop()
        for name, position in scope.undefined_blocks.items():
            raise self._scanner.error(f"the block ^{name} is not defined in this region", position)
        if isolated:
            self._require_defined_since(scope.start)
        truncate(self.values, scope.outer_value_count)

    def _require_defined_since(self, start: int) -> None:
        undefined = None
        for name, (_, position) in reversed(self.forward.items()):
            if position < start:
                break
            undefined = name, position
        if undefined:
            name, position = undefined
            hint = suggestion(f"%{name}", (f"%{known}" for known in self.values))
            raise self._scanner.error(f"the value %{name} is not defined{hint}", position)

    def use(self, name: str, position: int) -> Value:
        name = name.removesuffix("#0")
        if name in self.values:
            return self.values[name]
        if name not in self.forward:
            placeholder = Value(UNKNOWN_TYPE, None, None, 0)
            placeholder._name = name
            self.forward[name] = (placeholder, position)
        return self.forward[name][0]

    def define(self, name: str, value: Value, position: int) -> None:
        if name in self.values:
            error = self._scanner.error(f"redefinition of the value %{name}", position)
            raise error.note("first defined here", self.values[name].location)
        self.values[name] = value
        if not name[0].isdigit():
            value._name = name.partition("#")[0]
        # A use from before this region began waits for a definition further out.
        if name in self.forward and self.forward[name][1] >= self.current.start:
            placeholder, used_at = self.forward.pop(name)
            if placeholder._type not in (UNKNOWN_TYPE, value._type):
                problem = f"%{name} is used as {placeholder._type}, but is defined as {value._type}"
                error = self._scanner.error(problem, used_at)
                raise error.note("defined here", self._scanner.source.locate(position))
            placeholder.replace_uses(value)
