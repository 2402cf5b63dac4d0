"""Arguments and results as text: numbers, and lists of them in brackets."""

import importlib
from typing import Any

from irkit.core import IRError, Type
from irkit.core.builtin import FloatType, IntegralType, MemRefType, VectorType, scalar_type
from irkit.core.evaluation import HostType, dtype_names
from irkit.core.location import SourceFile
from irkit.core.text.scanner import Scanner, token

_boolean = token(r"(?i:(true|false))\b")
_integer = token(r"([+-]?)(?:0[xX]([0-9A-Fa-f]+)|([0-9]{1,4000}))(?![\w.])")
_bits = token(r"(0[xX][0-9A-Fa-f]+)\b")
_float = token(r"(?i:([+-]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?|inf(?:inity)?|nan)))")


def read_argument(text: str, type: Type, number: int) -> Any:
    """The Python value that `text` stands for, as the argument for a parameter of `type`."""
    scanner = Scanner(SourceFile(f"<argument {number}>", text))
    try:
        value = _read_value(scanner, type)
    except IRError as error:
        raise scanner.located(error, 0) from None
    if scanner.peek():
        raise scanner.expected("the end")
    return value


def result_text(value: Any) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(result_text, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _read_value(scanner: Scanner, type: Type) -> Any:
    if isinstance(type, VectorType):
        return tuple(_read_lists(scanner, type.element_type, rank=1))
    if isinstance(type, MemRefType):
        return _read_array(scanner, type.element_type, type.rank)
    pointee = getattr(type, "pointee", None)
    if isinstance(pointee, Type):
        return _read_array(scanner, scalar_type(pointee), rank=1)
    return _read_number(scanner, type)


def _read_lists(scanner: Scanner, element: Type, rank: int) -> Any:
    if rank == 0:
        return _read_number(scanner, element)
    return scanner.delimited("[]", lambda: _read_lists(scanner, element, rank - 1))


def _read_array(scanner: Scanner, element: Type, rank: int) -> Any:
    import numpy

    names = dtype_names(element)
    if not names:
        raise IRError(f"no NumPy array holds {element}")
    if names[0] not in numpy.sctypeDict:
        _import_more_dtypes(element)
    lists = _read_lists(scanner, element, rank)
    try:
        return numpy.array(lists, dtype=names[0], ndmin=rank)
    except ValueError:
        raise IRError("the rows of an array must have the same length") from None


def _import_more_dtypes(element: Type) -> None:
    try:
        importlib.import_module("ml_dtypes")
    except ModuleNotFoundError:
        raise IRError(f"an array of {element} needs the package ml_dtypes") from None


def _read_number(scanner: Scanner, type: Type) -> Any:
    start = scanner.position
    if isinstance(type, FloatType):
        return _read_float(scanner, type)
    if found := scanner.take(_boolean):
        value: int | float = found[1].lower() == "true"
    elif found := scanner.take(_integer):
        sign, hexadecimal, decimal = found.groups()
        value = int(sign + decimal) if decimal else int(sign + hexadecimal, 16)
    elif isinstance(type, IntegralType):
        raise scanner.error(f"expected an integer for {type}")
    else:
        value = float(scanner.require(_float, f"a number for {type}")[1])
    host = HostType.of(type)
    if host is None or not isinstance(type, IntegralType):
        return value
    try:
        # Here, and not in the call, since NumPy would not take 255 as an int8.
        return host.to_python(host.from_python(value))
    except IRError as error:
        raise scanner.located(error, start) from None


def _read_float(scanner: Scanner, type: FloatType) -> float:
    """As in MLIR text, a hexadecimal number gives the bits."""
    start = scanner.position
    if found := scanner.take(_bits):
        bits = int(found[1], 16)
        if bits >> type.bit_width:
            raise scanner.error(f"{found[1]} has more bits than {type}", start)
        return type.format.decode(bits)
    literal = scanner.require(_float, f"a number for {type}")[1]
    return type.normalize(type.format.read_decimal(literal))
