"""The options that set up the pass manager."""

import argparse
import sys

from irkit.core import IRError, PassManager, PrintIR, passes
from irkit.core.errors import suggestion


def add_pass_options(parser: argparse.ArgumentParser) -> None:
    running = parser.add_argument_group("running passes")
    running.add_argument(
        "-p",
        "--pass-pipeline",
        action="append",
        default=[],
        metavar="PIPELINE",
        help="the passes to run, such as 'canonicalize,func.func(cse)'; may be repeated",
    )
    running.add_argument(
        "--check-each",
        action="store_true",
        help="interpret the functions after each pass, and fail if a result has changed",
    )
    running.add_argument(
        "--no-verify", action="store_true", help="verify neither the input nor what passes leave"
    )
    running.add_argument("--timing", action="store_true", help="print the time in each pass")
    running.add_argument(
        "--reproducer", metavar="FILE", help="if a pass fails, write a file that shows it again"
    )

    printing = parser.add_argument_group("printing IR as passes run, to standard error")
    for when in ("before", "after"):
        printing.add_argument(
            f"--print-ir-{when}",
            action="extend",
            type=lambda names: names.split(","),
            default=[],
            metavar="PASSES",
            help=f"{when} these passes, named with commas between",
        )
        printing.add_argument(
            f"--print-ir-{when}-all", action="store_true", help=f"{when} every pass"
        )
    printing.add_argument(
        "--print-ir-after-change", action="store_true", help="only after passes that change it"
    )
    printing.add_argument(
        "--print-ir-after-failure", action="store_true", help="only after a pass that fails"
    )
    printing.add_argument(
        "--print-ir-module-scope",
        action="store_true",
        help="the whole module, even if the pass ran on a part",
    )
    printing.add_argument(
        "--print-ir-tree-dir", metavar="FOLDER", help="to a tree of files in this folder instead"
    )


def pass_manager(options: argparse.Namespace) -> PassManager:
    return PassManager(
        options.pass_pipeline,
        verify=not options.no_verify,
        timing=options.timing,
        print_ir=_print_ir(options),
        reproducer=options.reproducer,
        check_each=options.check_each,
    )


def report_unchecked(manager: PassManager) -> None:
    if manager.checker is not None:
        for function, reason in manager.checker.skipped.items():
            print(f"note: --check-each did not run @{function}: {reason}", file=sys.stderr)


def report_timing(manager: PassManager) -> None:
    if manager.timing is not None:
        print(manager.timing, file=sys.stderr)


def _print_ir(options: argparse.Namespace) -> PrintIR | None:
    known = passes.names()
    for name in [*options.print_ir_before, *options.print_ir_after]:
        if name not in known:
            raise IRError(f"there is no pass '{name}'{suggestion(name, known)}")
    printing = PrintIR(
        before=options.print_ir_before_all or options.print_ir_before,
        after=options.print_ir_after_all or options.print_ir_after,
        only_on_change=options.print_ir_after_change,
        only_on_failure=options.print_ir_after_failure,
        module_scope=options.print_ir_module_scope,
        directory=options.print_ir_tree_dir,
    )
    if printing.before or printing.after or printing.only_on_change or printing.only_on_failure:
        return printing
    # Saying only how to print would otherwise print nothing.
    printing.after = True
    return printing if printing.module_scope or printing.directory else None
