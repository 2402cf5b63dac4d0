"""`irkit compile`: write LLVM IR, assembly or an object file."""

import argparse
from pathlib import Path

import irkit
from irkit.cli.files import is_terminal, read_input, require_other_file, write_output
from irkit.core import IRError

SUMMARY = "compile IR to LLVM IR, assembly or an object file"

_KIND_BY_SUFFIX = {".ll": "llvm", ".o": "obj", ".obj": "obj"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", default="-", metavar="OUT", help="write here, not to standard output"
    )
    parser.add_argument(
        "--emit",
        choices=["llvm", "asm", "obj"],
        help="what to write (default: llvm if OUT ends in .ll, obj if in .o, else asm)",
    )
    parser.add_argument(
        "--target",
        metavar="TRIPLE",
        help="such as aarch64-linux-gnu or sm_90 (default: the module's own, or this machine)",
    )
    add_optimization_level(parser)


def add_optimization_level(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-O",
        dest="opt_level",
        type=int,
        choices=range(4),
        default=2,
        help="how much LLVM optimizes (default: 2)",
    )


def execute(options: argparse.Namespace) -> int:
    emit = options.emit or _KIND_BY_SUFFIX.get(Path(options.output).suffix, "asm")
    if emit == "obj" and is_terminal(options.output):
        raise IRError("an object file cannot be shown in a terminal; name a file with -o")
    require_other_file(options.output, options.file, "-o")
    module = read_input(options.file).parse()
    code = irkit.compile(module, target=options.target, emit=emit, opt_level=options.opt_level)
    write_output(options.output, code)
    return 0
