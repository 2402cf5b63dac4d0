"""`irkit opt`: read IR, run passes on it, and print it."""

import argparse
import re
import sys
from collections.abc import Iterator

from irkit.cli.expectations import check_diagnostics
from irkit.cli.files import Input, read_input, require_other_file, write_output
from irkit.cli.pass_options import add_pass_options, pass_manager, report_timing, report_unchecked
from irkit.core import IRError, PassManager, collector_paused, passes

SUMMARY = "run passes on IR and print the result"

_SEPARATOR = "// -----\n"
_SEPARATOR_LINE = re.compile(r"^[ \t]*// -----[ \t\r]*(?:\n|\Z)", re.MULTILINE)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", default="-", metavar="OUT", help="write here, not to standard output"
    )
    parser.add_argument("--generic", action="store_true", help="print ops in the generic form")
    parser.add_argument("--locations", action="store_true", help="print each op's loc(...)")
    parser.add_argument(
        "--allow-unregistered-dialect",
        action="store_true",
        help="accept ops, types and attributes of dialects that are not defined",
    )
    parser.add_argument(
        "--split-input-file",
        action="store_true",
        help="treat the pieces between '// -----' lines as separate inputs",
    )
    parser.add_argument(
        "--verify-diagnostics",
        action="store_true",
        help="succeed only if the errors are those that 'expected-error' comments name",
    )
    add_pass_options(parser)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "\n  ".join(["passes:", *passes.names()])


def execute(options: argparse.Namespace) -> int:
    if options.reproducer:
        require_other_file(options.reproducer, options.file, "--reproducer")
    if options.verify_diagnostics:
        require_other_file(options.output, options.file, "-o with --verify-diagnostics")
    manager = pass_manager(options)
    whole = read_input(options.file)
    transform = _transform_as_expected if options.verify_diagnostics else _transform
    outputs = []
    failed = False
    for piece in _split(whole) if options.split_input_file else [whole]:
        try:
            outputs.append(transform(piece, manager, options))
        except IRError as error:
            print(error, file=sys.stderr)
            outputs.append("")
            failed = True
    report_timing(manager)
    if options.output == "-" or not failed:
        write_output(options.output, _SEPARATOR.join(outputs))
    return 1 if failed else 0


def _split(whole: Input) -> Iterator[Input]:
    line = 1
    for text in _SEPARATOR_LINE.split(whole.text):
        yield Input(whole.name, text, line)
        line += text.count("\n") + 1


def _transform(source: Input, manager: PassManager, options: argparse.Namespace) -> str:
    with collector_paused:
        module = source.parse(allow_unregistered=options.allow_unregistered_dialect)
        manager.run(module)
        report_unchecked(manager)
        return module.to_text(generic=options.generic, locations=options.locations) + "\n"


def _transform_as_expected(source: Input, manager: PassManager, options: argparse.Namespace) -> str:
    try:
        output, diagnostics = _transform(source, manager, options), []
    except IRError as error:
        output, diagnostics = "", error.diagnostics
    check_diagnostics(source, diagnostics)
    return output
