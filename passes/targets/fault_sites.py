"""`number-fault-sites`: every place where a kernel can fault gets a number to report."""

from irkit.core import FileLocation, Op, define_pass
from irkit.core.builtin import IntegerAttr, i64
from irkit.dialects import cube
from irkit.passes.targets.description import FaultSite

SITE = "cube.site"

_Faulting = cube.CheckIndex | cube.Check | cube.Sync | cube.PlaneOp


@define_pass()
def number_fault_sites(kernel: cube.Kernel) -> None:
    """Numbers checks, barriers and plane ops in `cube.site`. Later copies keep their number."""
    for number, op in enumerate(_faulting_ops(kernel)):
        if op.attributes.get(SITE) is not IntegerAttr(number, i64):
            op.set_attribute(SITE, IntegerAttr(number, i64))


def site_of(op: Op) -> int:
    number = op.attributes.get(SITE)
    if not isinstance(number, IntegerAttr):
        raise op.error("has no fault site; run 'number-fault-sites' first")
    return number.value


def fault_sites_of(root: Op) -> list[FaultSite]:
    """In the order in which `number-fault-sites` numbers them."""
    return [_describe(op) for op in _faulting_ops(root)]


def _faulting_ops(root: Op) -> list[Op]:
    return [op for op in root.walk() if isinstance(op, _Faulting)]


def _describe(op: Op) -> FaultSite:
    position = op.location.position() or FileLocation("", 0)
    site = FaultSite(
        kind="divergence",
        file=position.file,
        line=position.line,
        column=position.column,
        array="",
        axis=0,
        message="",
    )
    if isinstance(op, cube.CheckIndex):
        site.update({"kind": "index", "array": op.array, "axis": op.axis})
    elif isinstance(op, cube.Check):
        site.update({"kind": op.kind.value, "message": op.message})
    else:
        what = "barrier" if isinstance(op, cube.Sync) else "plane op"
        site["message"] = f"only some of the live units reach this {what}"
    return site
