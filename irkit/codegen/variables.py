"""The LLVM IR of global variables."""

from typing import Any

from irkit.codegen.accesses import address_parts, alignment_text
from irkit.codegen.instructions import keyword_constant
from irkit.codegen.spelling import aggregate_text, constant_text, string_text, type_text
from irkit.codegen.writer import IRWriter, ToLLVMIR
from irkit.core import Op, Type, Value, implements
from irkit.core.evaluation import stored
from irkit.dialects import llvm
from irkit.dialects.llvm.linkage import GlobalValue, keywords_text
from irkit.dialects.llvm.values import constant_bits, member_types

# Position-independent code reaches its data with 32-bit offsets.
LARGEST_GLOBAL = 1 << 30

# A constant under construction: its text, or that of each member.
Partial = str | list[Any]


def is_declaration(op: GlobalValue) -> bool:
    return op.is_declaration if isinstance(op, llvm.Global) else op.regions[0].is_empty


def is_internal(op: GlobalValue) -> bool:
    """Whether other objects cannot see it. A private symbol is one, whatever its linkage says."""
    is_private = op.linkage is llvm.Linkage.external and op.visibility() == "private"
    return op.is_local or (is_private and not is_declaration(op))


def linkage_text(op: GlobalValue) -> str:
    if is_internal(op):
        return op.linkage.name if op.is_local else "internal"
    local = " dso_local" if op.dso_local else ""
    return f"{keywords_text(op.linkage)}{local}{keywords_text(op.linker_visibility)}".lstrip()


@implements(ToLLVMIR)
def write_global(op: llvm.Global, writer: IRWriter) -> None:
    type = op.global_type
    if stored(type).byte_size() > LARGEST_GLOBAL:
        raise op.error("is larger than 1 GiB; allocate that much memory at run time")
    words = [writer.symbols[op.sym_name], "="]
    words.append(op.linkage.name if op.is_declaration else linkage_text(op))
    words += ["thread_local"] * op.thread_local
    words.append(keywords_text(op.unnamed_addr))
    words += [f"addrspace({op.address_space})"] * bool(op.address_space)
    words += ["constant" if op.constant else "global", type_text(type)]
    if op.value is not None:
        words.append(constant_text(constant_bits(op.value, type), type))
    elif not op.is_declaration:
        words.append("undef" if op.initializer.is_empty else _initializer_text(op, writer))
    section = "" if op.section is None else f", section {string_text(op.section)}"
    writer.line(" ".join(words) + section + alignment_text(op))


def _initializer_text(op: llvm.Global, writer: IRWriter) -> str:
    *ops, returning = op.initializer.entry.ops
    constants: dict[Value, Partial] = {}
    for inner in ops:
        constant = constants[inner.results[0]] = _constant_of(inner, constants, writer)
        if isinstance(constant, str):
            writer.substitute(inner.results[0], constant)
    return _finished(constants[returning.operands[0]], op.global_type)


def _constant_of(op: Op, constants: dict[Value, Partial], writer: IRWriter) -> Partial:
    match op:
        case llvm.Constant():
            return _spelt(constant_bits(op.value, op.result.type), op.result.type)
        case llvm.Zero() | llvm.Undef() | llvm.Poison():
            return keyword_constant(op)
        case llvm.AddressOf():
            return writer.symbols[op.symbol.root]
        case llvm.GetElementPtr():
            return "getelementptr{} ({})".format(*address_parts(op, writer))
        case llvm.PtrToInt() | llvm.IntToPtr() | llvm.Bitcast():
            opcode = op.name.removeprefix("llvm.")
            return f"{opcode} ({writer.typed(op.operand)} to {type_text(op.result.type)})"
        case llvm.InsertValue():
            return _inserted(op, constants)
    raise op.error("has no form as a constant in LLVM IR, so it cannot be in an initializer")


def _spelt(bits: Any, type: Type) -> Partial:
    if not isinstance(type, llvm.AggregateType):
        return constant_text(bits, type)
    types = member_types(type)
    return list(map(_spelt, [bits] * len(types) if isinstance(bits, int) else bits, types))


def _inserted(op: llvm.InsertValue, constants: dict[Value, Partial]) -> Partial:
    def members_of(constant: Partial, type: Any, is_shared: bool) -> list[Any]:
        if isinstance(constant, str):
            return [constant] * len(member_types(type))
        return list(constant) if is_shared else constant

    # Changing a container that nothing else uses keeps a long chain linear.
    type: Any = op.container.type
    root = members = members_of(constants[op.container], type, op.container.use_count > 1)
    for number in op.position[:-1]:
        type = type.member(number)
        inner = members[number] = members_of(members[number], type, is_shared=True)
        members = inner
    members[op.position[-1]] = constants[op.value]
    return root


def _finished(constant: Partial, type: Type) -> str:
    if isinstance(constant, str):
        return constant
    return aggregate_text(list(map(_finished, constant, member_types(type))), type)
