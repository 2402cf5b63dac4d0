"""The builtin ops, and the stand-in for ops of unknown dialects."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

from irkit.core.builtin.attributes import DictAttr
from irkit.core.builtin.dialect import builtin
from irkit.core.define.annotations import Operands, Results
from irkit.core.define.declaration import OpDeclaration
from irkit.core.define.specifiers import RegionRules, prop, region
from irkit.core.interfaces.effects import Pure
from irkit.core.interfaces.structure import IsolatedFromAbove
from irkit.core.interfaces.symbols import SymbolName, SymbolTable, require_visibility
from irkit.core.ir.attribute import Attribute, Type
from irkit.core.ir.block import Block
from irkit.core.ir.operation import NamedAttributes, Op, assemble
from irkit.core.ir.region import Region
from irkit.core.ir.value import Value


class Module(
    IsolatedFromAbove,
    SymbolTable,
    dialect=builtin,
    name="module",
    syntax="{? {sym_name}}{attrs:keyword} {body}",
):
    """A container of symbols, such as functions. `Module.build()` makes one with its block."""

    sym_name: SymbolName | None = prop(default=None)
    sym_visibility: str | None = prop(default=None, kw_only=True)
    body: Region = region(graph=True)

    @classmethod
    def build(cls, name: str | None = None) -> Self:
        module = cls(name)
        module.body.add_block()
        return module

    @property
    def block(self) -> Block:
        return self.body.entry

    def check(self) -> None:
        if self.block.arguments:
            raise self.error("must have a block with no arguments")
        require_visibility(self, self.sym_visibility or "public")

    def __reduce__(self) -> tuple[Any, ...]:
        from irkit.core.text.pickling import reduce_module

        return reduce_module(self)


class UnrealizedConversionCast(
    Pure,
    dialect=builtin,
    name="unrealized_conversion_cast",
    syntax="{? {inputs} : {inputs.type}} to {outputs.type}{attrs}",
):
    """Stands between converted and unconverted code during a partial conversion."""

    inputs: Operands
    outputs: Results


class UnregisteredOp(Op):
    """An op of a dialect that is not loaded. It is assumed to do anything."""

    _is_root: ClassVar[bool] = True

    @classmethod
    def build(
        cls,
        name: str,
        operands: Sequence[Value] = (),
        result_types: Sequence[Type] = (),
        properties: Attribute | None = None,
        attributes: Mapping[str, Attribute] | None = None,
        regions: Sequence[Region] = (),
        successors: Sequence[Block] = (),
    ) -> Self:
        named = tuple(sorted((attributes or {}).items()))
        stored = (name, properties)
        return assemble(
            cls, tuple(operands), result_types, stored, named, tuple(regions), tuple(successors)
        )

    @property
    def name(self) -> str:  # type: ignore[override]
        return self._properties[0]  # type: ignore[no-any-return]


class _Undeclared(OpDeclaration):
    is_registered = False

    def read_properties(self, *arguments: Any) -> tuple[tuple[Any, ...], NamedAttributes]:
        raise TypeError("make an unregistered op with `UnregisteredOp.build`")

    def write_properties(self, stored: Sequence[Any]) -> dict[str, Attribute]:
        return stored[1].entries if isinstance(stored[1], DictAttr) else {}

    def region_rules(self, op: Op) -> list[RegionRules]:
        return [
            RegionRules(
                graph=held.has_one_block, optional=True, needs_terminator=not held.has_one_block
            )
            for held in op._regions
        ]

    def is_graph(self, region: Region) -> bool:
        return region.has_one_block

    def verifier(self, op: Op) -> None:
        return None


UnregisteredOp.dialect = builtin
UnregisteredOp.declaration = _Undeclared(UnregisteredOp, "unregistered", (), None)
