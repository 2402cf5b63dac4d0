"""`sccp`: sparse conditional constant propagation."""

from irkit.core import (
    ConstantLike,
    Op,
    Removability,
    Value,
    analyze,
    collector_paused,
    define_pass,
    materialize,
)
from irkit.core.analysis.constants import Constants, KnownConstant
from irkit.core.rewrite.constant_pool import ConstantPools


@define_pass()
def sccp(root: Op) -> None:
    """Replaces values that are constant on every path that can run, across private calls too."""
    with collector_paused:
        pools = ConstantPools(root)
        emptied: dict[Op, None] = {}
        for value, known in analyze(Constants, root).facts.items():
            op = value.op
            if known is None or op is root or (op and ConstantLike in op.interfaces):
                continue
            if value.use_count:
                _replace(value, known, pools)
            if op is not None and not op.regions:
                emptied[op] = None
        is_removable = Removability()
        for op in reversed(emptied):
            if not op.is_used and is_removable(op):
                op.erase()


def _replace(value: Value, known: KnownConstant, pools: ConstantPools) -> None:
    constant = materialize(known.value, value.type, known.origin)
    if constant is None:
        return
    assert value.block is not None and value.block.parent is not None
    constant.location = value.location
    constant.results[0].name = value.name
    value.replace_uses(pools.adopt(constant, value.block.parent).results[0])
