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
        facts = analyze(Constants, root).facts
        constants = {
            value: known for value, known in facts.items() if known and value.op is not root
        }
        pools = ConstantPools(root)
        made = [_replace(value, known, pools) for value, known in constants.items()]
        replaced = [value.op for value in reversed(constants)]
        is_removable = Removability()
        for op in dict.fromkeys(replaced + made):
            if op is not None and not op.regions and not op.is_used and is_removable(op):
                op.erase()


def _replace(value: Value, known: KnownConstant, pools: ConstantPools) -> Op | None:
    """Returns the constant that has taken the value's uses, if one has."""
    if not value.use_count or (value.op and ConstantLike in value.op.interfaces):
        return None
    constant = materialize(known.value, value.type, known.origin)
    if constant is None:
        return None
    assert value.block is not None and value.block.parent is not None
    constant.location = value.location
    constant.results[0].name = value.name
    kept = pools.adopt(constant, value.block.parent)
    value.replace_uses(kept.results[0])
    return kept
