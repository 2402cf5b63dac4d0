"""Functions, and returning from them."""

from collections.abc import Sequence
from typing import Self

from irkit.core import (
    FunctionLike,
    NoEffects,
    Operands,
    Parser,
    ParsingRegions,
    Printed,
    Printer,
    Region,
    ReturnLike,
    Type,
    Value,
    given,
    prop,
    region,
    require_types,
)
from irkit.core.builtin import ArrayAttr, FunctionType
from irkit.core.text.functions import Signature, parse_signature, signature_text
from irkit.core.text.lexical import symbol_text
from irkit.dialects.llvm.dialect import WithSignatureAttributes, llvm
from irkit.dialects.llvm.linkage import (
    CallingConvention,
    Convention,
    GlobalValue,
    Linkage,
    UnnamedAddr,
    Visibility,
    keywords_text,
    optional_keyword,
)
from irkit.dialects.llvm.types import FuncType, void

_SHOWN = (
    "sym_name", "function_type", "linkage", "linker_visibility", "unnamed_addr", "convention",
    "arg_attrs", "res_attrs",
)  # fmt: skip


class Func(GlobalValue, WithSignatureAttributes, FunctionLike, dialect=llvm, name="func"):
    """A function, or without a body, the declaration of one. `Func.build` adds the entry block."""

    function_type: FuncType
    convention: Convention = prop(name="CConv", default=CallingConvention.ccc, kw_only=True)
    sym_visibility: str | None = prop(default=None, kw_only=True)
    no_inline: bool = prop(default=False, kw_only=True)
    always_inline: bool = prop(default=False, kw_only=True)
    # LLVM's function attributes: names, and pairs of a name and a value.
    passthrough: ArrayAttr | None = prop(default=None, kw_only=True)
    body: Region = region(optional=True)

    @classmethod
    def build(
        cls,
        name: str,
        parameters: Sequence[Type] = (),
        result: Type = void,
        *,
        linkage: Linkage = Linkage.external,
    ) -> Self:
        function = cls(name, FuncType(result, tuple(parameters)), linkage=linkage)
        function.body.add_block(parameters)
        return function

    @property
    def arguments(self) -> tuple[Value, ...]:
        return self.body.entry.arguments

    def call_type(self) -> FunctionType:
        return self.function_type.as_builtin

    def check(self) -> None:
        if self.body.is_empty and self.linkage not in (Linkage.external, Linkage.extern_weak):
            raise self.error("has no body, so its linkage must be 'external' or 'extern_weak'")
        if self.linkage in (Linkage.common, Linkage.appending):
            raise self.error(f"cannot have the linkage '{self.linkage.name}'")
        if self.no_inline and self.always_inline:
            raise self.error("cannot be both 'no_inline' and 'always_inline'")
        type = self.call_type()
        for dictionaries, types in (self.arg_attrs, type.inputs), (self.res_attrs, type.outputs):
            if dictionaries is not None and len(dictionaries) != len(types):
                raise self.error("needs one attribute dictionary for each parameter and result")

    @classmethod
    def parse_syntax(cls, parser: Parser) -> ParsingRegions[Self]:
        linkage = optional_keyword(parser, Linkage.external)
        visibility = optional_keyword(parser, Visibility.default)
        unnamed_addr = optional_keyword(parser, UnnamedAddr.none)
        convention = optional_keyword(parser, CallingConvention.ccc)
        name = parser.symbol_name()
        signature, arguments = parse_signature(parser, allow_variadic=True)
        result, *others = signature.type.outputs or (void,)
        if others:
            raise parser.error("an LLVM function has at most one result", parser.op_start)
        function = cls(
            name,
            FuncType(result, signature.type.inputs, signature.is_variadic),
            linkage=linkage,
            linker_visibility=visibility,
            unnamed_addr=unnamed_addr,
            convention=convention,
            arg_attrs=signature.argument_attributes,
            res_attrs=signature.result_attributes,
        )
        parser.apply_attributes(function, parser.optional_attributes(keyword=True))
        if parser.at("{"):
            yield parser.region(function.body, arguments)
        return function

    def print_syntax(self, printer: Printer) -> Printed:
        variadic = self.function_type.variadic
        signature = Signature(self.call_type(), self.arg_attrs, self.res_attrs, variadic)
        keywords = (self.linkage, self.linker_visibility, self.unnamed_addr, self.convention)
        head = (
            f"{keywords_text(*keywords)} {symbol_text(self.sym_name)}"
            f"{signature_text(printer, signature, self.body)}"
            f"{printer.attributes(self, _SHOWN, keyword=True)}"
        )
        if self.body.is_empty:
            return head
        return [head + " ", printer.region(self.body, entry_arguments=False)]


class Return(
    ReturnLike, NoEffects, dialect=llvm, name="return", syntax="{attrs}{? {values} : {values.type}}"
):
    """Leaves the function with its result, if any, or ends a global's initializer."""

    values: Operands = given(default=())

    def check(self) -> None:
        function = self.parent_op
        if len(self.values) > 1:
            raise self.error("returns at most one value")
        if isinstance(function, Func):
            caller = f"the caller of {symbol_text(function.sym_name)}"
            require_types(self, self.values, function.function_type.outputs, caller)
