"""`irkit run`: call one function and print its results."""

import argparse
from collections.abc import Sequence
from typing import Any

import irkit
from irkit.cli.compile import add_optimization_level
from irkit.cli.files import read_input, write_output
from irkit.cli.values import read_argument, result_text
from irkit.core import FunctionLike, IRError, Module
from irkit.core.builtin import FunctionType
from irkit.core.errors import plural, suggestion
from irkit.core.interpret.program import defined_functions

SUMMARY = "call a function and print its results, one a line"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE [ARG ...] [options]"
    parser.epilog = (
        "An ARG is a number (7, -7, 0xff, 1.5e-3, inf, nan, true), or a list of numbers for a "
        "vector, memref or pointer ('[[1, 2], [3, 4]]')."
    )
    parser.add_argument(
        "--entry", default="main", metavar="NAME", help="the function to call (default: main)"
    )
    parser.add_argument(
        "--interpret",
        action="store_true",
        help="use the interpreter, which reports undefined behaviour, and not native code",
    )
    add_optimization_level(parser)


def execute(options: argparse.Namespace) -> int:
    module = read_input(options.file).parse()
    module.verify()
    name = (
        options.entry if options.entry in defined_functions(module) else options.entry.lstrip("@")
    )
    function = _find_function(module, name)
    signature = function.call_type()
    arguments = _read_arguments(options.arguments, signature, function, name)
    if options.interpret:
        program = irkit.interpret(module)
    else:
        program = irkit.jit(module, opt_level=options.opt_level)
    returned = program[name](*arguments)
    results = [returned] if len(signature.outputs) == 1 else returned or ()
    write_output("-", "".join(f"{result_text(result)}\n" for result in results))
    return 0


def _find_function(module: Module, name: str) -> FunctionLike:
    functions = defined_functions(module)
    function = FunctionLike.of(functions[name]) if name in functions else None
    if function is None:
        hint = suggestion(name, functions) or "; name one with --entry"
        raise IRError(f"the module defines no function @{name}{hint}", module.location)
    return function


def _read_arguments(
    texts: Sequence[str], signature: FunctionType, function: FunctionLike, name: str
) -> list[Any]:
    if len(texts) != len(signature.inputs):
        wanted = plural(len(signature.inputs), "argument")
        raise IRError(f"@{name} takes {wanted}, not {len(texts)}", function.location)
    pairs = zip(texts, signature.inputs, strict=True)
    return [read_argument(text, type, number) for number, (text, type) in enumerate(pairs, 1)]
