"""Room for a function with several blocks, inside regions that can have only one."""

from irkit.core import Builder, Op, implements
from irkit.core.interfaces.inlining import Encloser
from irkit.dialects.scf.conditional import If
from irkit.dialects.scf.dialect import Yield
from irkit.dialects.scf.execute_region import ExecuteRegion
from irkit.dialects.scf.for_loop import For
from irkit.dialects.scf.index_switch import IndexSwitch
from irkit.dialects.scf.parallel import Parallel, Reduce
from irkit.dialects.scf.while_loop import While


@implements(Encloser)
def enclose_in_execute_region(
    holder: If | IndexSwitch | For | While | Parallel | Reduce, op: Op
) -> None:
    with Builder.before(op, location=op):
        scope = ExecuteRegion.build([result.type for result in op.results])
    for result, output in zip(op.results, scope.outputs, strict=True):
        output.name = result.name
        result.replace_uses(output)
    with Builder.at_end(scope.body.entry, location=op) as builder:
        builder.insert(op)
        Yield(op.results)
