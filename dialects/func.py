"""MLIR's func dialect: functions, calls and returns."""

from collections.abc import Collection, Sequence
from typing import Any, Self

from irkit.core import (
    CallLike,
    ConstantLike,
    DefaultDialect,
    Dialect,
    FunctionLike,
    NoEffects,
    Op,
    Operand,
    Operands,
    Parser,
    ParsingRegions,
    Printed,
    Printer,
    Region,
    Result,
    Results,
    ReturnLike,
    SymbolName,
    SymbolTable,
    SymbolUser,
    Type,
    Value,
    ValueLike,
    canonical,
    given,
    infer,
    prop,
    region,
    require_types,
    same_as,
)
from irkit.core.builtin import DictAttr, FunctionType, SymbolRefAttr
from irkit.core.evaluation import Call as CallRequest
from irkit.core.evaluation import Evaluation, machine
from irkit.core.interfaces.inlining import InliningRule
from irkit.core.interfaces.signatures import EditableSignature, attributes_without, without
from irkit.core.text.functions import Signature, parse_signature, signature_text
from irkit.core.text.lexical import symbol_text

func = Dialect("func", constants=["arith"])


class _WithSignatureAttributes(Op):
    arg_attrs: tuple[DictAttr, ...] | None = prop(default=None, kw_only=True)
    res_attrs: tuple[DictAttr, ...] | None = prop(default=None, kw_only=True)


class _Direct(_WithSignatureAttributes, InliningRule, EditableSignature):
    """A function, or a call that names one."""

    no_inline: bool = prop(default=False, kw_only=True)

    def allows_inlining(self) -> bool:
        return not self.no_inline

    def drop_from_signature(self, parameters: Collection[int], results: Collection[int]) -> None:
        self.arg_attrs = attributes_without(self.arg_attrs, parameters)
        self.res_attrs = attributes_without(self.res_attrs, results)


class Func(_Direct, FunctionLike, DefaultDialect, dialect=func, name="func"):
    """A function, or without a body, the declaration of one. `Func.build` adds the entry block."""

    sym_name: SymbolName
    function_type: FunctionType
    sym_visibility: str | None = prop(default=None, kw_only=True)
    body: Region = region(optional=True)

    @classmethod
    def build(
        cls,
        name: str,
        inputs: Sequence[Type] = (),
        outputs: Sequence[Type] = (),
        *,
        private: bool = False,
    ) -> Self:
        type = FunctionType(tuple(inputs), tuple(outputs))
        function = cls(name, type, sym_visibility="private" if private else None)
        function.body.add_block(inputs)
        return function

    @property
    def arguments(self) -> tuple[Value, ...]:
        return self.body.entry.arguments

    def call_type(self) -> FunctionType:
        return self.function_type

    def drop_from_signature(self, parameters: Collection[int], results: Collection[int]) -> None:
        super().drop_from_signature(parameters, results)
        old = self.function_type
        self.function_type = FunctionType(
            without(old.inputs, parameters), without(old.outputs, results)
        )

    def check(self) -> None:
        if self.is_declaration() and self.visibility() == "public":
            raise self.error("has no body, so it must be private")
        type = self.function_type
        for dictionaries, types in (self.arg_attrs, type.inputs), (self.res_attrs, type.outputs):
            if dictionaries is not None and len(dictionaries) != len(types):
                raise self.error("needs one attribute dictionary for each parameter and result")
            for name in [name for each in dictionaries or () for name in each.entries]:
                if "." not in name:
                    raise self.error(f"needs a dialect's prefix on '{name}' in its signature")

    @classmethod
    def parse_syntax(cls, parser: Parser) -> ParsingRegions[Self]:
        visibility = None if parser.at("@") else parser.one_of(("private", "public", "nested"))
        name = parser.symbol_name()
        signature, arguments = parse_signature(parser)
        function = cls(
            name,
            signature.type,
            sym_visibility=visibility,
            arg_attrs=signature.argument_attributes,
            res_attrs=signature.result_attributes,
        )
        parser.apply_attributes(function, parser.optional_attributes(keyword=True))
        if parser.at("{"):
            yield parser.region(function.body, arguments)
            if function.body.is_empty:
                raise function.error("has an empty body; end it with `return`")
        return function

    def print_syntax(self, printer: Printer) -> Printed:
        visibility = f" {self.sym_visibility}" if self.sym_visibility else ""
        signature = Signature(self.function_type, self.arg_attrs, self.res_attrs)
        shown = ("sym_name", "function_type", "sym_visibility", "arg_attrs", "res_attrs")
        head = (
            f"{visibility} {symbol_text(self.sym_name)}"
            f"{signature_text(printer, signature, self.body)}"
            f"{printer.attributes(self, shown, keyword=True)}"
        )
        if self.body.is_empty:
            return head
        return [head + " ", printer.region(self.body, entry_arguments=False)]


class Return(
    ReturnLike, NoEffects, dialect=func, name="return", syntax="{attrs}{? {values} : {values.type}}"
):
    """Leaves the function, with its results."""

    values: Operands = given(default=())

    def check(self) -> None:
        function = self.parent_op
        if not isinstance(function, Func):
            raise self.error("must be directly inside a 'func.func'")
        outputs = function.function_type.outputs
        require_types(self, self.values, outputs, f"the caller of {symbol_text(function.sym_name)}")


def _function_named(user: Op, name: SymbolRefAttr, table: SymbolTable) -> Func:
    function = None if name.nested else table.lookup(name)
    if not isinstance(function, Func):
        raise user.error(f"refers to {name}, which is not a 'func.func' of this module")
    return function


class Call(
    _Direct,
    CallLike,
    SymbolUser,
    dialect=func,
    name="call",
    syntax="{callee}({arguments}) : ({arguments.type}) -> {outputs.type:parens}",
):
    """Calls a function by name. `Call.build(function, arguments)` takes the types from it."""

    callee: SymbolRefAttr
    arguments: Operands = given(default=())
    outputs: Results = given(alias="types", default=())

    @classmethod
    def build(cls, function: Func, arguments: Sequence[ValueLike] = ()) -> Self:
        return cls(SymbolRefAttr(function.sym_name), arguments, function.function_type.outputs)

    def call_target(self) -> SymbolRefAttr:
        return self.callee

    def call_arguments(self) -> tuple[Value, ...]:
        return self.arguments

    def drop_from_signature(self, parameters: Collection[int], results: Collection[int]) -> None:
        super().drop_from_signature(parameters, results)
        self.arguments = without(self.arguments, parameters)

    def check_symbols(self, table: SymbolTable) -> None:
        type = _function_named(self, self.callee, table).function_type
        require_types(self, self.arguments, type.inputs, str(self.callee))
        if tuple([output.type for output in self.outputs]) != type.outputs:
            raise self.error(f"has other result types than {self.callee}, which is {type}")

    def evaluate(self, *arguments: Any) -> Evaluation:
        return (yield CallRequest(machine().symbol(self, self.callee), arguments))


class CallIndirect(
    _WithSignatureAttributes,
    CallLike,
    dialect=func,
    name="call_indirect",
    syntax="{callee}({arguments}) : {callee.type}",
):
    """Calls the function that a value holds."""

    callee: Operand[FunctionType]
    arguments: Operands = same_as("callee", lambda type: type.inputs, default=())
    outputs: Results = infer("callee", lambda type: type.outputs)

    def call_target(self) -> Value:
        return self.callee

    def call_arguments(self) -> tuple[Value, ...]:
        return self.arguments

    def evaluate(self, callee: Any, *arguments: Any) -> Evaluation:
        return (yield CallRequest(callee, arguments))


class Constant(
    ConstantLike,
    SymbolUser,
    dialect=func,
    name="constant",
    syntax="{attrs} {value} : {result.type}",
):
    """A function as a value."""

    value: SymbolRefAttr
    result: Result[FunctionType] = given(alias="type")

    def check_symbols(self, table: SymbolTable) -> None:
        type = _function_named(self, self.value, table).function_type
        if type is not self.result.type:
            raise self.error(f"has the type {self.result.type}, but {self.value} is {type}")

    def evaluate(self) -> Op:
        return machine().symbol(self, self.value)


@canonical
def call_known_function(op: CallIndirect) -> Call | None:
    constant = op.callee.op
    if not isinstance(constant, Constant):
        return None
    types = op.callee.type.outputs
    return Call(constant.value, op.arguments, types, arg_attrs=op.arg_attrs, res_attrs=op.res_attrs)
