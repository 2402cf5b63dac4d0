"""The LLVM IR of functions and calls."""

from collections.abc import Sequence

from irkit.codegen.instructions import flags_text
from irkit.codegen.process import is_in_process
from irkit.codegen.spelling import constant_text, global_text, string_text, type_text
from irkit.codegen.variables import is_internal, linkage_text
from irkit.codegen.writer import IRWriter, ToLLVMIR
from irkit.core import Attribute, Op, Type, Value, implements, lookup_symbol
from irkit.core.builtin import ArrayAttr, DenseArrayAttr, DictAttr, IntegerAttr, StringAttr, i1, i32
from irkit.dialects import llvm
from irkit.dialects.llvm.linkage import keywords_text
from irkit.dialects.llvm.values import constant_bits

Dictionaries = Sequence[DictAttr] | None

_PARAMETER_ATTRIBUTES = frozenset(
    [
        "align",
        "byref",
        "byval",
        "dereferenceable",
        "dereferenceable_or_null",
        "inreg",
        "noalias",
        "nofree",
        "nonnull",
        "noundef",
        "readnone",
        "readonly",
        "returned",
        "signext",
        "sret",
        "writeonly",
        "zeroext",
    ]
)
# LLVM takes any other function attribute as a string.
_FUNCTION_KEYWORDS = frozenset(
    [
        "alwaysinline",
        "cold",
        "convergent",
        "hot",
        "inlinehint",
        "minsize",
        "mustprogress",
        "nobuiltin",
        "nofree",
        "noinline",
        "norecurse",
        "noreturn",
        "nosync",
        "nounwind",
        "optnone",
        "optsize",
        "returns_twice",
        "willreturn",
    ]
)


def _attribute_text(name: str, value: Attribute) -> str:
    if isinstance(value, IntegerAttr):
        return f"align {value.value}" if name == "align" else f"{name}({value.value})"
    return f"{name}({type_text(value)})" if isinstance(value, Type) else name


def _attributes(writer: IRWriter, types: Sequence[Type], given: Dictionaries) -> list[list[str]]:
    """The attributes of each parameter or result: those given, and those that C expects."""
    listed = []
    for number, type in enumerate(types):
        entries = given[number].entries if given and number < len(given) else {}
        words = [
            _attribute_text(name[5:], value)
            for name, value in entries.items()
            if name.startswith("llvm.") and name[5:] in _PARAMETER_ATTRIBUTES
        ]
        words += ['"nvvm.grid_constant"'] * ("nvvm.grid_constant" in entries)
        if "signext" not in words and "zeroext" not in words:
            words += ["zeroext"] * (type is i1)
            words += ["signext"] * (type is i32 and writer.target.architecture == "riscv64")
        listed.append(words)
    return listed


def _parameters(writer: IRWriter, types: Sequence[Type], given: Dictionaries) -> list[str]:
    described = zip(types, _attributes(writer, types, given), strict=True)
    return [" ".join([writer.type(type), *words]) for type, words in described]


def _result_words(writer: IRWriter, types: Sequence[Type], given: Dictionaries) -> str:
    return "".join(f" {word}" for words in _attributes(writer, types, given) for word in words)


def _passthrough_text(op: Op, entry: Attribute) -> str:
    match entry:
        case StringAttr(name):
            return name if name in _FUNCTION_KEYWORDS else string_text(name)
        case ArrayAttr((StringAttr(name), StringAttr(value))):
            return f"{string_text(name)}={string_text(value)}"
    raise op.error(f"can pass through a name, or a name and a value, but not {entry}")


def _function_attributes(op: llvm.Func) -> list[str]:
    entries = op.passthrough.elements if op.passthrough else ()
    words = [_passthrough_text(op, entry) for entry in entries]
    words += ["noinline"] * op.no_inline + ["alwaysinline"] * op.always_inline
    if not op.is_declaration():
        words.append("nounwind")
        # LLVM would take the module's own `abs` for the C library's. On every function, the
        # attribute would stop it from inferring any others.
        words += ["nobuiltin"] * (not is_internal(op) and is_in_process(op.link_name))
    if isinstance(bound := op.attributes.get("nvvm.maxntid"), DenseArrayAttr):
        words.append(f'"nvvm.maxntid"="{",".join(map(str, bound.values))}"')
    if op.section is not None:
        words.append(f"section {string_text(op.section)}")
    return [*words, f"align {op.alignment}"] if op.alignment else words


@implements(ToLLVMIR)
def write_function(op: llvm.Func, writer: IRWriter) -> None:
    type = op.function_type
    parameters = _parameters(writer, type.parameters, op.arg_attrs)
    if not op.is_declaration():
        names = map(writer.name, op.arguments)
        parameters = list(map(" ".join, zip(parameters, names, strict=True)))
    result = f"{_result_words(writer, type.outputs, op.res_attrs)} {writer.type(type.result)}"
    convention = " ptx_kernel" if "nvvm.kernel" in op.attributes else keywords_text(op.convention)
    head = (
        f"{linkage_text(op)}{convention}{result} {writer.symbols[op.sym_name]}"
        f"({', '.join(parameters + ['...'] * type.variadic)}){keywords_text(op.unnamed_addr)} "
        f"{' '.join(_function_attributes(op))}"
    )
    if op.is_declaration():
        writer.line(f"declare {head}")
        return
    writer.line(f"define {head} {{")
    writer.write_body(op.body)
    writer.line("}")


@implements(ToLLVMIR)
def write_call(op: llvm.Call, writer: IRWriter) -> None:
    arguments, outputs = op.call_arguments(), [result.type for result in op.results]
    callee = lookup_symbol(op, op.callee) if op.callee else None
    described = callee if isinstance(callee, llvm.Func) else op
    types = _parameters(
        writer, [each.type for each in arguments], op.arg_attrs or described.arg_attrs
    )
    passed = ", ".join(
        f"{type} {writer[each]}" for type, each in zip(types, arguments, strict=True)
    )
    result = _result_words(writer, outputs, op.res_attrs or described.res_attrs)
    type = type_text(op.variadic_type or (outputs[0] if outputs else llvm.void))
    target = writer.symbols[op.callee.root] if op.callee else writer[op.passed[0]]
    head = (
        f"{keywords_text(op.tail_call)} call{flags_text(op)}{keywords_text(described.convention)}"
    )
    hint = " noinline" if op.no_inline else ""
    writer.assign(op.result, f"{head.lstrip()}{result} {type} {target}({passed}){hint}")


def _write_intrinsic_call(op: Op, writer: IRWriter, name: str, arguments: Sequence[str]) -> None:
    """LLVM's reader declares the intrinsic, and completes its name with the types."""
    result = op.results[0] if op.results else None
    type = writer.type(result.type) if result else "void"
    writer.assign(
        result, f"call{flags_text(op)} {type} {global_text(name)}({', '.join(arguments)})"
    )


def _intrinsic_argument(argument: llvm.IntrinsicArgument, writer: IRWriter) -> str:
    if isinstance(argument, Value):
        return writer.typed(argument)
    if isinstance(argument, llvm.Aligned):
        pointer, alignment = argument
        return f"{writer.type(pointer.type)} align {alignment} {writer[pointer]}"
    type = argument.type
    return f"{writer.type(type)} {constant_text(constant_bits(argument, type), type)}"


@implements(ToLLVMIR)
def write_intrinsic(op: llvm.Intrinsic, writer: IRWriter) -> None:
    arguments = [_intrinsic_argument(each, writer) for each in op.intrinsic_arguments()]
    _write_intrinsic_call(op, writer, op.intrinsic_name(), arguments)


@implements(ToLLVMIR)
def write_call_intrinsic(op: llvm.CallIntrinsic, writer: IRWriter) -> None:
    types = _parameters(writer, [argument.type for argument in op.passed], op.arg_attrs)
    arguments = [f"{type} {writer[each]}" for type, each in zip(types, op.passed, strict=True)]
    _write_intrinsic_call(op, writer, op.intrinsic, arguments)
