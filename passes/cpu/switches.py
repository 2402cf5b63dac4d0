"""`expand-switches`: later passes then know one kind of conditional."""

from irkit.core import Builder, Rewriter, define_pass
from irkit.core.builtin import index
from irkit.dialects import cube, scf
from irkit.passes.cpu.building import compare, constant


@define_pass()
def expand_switches(kernel: cube.Kernel) -> None:
    """Turns each `scf.index_switch` into nested `scf.if`. LLVM finds the uniform ones again."""
    for switch in kernel.walk(scf.IndexSwitch, post_order=True):
        types = [result.type for result in switch.results]
        otherwise = switch.default_region
        cases = list(zip(switch.cases, switch.case_regions, strict=True))
        for case, chosen in reversed(cases):
            rest = otherwise.entry
            block = otherwise.add_block()
            with Builder.at_end(block, location=switch):
                test = scf.If(compare("eq", switch.selector, constant(case, index)), types)
                scf.Yield(test.results)
            test.then_region.take(chosen)
            test.else_region.insert(rest)
        end = otherwise.entry.terminator
        results = end.operands
        end.erase()
        Rewriter().inline_block(otherwise.entry, switch)
        Rewriter().replace(switch, results)
