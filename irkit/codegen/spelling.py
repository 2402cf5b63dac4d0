"""How LLVM IR spells names, types and constants."""

import functools
import re

from irkit.core import IRError, Type
from irkit.core.builtin import FloatType, IntegerType, VectorType, i8
from irkit.core.builtin.float_formats import double_bits
from irkit.dialects import llvm
from irkit.dialects.llvm.values import Bits, member_types

# LLVM's time grows faster than the width, up to hours.
WIDEST_INTEGER = 4096
MOST_LANES = 8192

_FLOATS = {
    "f16": "half",
    "bf16": "bfloat",
    "f32": "float",
    "f64": "double",
    "f80": "x86_fp80",
    "f128": "fp128",
}
_NEEDS_ESCAPE = re.compile(rb"[^ !#-\[\]-~]")
is_plain_name = re.compile(r"[A-Za-z_][A-Za-z0-9_.]*").fullmatch


def string_text(text: str | bytes) -> str:
    data = text.encode(errors="surrogateescape") if isinstance(text, str) else text
    return '"' + _NEEDS_ESCAPE.sub(lambda byte: b"\\%02X" % byte[0][0], data).decode() + '"'


def global_text(name: str) -> str:
    return "@" + (name if is_plain_name(name) else string_text(name))


@functools.lru_cache(maxsize=1024)
def type_text(type: Type) -> str:
    match type:
        case IntegerType(width) if width > WIDEST_INTEGER:
            raise IRError(f"native code takes integers of up to {WIDEST_INTEGER} bits, not {type}")
        case IntegerType(width) if llvm.is_compatible(type):
            return f"i{width}"
        case FloatType(name) if name in _FLOATS:
            return _FLOATS[name]
        case VectorType() if llvm.is_compatible(type):
            scale = "vscale x " if type.scalable else ""
            return f"<{scale}{type.element_count} x {type_text(type.element_type)}>"
        case llvm.PointerType(space):
            return f"ptr addrspace({space})" if space else "ptr"
        case llvm.ArrayType(length, element):
            return f"[{length} x {type_text(element)}]"
        case llvm.StructType(members):
            return _bracketed(", ".join(map(type_text, members)), type)
        case llvm.FuncType(result, parameters, variadic):
            listed = [*map(type_text, parameters)] + ["..."] * variadic
            return f"{type_text(result)} ({', '.join(listed)})"
        case llvm.VoidType():
            return "void"
    raise IRError(f"LLVM IR has no type {type}")


def _bracketed(members: str, type: Type) -> str:
    if isinstance(type, llvm.StructType):
        return f"<{{ {members} }}>" if type.packed else f"{{ {members} }}"
    return f"<{members}>" if isinstance(type, VectorType) else f"[{members}]"


def aggregate_text(members: list[str], type: Type) -> str:
    """A constant array, struct or vector, from the text of each member."""
    typed = zip(map(type_text, member_types(type)), members, strict=True)
    return _bracketed(", ".join(map(" ".join, typed)), type)


def constant_text(bits: Bits, type: Type) -> str:
    if isinstance(type, IntegerType | FloatType):
        assert isinstance(bits, int)
        return _float_text(bits, type) if isinstance(type, FloatType) else str(bits)
    if bits == 0:
        return "null" if isinstance(type, llvm.PointerType) else "zeroinitializer"
    if isinstance(bits, bytes) and getattr(type, "element_type", None) is i8:
        return "c" + string_text(bits)
    if isinstance(bits, int) and isinstance(type, VectorType):
        return f"splat ({type_text(type.element_type)} {constant_text(bits, type.element_type)})"
    types = member_types(type)
    if isinstance(bits, int):
        return aggregate_text([constant_text(bits, types[0])] * len(types) if types else [], type)
    return aggregate_text(list(map(constant_text, bits, types)), type)


def _float_text(bits: int, type: FloatType) -> str:
    match type.name:
        case "f16":
            return f"0xH{bits:04X}"
        case "bf16":
            return f"0xR{bits:04X}"
        case "f80":
            return f"0xK{bits:020X}"
        case "f128":
            return f"0xL{bits % (1 << 64):016X}{bits >> 64:016X}"
        case _:
            return f"0x{double_bits(type.format.decode(bits)):016X}"


@functools.lru_cache(maxsize=1024)
def scalar_count(type: Type) -> int:
    """How many numbers and pointers a value of `type` is made of."""
    match type:
        case llvm.ArrayType(length, element):
            return length * max(scalar_count(element), 1)
        case llvm.StructType(members):
            return sum(map(scalar_count, members))
        case VectorType():
            return type.element_count
        case _:
            return 1
