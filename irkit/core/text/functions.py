"""The syntax that function ops share: `@name(%a: i32 {attr}) -> f32 attributes {...} { ... }`."""

from collections.abc import Sequence
from typing import NamedTuple

from irkit.core.builtin import DictAttr, FunctionType
from irkit.core.ir.attribute import Type
from irkit.core.ir.region import Region
from irkit.core.text.lexical import result_types_text
from irkit.core.text.parser import Argument, Parser
from irkit.core.text.printer import Printer

AttributeLists = tuple[DictAttr, ...] | None


class Signature(NamedTuple):
    """The attribute lists are None when every dictionary in them would be empty."""

    type: FunctionType
    argument_attributes: AttributeLists = None
    result_attributes: AttributeLists = None
    is_variadic: bool = False


def parse_signature(
    parser: Parser, allow_variadic: bool = False
) -> tuple[Signature, list[Argument]]:
    """The signature, and the arguments if it names them."""
    arguments: list[Argument] = []
    inputs: list[tuple[Type, DictAttr]] = []
    ellipses: list[int] = []

    def parameter() -> None:
        start = parser.position
        if ellipses:
            raise parser.error("'...' must be the last parameter", ellipses[0])
        if allow_variadic and parser.accept("..."):
            ellipses.append(start)
            return
        argument = parser.typed_argument() if parser.at("%") else None
        inputs.append((argument.type if argument else parser.type(), parser.optional_dictionary()))
        if argument:
            parser.argument_location(argument)
            arguments.append(argument)
        if arguments and len(arguments) != len(inputs):
            raise parser.error("either all parameters have names, or none", start)

    parser.delimited("()", parameter)
    outputs: list[tuple[Type, DictAttr]] = []
    if parser.accept("->"):
        if parser.at("("):
            outputs = parser.delimited("()", lambda: (parser.type(), parser.optional_dictionary()))
        else:
            outputs = [(parser.type(), DictAttr())]
    type = FunctionType(tuple(each for each, _ in inputs), tuple(each for each, _ in outputs))
    return Signature(type, _dictionaries(inputs), _dictionaries(outputs), bool(ellipses)), arguments


def _dictionaries(typed: list[tuple[Type, DictAttr]]) -> AttributeLists:
    found = tuple(dictionary for _, dictionary in typed)
    return found if any(dictionary.names for dictionary in found) else None


def signature_text(printer: Printer, signature: Signature, body: Region) -> str:
    inputs, outputs = signature.type.inputs, signature.type.outputs
    suffixes = _suffixes(signature.argument_attributes, inputs)
    if body.is_empty:
        parameters = [f"{type}{suffix}" for type, suffix in zip(inputs, suffixes, strict=True)]
    else:
        arguments = body.entry.arguments
        if tuple(argument.type for argument in arguments) != inputs:
            raise ValueError("the entry block does not match the signature")
        parameters = list(map(printer.argument, arguments, suffixes))
    text = f"({', '.join(parameters + ['...'] * signature.is_variadic)})"
    if signature.result_attributes:
        results = zip(outputs, _suffixes(signature.result_attributes, outputs), strict=True)
        return f"{text} -> ({', '.join(f'{type}{suffix}' for type, suffix in results)})"
    return f"{text} -> {result_types_text(outputs)}" if outputs else text


def _suffixes(dictionaries: AttributeLists, types: Sequence[Type]) -> list[str]:
    if dictionaries is None:
        return [""] * len(types)
    return [f" {each}" if each.names else "" for each, _ in zip(dictionaries, types, strict=True)]
