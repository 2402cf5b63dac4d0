"""The command line as a whole: the subcommands, and how they end."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from irkit.cli import opt
from irkit.cli.user_code import load_user_code
from irkit.core import IRError

_SUBCOMMANDS = {"opt": opt}
# What a shell reports for a program that SIGINT or SIGPIPE ended.
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Run `irkit` with these arguments, or the process's own, and return the exit status."""
    options = _parser().parse_args(arguments)
    try:
        for name in options.load:
            load_user_code(name)
        status: int = _SUBCOMMANDS[options.command].execute(options)
    except IRError as error:
        print(error, file=sys.stderr)
        return 1
    return status


def run_as_program() -> NoReturn:
    """`main`, for a process that does nothing else."""
    if sys.argv[1:2] == ["opt"]:
        gc.disable()
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = main()
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = _PIPE_CLOSED
    except KeyboardInterrupt:
        status = _INTERRUPTED
    # The collection at exit passes over frozen objects, so the IR is not taken apart op by op.
    gc.freeze()
    sys.exit(status)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="irkit", description="Transform, run and compile MLIR text."
    )
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, subcommand in _SUBCOMMANDS.items():
        summary = subcommand.SUMMARY
        subparser = subparsers.add_parser(
            name, help=summary, description=summary, allow_abbrev=False
        )
        subparser.add_argument("file", metavar="FILE", help="MLIR text; - is standard input")
        subparser.add_argument(
            "--load",
            action="append",
            default=[],
            metavar="FILE_OR_MODULE",
            help="import Python code that defines dialects or passes; may be repeated",
        )
        subcommand.add_arguments(subparser)
    return parser
