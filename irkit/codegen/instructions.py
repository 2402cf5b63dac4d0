"""The LLVM IR of the ops that compute values or branch."""

from irkit.codegen.spelling import constant_text, type_text
from irkit.codegen.writer import IRWriter, ToLLVMIR
from irkit.core import Op, implements
from irkit.core.builtin import bf16, f32, i32, scalar_type, with_scalar_type
from irkit.dialects import llvm
from irkit.dialects.llvm.values import constant_bits

_FLAG_WORDS = {"exact": "exact", "disjoint": "disjoint", "non_negative": "nneg"}


def flags_text(op: Op) -> str:
    """The op's flags, each after a space."""
    words = []
    for name in op.declaration.fields:
        if name in ("overflow", "fastmath"):
            words += [flag.name for flag in getattr(op, name)]
        elif name in _FLAG_WORDS and getattr(op, name):
            words.append(_FLAG_WORDS[name])
    return "".join(f" {word}" for word in words)


def _opcode(op: Op) -> str:
    return op.name.removeprefix("llvm.") + flags_text(op)


@implements(ToLLVMIR)
def write_constant(op: llvm.Constant, writer: IRWriter) -> None:
    type = op.result.type
    writer.type(type)
    writer.substitute(op.result, constant_text(constant_bits(op.value, type), type))


@implements(ToLLVMIR)
def write_keyword_constant(op: llvm.Zero | llvm.Undef | llvm.Poison, writer: IRWriter) -> None:
    writer.substitute(op.result, keyword_constant(op))


def keyword_constant(op: llvm.Zero | llvm.Undef | llvm.Poison) -> str:
    return "zeroinitializer" if isinstance(op, llvm.Zero) else op.name.removeprefix("llvm.mlir.")


@implements(ToLLVMIR)
def write_address_of(op: llvm.AddressOf, writer: IRWriter) -> None:
    writer.substitute(op.result, writer.symbols[op.symbol.root])


@implements(ToLLVMIR)
def write_binary(op: llvm.Binary, writer: IRWriter) -> None:
    lhs, rhs = op.operands
    writer.assign(op.results[0], f"{_opcode(op)} {writer.typed(lhs)}, {writer[rhs]}")


@implements(ToLLVMIR)
def write_comparison(op: llvm.ICmp | llvm.FCmp, writer: IRWriter) -> None:
    operands = f"{writer.typed(op.lhs)}, {writer[op.rhs]}"
    writer.assign(op.result, f"{_opcode(op)} {op.predicate.name} {operands}")


@implements(ToLLVMIR)
def write_with_typed_operands(
    op: llvm.FNeg | llvm.Select | llvm.Freeze | llvm.ExtractElement | llvm.InsertElement,
    writer: IRWriter,
) -> None:
    writer.assign(op.result, f"{_opcode(op)} {writer.typed(*op.operands)}")


@implements(ToLLVMIR)
def write_conversion(op: llvm.Conversion, writer: IRWriter) -> None:
    (operand,), (result,) = op.operands, op.results
    if isinstance(op, llvm.SIToFP | llvm.UIToFP) and scalar_type(result.type) is bf16:
        _write_integer_to_bfloat(op, writer)
    else:
        writer.assign(result, f"{_opcode(op)} {writer.typed(operand)} to {type_text(result.type)}")


def _write_integer_to_bfloat(op: llvm.SIToFP | llvm.UIToFP, writer: IRWriter) -> None:
    """LLVM goes through f32 and rounds twice, so low bits are first folded into a sticky one."""
    type, value = op.operand.type, writer[op.operand]
    width, kept = op.source.bit_width, 20

    def apply(opcode: str, lhs: str | int, rhs: str | int) -> str:
        texts = [constant_text(x, type) if isinstance(x, int) else x for x in (lhs, rhs)]
        return writer.temporary(f"{opcode} {writer.type(type)} {', '.join(texts)}")

    if width > kept:
        magnitude = value
        if isinstance(op, llvm.SIToFP):
            magnitude = apply("xor", value, apply("ashr", value, width - 1))
        nonzero = f"{writer.type(type)} {apply('or', magnitude, 1)}"
        zeros = writer.temporary(f"call {writer.type(type)} @llvm.ctlz({nonzero}, i1 true)")
        dropped = apply("lshr", op.source.mask >> kept, zeros)
        sticky = apply("add", apply("and", value, dropped), dropped)
        value = apply("and", apply("or", value, sticky), apply("xor", dropped, op.source.mask))
    single = writer.type(with_scalar_type(type, f32))
    exact = writer.temporary(f"{_opcode(op)} {writer.type(type)} {value} to {single}")
    writer.assign(op.result, f"fptrunc {single} {exact} to {type_text(op.result.type)}")


@implements(ToLLVMIR)
def write_shuffle(op: llvm.ShuffleVector, writer: IRWriter) -> None:
    lanes = ", ".join(f"i32 {'poison' if lane < 0 else lane}" for lane in op.mask)
    mask = f"{type_text(op.result.type.with_element(i32))} "
    mask += f"<{lanes}>" if any(op.mask) else "zeroinitializer"
    writer.assign(op.result, f"shufflevector {writer.typed(*op.operands)}, {mask}")


@implements(ToLLVMIR)
def write_member_access(op: llvm.ExtractValue | llvm.InsertValue, writer: IRWriter) -> None:
    position = ", ".join(map(str, op.position))
    writer.assign(op.result, f"{_opcode(op)} {writer.typed(*op.operands)}, {position}")


@implements(ToLLVMIR)
def write_return(op: llvm.Return, writer: IRWriter) -> None:
    writer.assign(None, f"ret {writer.typed(*op.values) or 'void'}")


@implements(ToLLVMIR)
def write_unreachable(op: llvm.Unreachable, writer: IRWriter) -> None:
    writer.assign(None, "unreachable")


@implements(ToLLVMIR)
def write_br(op: llvm.Br, writer: IRWriter) -> None:
    writer.assign(None, f"br {writer.labels(op, [0])[0]}")


def _weights_text(op: llvm.CondBr | llvm.Switch, numbers: list[int]) -> str:
    if not op.branch_weights:
        return ""
    weights = ", ".join(f"i32 {op.branch_weights[number]}" for number in numbers)
    return f', !prof !{{!"branch_weights", {weights}}}'


@implements(ToLLVMIR)
def write_cond_br(op: llvm.CondBr, writer: IRWriter) -> None:
    labels = ", ".join(writer.labels(op, [0, 1]))
    writer.assign(None, f"br {writer.typed(op.condition)}, {labels}{_weights_text(op, [0, 1])}")


@implements(ToLLVMIR)
def write_switch(op: llvm.Switch, writer: IRWriter) -> None:
    # LLVM takes each value once, and it is the first case that counts.
    cases: dict[int, int] = {}
    for number, value in enumerate(op.values, 1):
        cases.setdefault(value, number)
    numbers = [0, *cases.values()]
    default, *labels = writer.labels(op, numbers)
    type = writer.type(op.flag.type)
    rows = " ".join(f"{type} {value}, {label}" for value, label in zip(cases, labels, strict=True))
    weights = _weights_text(op, numbers)
    writer.assign(None, f"switch {writer.typed(op.flag)}, {default} [{rows}]{weights}")
