"""`merge-copies`: a load whose only use is a store becomes one copy, where the store was."""

from irkit.core import Block, Builder, Op, RecursiveEffects, collector_paused, define_pass
from irkit.core.analysis.aliasing import Alias, Aliasing, may_write_itself
from irkit.core.interfaces.memory import Place, PlainLoad, PlainStore


@define_pass()
def merge_copies(root: Op) -> None:
    """Merges a load and the store of its value, if nothing between them writes or synchronizes."""
    aliasing = Aliasing()
    writers: set[Op] = set()
    with collector_paused:
        for op in root.walk(post_order=True):
            blocks = [block for region in op.regions for block in region]
            writes_inside = [_merge_in(block, writers, aliasing) for block in blocks]
            if may_write_itself(op) or (RecursiveEffects in op.interfaces and any(writes_inside)):
                writers.add(op)


def _merge_in(block: Block, writers: set[Op], aliasing: Aliasing) -> bool:
    """Returns whether the block may write."""
    unchanged: dict[Op | None, Place] = {}
    writes = False
    for op in block.ops:
        if op in writers:
            store = PlainStore.of(op)
            if store and (source := unchanged.get(store.stored_value().op)):
                _merge(op, store, source, aliasing)
            unchanged.clear()
            writes = True
        elif PlainLoad in op.interfaces and (place := aliasing.place_of(op)):
            unchanged[op] = place
    return writes


def _merge(op: Op, store: PlainStore, source: Place, aliasing: Aliasing) -> None:
    value, target = store.stored_value(), store.place()
    load = value.op
    if load is None or target is None or value.use_count > 1:
        return
    may_overlap = aliasing.alias(source, target) is not Alias.NO
    with Builder.before(op, location=op):
        copy = store.build_copy(load, may_overlap=may_overlap)
    if copy is not None:
        op.erase()
        load.erase()
