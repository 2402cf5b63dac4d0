"""The command line as a whole: the subcommands, and how they end."""

import argparse
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from irkit.cli import compile, opt, run
from irkit.cli.user_code import load_user_code
from irkit.core import IRError

_SUBCOMMANDS = {"opt": opt, "run": run, "compile": compile}
# What a shell reports for a program that SIGINT or SIGPIPE ended.
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Run `irkit` with these arguments, or the process's own, and return the exit status."""
    options = _read_options(arguments)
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
    _prepare_process()
    try:
        status = main()
    except BrokenPipeError:
        status = _PIPE_CLOSED
    except KeyboardInterrupt:
        status = _INTERRUPTED
    try:
        sys.stdout.flush()
    except OSError:
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = status or 1
    # The collection at exit passes over frozen objects, so the IR is not taken apart op by op.
    gc.freeze()
    sys.exit(status)


def _prepare_process() -> None:
    for stream, errors in [(sys.stdout, "surrogateescape"), (sys.stderr, "backslashreplace")]:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors)
    if sys.argv[1:2] == ["run"]:
        # Python's handlers would wait for native code to return, which it may never do.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if hasattr(signal, "SIGPIPE"):
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    else:
        gc.disable()


def _read_options(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    # argparse would take -inf and -0x10 for options, so what it leaves over is the ARGs of `run`.
    options, others = parser.parse_known_args(arguments)
    options.arguments = [word for word in others if word != "--"]
    takes_arguments = options.command == "run"
    unknown = [word for word in options.arguments if word.startswith("--") or not takes_arguments]
    if unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    return options


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="irkit", description="Transform, run and compile MLIR text."
    )
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="print the version")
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


class _PrintVersion(argparse.Action):
    """Unlike argparse's own action, it finds the version only when asked, which is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *given: object) -> None:
        import importlib.metadata

        print("irkit", importlib.metadata.version("irkit"))
        parser.exit()
