"""`sccp`: sparse conditional constant propagation."""

from irkit.core import (
    Builder,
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
from irkit.core.interfaces.signatures import EditableSignature


@define_pass()
def sccp(root: Op) -> None:
    """Replaces values that are constant on every path that can run, across private calls too."""
    with collector_paused:
        facts = analyze(Constants, root).facts
        constants = {
            value: known for value, known in facts.items() if known and value.op is not root
        }
        made = [_replace(value, known) for value, known in constants.items() if _may_replace(value)]
        replaced = [value.op for value in reversed(constants)]
        is_removable = Removability()
        for op in dict.fromkeys(replaced + made):
            if op is not None and not op.regions and not op.is_used and is_removable(op):
                op.erase()


def _may_replace(value: Value) -> bool:
    op = value.op
    if not value.use_count or (op and ConstantLike in op.interfaces):
        return False
    # A call that must stay as it is, as a guaranteed tail call, must also have its result used.
    call = EditableSignature.of(op) if op else None
    return call is None or call.can_edit_signature()


def _replace(value: Value, known: KnownConstant) -> Op | None:
    """Returns the constant that has taken the value's uses, if a dialect has one for it."""
    constant = materialize(known.value, value.type, known.origin)
    if constant is None:
        return None
    assert value.block is not None
    constant.location = value.location
    constant.results[0].name = value.name
    builder = Builder.before(value.op) if value.op else Builder.at_start(value.block)
    value.replace_uses(builder.insert(constant).results[0])
    return constant
