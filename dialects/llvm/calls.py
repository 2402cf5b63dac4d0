"""Calls of functions and of intrinsics."""

import enum
from collections.abc import Sequence
from typing import Annotated, Any, Self

from irkit.core import (
    Attribute,
    CallLike,
    CannotEvaluate,
    Operands,
    OptionalResult,
    Parser,
    Printer,
    Region,
    SymbolTable,
    SymbolUser,
    Value,
    ValueLike,
    given,
    prop,
    require_types,
)
from irkit.core.builtin import FunctionType, SymbolRefAttr, i32
from irkit.core.evaluation import Call as CallRequest
from irkit.core.evaluation import Evaluation, external_functions, machine
from irkit.core.text.functions import Signature, parse_signature, signature_text
from irkit.core.text.lexical import quote
from irkit.dialects.llvm.dialect import WithFastMath, WithSignatureAttributes, llvm
from irkit.dialects.llvm.functions import Func
from irkit.dialects.llvm.linkage import (
    CallingConvention,
    Convention,
    keywords_text,
    optional_keyword,
)
from irkit.dialects.llvm.types import FuncType, PointerType, void


class TailCall(enum.Enum):
    none = enum.auto()
    tail = enum.auto()
    musttail = enum.auto()
    notail = enum.auto()


class TailCallAttr(Attribute, dialect=llvm, name="tailcallkind"):
    """Whether a call may, must or must not reuse its caller's frame."""

    kind: TailCall


class _Calling(WithFastMath, WithSignatureAttributes):
    """MLIR's generic form has room for operand bundles, which are always empty here."""

    passed: Operands = given(alias="arguments", default=())
    bundled: Operands = given(default=(), kw_only=True)
    op_bundle_sizes: tuple[Annotated[int, i32], ...] = prop(default=(), kw_only=True)
    result: OptionalResult = given(alias="type", default=None)

    def check(self) -> None:
        if self.bundled or self.op_bundle_sizes:
            raise self.error("has operand bundles, which are not supported")

    def signature_text(self, printer: Printer, arguments: Sequence[Value]) -> str:
        inputs = tuple([argument.type for argument in arguments])
        type = FunctionType(inputs, tuple([result.type for result in self.results]))
        text = signature_text(printer, Signature(type, self.arg_attrs, self.res_attrs), Region())
        return text if self.results else f"{text} -> ()"


def _parse_types(parser: Parser, arguments: Sequence[Value]) -> dict[str, Any]:
    """The constructor's arguments that the signature of a call gives."""
    signature, _ = parse_signature(parser)
    parser.check_types(arguments, signature.type.inputs)
    return {
        "type": parser.only_type(signature.type.outputs, required=False),
        "arg_attrs": signature.argument_attributes,
        "res_attrs": signature.result_attributes,
    }


class _Named(WithFastMath):
    callee: SymbolRefAttr | None = prop(default=None)


class Call(_Calling, _Named, CallLike, SymbolUser, dialect=llvm, name="call"):
    """Calls a function by name, or through a pointer. Made by `build` and `build_indirect`."""

    variadic_type: FuncType | None = prop(name="var_callee_type", default=None, kw_only=True)
    convention: Convention = prop(name="CConv", default=CallingConvention.ccc, kw_only=True)
    tail_call: Annotated[TailCall, TailCallAttr] = prop(
        name="TailCallKind", default=TailCall.none, kw_only=True
    )
    no_inline: bool = prop(default=False, kw_only=True)

    @classmethod
    def build(cls, function: Func, arguments: Sequence[ValueLike] = ()) -> Self:
        call = cls._of_type(SymbolRefAttr(function.sym_name), function.function_type, arguments)
        call.convention = function.convention
        return call

    @classmethod
    def build_indirect(
        cls, pointer: ValueLike, type: FuncType, arguments: Sequence[ValueLike] = ()
    ) -> Self:
        return cls._of_type(None, type, [pointer, *arguments])

    @classmethod
    def _of_type(
        cls, callee: SymbolRefAttr | None, type: FuncType, passed: Sequence[ValueLike]
    ) -> Self:
        result = None if type.result is void else type.result
        return cls(callee, passed, result, variadic_type=type if type.variadic else None)

    def call_target(self) -> SymbolRefAttr | Value:
        return self.callee or self.passed[0]

    def call_arguments(self) -> tuple[Value, ...]:
        return self.passed if self.callee else self.passed[1:]

    def check(self) -> None:
        if not self.callee and not (self.passed and isinstance(self.passed[0].type, PointerType)):
            raise self.error("needs the name of a function, or a pointer as its first operand")
        if self.variadic_type is not None:
            self._check_against(self.variadic_type)

    def check_symbols(self, table: SymbolTable) -> None:
        if self.callee is None:
            return
        function = None if self.callee.nested else table.lookup(self.callee)
        if not isinstance(function, Func):
            raise self.error(f"refers to {self.callee}, which is not an 'llvm.func' of this module")
        type = function.function_type
        if self.variadic_type is not (type if type.variadic else None):
            raise self.error("needs vararg(...) with the type of a variadic callee, and only then")
        self._check_against(type)

    def _check_against(self, type: FuncType) -> None:
        arguments = self.call_arguments()
        fixed = arguments[: len(type.parameters)] if type.variadic else arguments
        require_types(self, fixed, type.parameters, str(self.callee or "its callee"))
        if tuple([result.type for result in self.results]) != type.outputs:
            raise self.error(f"has another result type than its callee, which is {type}")

    def evaluate(self, *passed: Any) -> Evaluation:
        if self.callee is None:
            return (yield CallRequest(passed[0], passed[1:]))
        return (yield CallRequest(machine().symbol(self, self.callee), passed))

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        convention = optional_keyword(parser, CallingConvention.ccc)
        tail_call = optional_keyword(parser, TailCall.none)
        pointers = [parser.operand()] if parser.at("%") else []
        callee = None if pointers else SymbolRefAttr(parser.symbol_name())
        arguments = parser.delimited("()", parser.operand)
        variadic_type: Any = None
        if parser.accept("vararg"):
            variadic_type = parser.only_type(parser.delimited("()", parser.type), required=True)
        attributes = parser.optional_attributes()
        parser.expect(":")
        for pointer in pointers:
            parser.check_type(pointer, parser.type())
            parser.expect(",")
        typed = _parse_types(parser, arguments)
        call = cls(
            callee,
            pointers + arguments,
            variadic_type=variadic_type,
            convention=convention,
            tail_call=tail_call,
            **typed,
        )
        return parser.apply_attributes(call, attributes)

    def print_syntax(self, printer: Printer) -> str:
        arguments = self.call_arguments()
        target = self.callee or printer.names[self.passed[0]]
        variadic = f" vararg({self.variadic_type})" if self.variadic_type else ""
        pointer_type = "" if self.callee else f"{self.passed[0].type}, "
        shown = ("callee", "variadic_type", "convention", "tail_call", "arg_attrs", "res_attrs")
        return (
            f"{keywords_text(self.convention, self.tail_call)} {target}"
            f"({printer.values(arguments)}){variadic}{printer.attributes(self, shown)} : "
            f"{pointer_type}{self.signature_text(printer, arguments)}"
        )


class _OfIntrinsic(WithFastMath):
    intrinsic: str = prop(name="intrin")


class CallIntrinsic(_Calling, _OfIntrinsic, dialect=llvm, name="call_intrinsic"):
    """Calls any LLVM intrinsic by name. The interpreter looks for an external of that name."""

    def check(self) -> None:
        if not self.intrinsic.startswith("llvm."):
            raise self.error(f"needs a name that starts with 'llvm.', not {quote(self.intrinsic)}")

    def evaluate(self, *arguments: Any) -> Any:
        name = self.intrinsic
        function = machine().externals.get(name) or external_functions.get(name)
        if function is None:
            raise CannotEvaluate(f"the interpreter does not know the intrinsic {quote(name)}")
        return function(*arguments)

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        name = parser.string()
        arguments = parser.delimited("()", parser.operand)
        attributes = parser.optional_attributes()
        parser.expect(":")
        typed = _parse_types(parser, arguments)
        return parser.apply_attributes(cls(name, arguments, **typed), attributes)

    def print_syntax(self, printer: Printer) -> str:
        attributes = printer.attributes(self, ("intrinsic", "arg_attrs", "res_attrs"))
        return (
            f" {quote(self.intrinsic)}({printer.values(self.passed)}){attributes} : "
            f"{self.signature_text(printer, self.passed)}"
        )
