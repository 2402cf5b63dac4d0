"""Global variables, and the addresses of globals and functions."""

from typing import Annotated, Any, Self

from irkit.core import (
    Attribute,
    CannotEvaluate,
    IsolatedFromAbove,
    NoEffects,
    Parser,
    ParsingRegions,
    Printed,
    Printer,
    Pure,
    Region,
    Result,
    SymbolTable,
    SymbolUser,
    Type,
    Value,
    evaluate_op,
    given,
    prop,
    region,
    require_types,
)
from irkit.core.builtin import StringAttr, SymbolRefAttr, i8, i32
from irkit.core.evaluation import Pointer, machine, stored
from irkit.core.text.lexical import symbol_text
from irkit.dialects.llvm.dialect import llvm
from irkit.dialects.llvm.functions import Func, Return
from irkit.dialects.llvm.linkage import (
    GlobalValue,
    Linkage,
    UnnamedAddr,
    Visibility,
    keywords_text,
    optional_keyword,
)
from irkit.dialects.llvm.types import ArrayType, PointerType, is_compatible, ptr
from irkit.dialects.llvm.values import constant_bits, value_of_bits

_SHOWN = (
    "sym_name", "global_type", "value", "linkage", "linker_visibility", "unnamed_addr", "constant",
    "thread_local",
)  # fmt: skip


class Global(GlobalValue, IsolatedFromAbove, dialect=llvm, name="mlir.global"):
    """A variable or constant. It starts as `value`, or as what `initializer` returns."""

    global_type: Type
    value: Attribute | None = prop(default=None)
    constant: bool = prop(default=False, kw_only=True)
    thread_local: bool = prop(name="thread_local_", default=False, kw_only=True)
    address_space: Annotated[int, i32] = prop(name="addr_space", default=0, kw_only=True)
    initializer: Region = region(optional=True, single_block=True)

    @property
    def is_declaration(self) -> bool:
        is_external = self.linkage in (Linkage.external, Linkage.extern_weak)
        return is_external and self.value is None and self.initializer.is_empty

    def check(self) -> None:
        if not is_compatible(self.global_type):
            raise self.error(f"cannot hold {self.global_type}, which is not a type that LLVM has")
        if self.value is not None:
            constant_bits(self.value, self.global_type)
        if self.initializer.is_empty:
            return
        block = self.initializer.entry
        if self.value is not None or block.arguments or not isinstance(block.last, Return):
            raise self.error("needs either a value, or a plain block that ends in 'llvm.return'")
        require_types(block.last, block.last.values, [self.global_type], "the global")
        for op in block.ops:
            if NoEffects not in op.interfaces or op.regions:
                raise op.error("cannot be in an initializer, which computes a constant")

    def memory(self) -> Pointer:
        """Where the running interpreter keeps the global."""
        if self.is_declaration:
            raise CannotEvaluate(f"{symbol_text(self.sym_name)} is only declared")
        size = stored(self.global_type).byte_size()
        return machine().global_memory(self, size, self._initialize, constant=self.constant)

    def _initialize(self, pointer: Pointer) -> None:
        layout = stored(self.global_type)
        if self.value is not None:
            bits = constant_bits(self.value, self.global_type)
            pointer.write(bytes(layout.byte_size()), layout.byte_size())
            if bits != 0:
                layout.store(pointer, value_of_bits(bits, self.global_type))
        elif not self.initializer.is_empty:
            *ops, returning = self.initializer.entry.ops
            values: dict[Value, Any] = {}
            for op in ops:
                results = evaluate_op(op, [values[operand] for operand in op.operands])
                values.update(zip(op.results, results, strict=True))
            layout.store(pointer, values[returning.operands[0]])

    @classmethod
    def parse_syntax(cls, parser: Parser) -> ParsingRegions[Self]:
        linkage = optional_keyword(parser, Linkage.external)
        visibility = optional_keyword(parser, Visibility.default)
        thread_local = parser.accept("thread_local")
        unnamed_addr = optional_keyword(parser, UnnamedAddr.none)
        constant = parser.accept("constant")
        name = parser.symbol_name()
        parser.expect("(")
        value = None if parser.at(")") else parser.attribute()
        parser.expect(")")
        attributes = parser.optional_attributes()
        if isinstance(value, StringAttr) and not parser.at(":"):
            type: Type = ArrayType(len(value.data), i8)
        else:
            parser.expect(":")
            type = parser.type()
        op = cls(
            name,
            type,
            value,
            linkage=linkage,
            linker_visibility=visibility,
            thread_local=thread_local,
            unnamed_addr=unnamed_addr,
            constant=constant,
        )
        parser.apply_attributes(op, attributes)
        if parser.at("{"):
            yield parser.region(op.initializer)
        return op

    def print_syntax(self, printer: Printer) -> Printed:
        head = (
            f" {self.linkage.name}{keywords_text(self.linker_visibility)}"
            f"{' thread_local' if self.thread_local else ''}{keywords_text(self.unnamed_addr)}"
            f"{' constant' if self.constant else ''} {symbol_text(self.sym_name)}"
            f"({self.value or ''}){printer.attributes(self, _SHOWN)}"
        )
        if not isinstance(self.value, StringAttr):
            head += f" : {self.global_type}"
        if self.initializer.is_empty:
            return head
        return [head + " ", printer.region(self.initializer)]


class AddressOf(
    Pure, SymbolUser, dialect=llvm, name="mlir.addressof", syntax="{symbol} : {result.type}"
):
    """The address of a global or a function. `AddressOf.build(definition)` makes one."""

    symbol: SymbolRefAttr = prop(name="global_name")
    result: Result[PointerType] = given(alias="type", default=ptr)

    @classmethod
    def build(cls, definition: Global | Func) -> Self:
        return cls(SymbolRefAttr(definition.sym_name), _address_type(definition))

    def check_symbols(self, table: SymbolTable) -> None:
        definition = None if self.symbol.nested else table.lookup(self.symbol)
        if not isinstance(definition, Global | Func):
            raise self.error(f"refers to {self.symbol}, which is not an LLVM global or function")
        if self.result.type is not _address_type(definition):
            raise self.error(f"must have the type {_address_type(definition)}")

    def evaluate(self) -> Pointer:
        definition = machine().symbol(self, self.symbol)
        if isinstance(definition, Global):
            return definition.memory()
        return machine().function_pointer(definition)


def _address_type(definition: Global | Func) -> PointerType:
    return PointerType(definition.address_space) if isinstance(definition, Global) else ptr
