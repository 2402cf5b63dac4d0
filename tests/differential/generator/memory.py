"""Statements on memory. It is filled before it is offered, and every index is in bounds."""

import itertools
import math
from dataclasses import replace

from generator.body import listed, types_of
from generator.operands import below, condition, operand, outcome
from generator.structured import guarded
from generator.types import I32, INDEX, MACHINE_INTEGERS, MemRef, any_row
from generator.vectors import first_lanes, mask

_SHAPES = ((), (), (1,), (2,), (3,), (4,), (6,), (9,), (2, 2), (2, 3))
_ATOMIC_KINDS = ("addi", "andi", "ori", "maxs", "minu", "assign")


def memory_statement(body):
    """A few accesses to one memref, and perhaps to a new view of it."""
    target = body.choose(is_memref)
    if target is None or body.chance(0.1):
        target = allocate(body, body.random.choice(body.unit.scalars))
        body.offer(target)
    targets = [target]
    make_view = body.random.choice((_subview, _subview, _reshape, _either, _copy))
    if body.chance(0.4) and (view := make_view(body, target)):
        body.offer(view)
        targets += [view, view]
    statements = {**_READING, **_WRITING} if body.may_write else _READING
    for access in body.random.choices(list(statements), statements.values(), k=len(targets)):
        access(body, body.random.choice(targets))


def is_memref(type):
    return isinstance(type, MemRef)


def allocate(body, element, shapes=_SHAPES):
    """Memory that holds no poison: a global, or a new allocation that is filled."""
    known = [each for each in body.unit.globals if each.type.element == element]
    if known and body.chance(0.7):
        chosen = body.random.choice(known)
        return body.temporary(f"memref.get_global {chosen} : {chosen.type}", chosen.type)
    type = MemRef(element, body.random.choice(shapes))
    buffer = _uninitialized(body, type)
    _fill(body, buffer)
    return buffer


def _uninitialized(body, type, sizes=""):
    if body.chance(0.7):
        return body.temporary(f"memref.alloca({sizes}) : {type}", type)
    buffer = body.temporary(f"memref.alloc({sizes}) : {type}", type)
    body.cleanups.append(f"memref.dealloc {buffer} : {type}")
    return buffer


def _fill(body, buffer):
    type = buffer.type
    if len(type.shape) == 1 and type.shape[0] > 3:
        _fill_by_loop(body, buffer, body.constant(type.shape[0], INDEX))
        return
    numbers = [body.constant(number, INDEX) for number in range(max(type.shape, default=0))]
    for indices in itertools.product(*(numbers[:size] for size in type.shape)):
        body.write(
            f"memref.store {operand(body, type.element)}, {_place(buffer, indices)} : {type}"
        )


def _fill_by_loop(body, buffer, size):
    counter = body.fresh(INDEX)
    body.write(
        f"scf.for {counter} = {body.constant(0, INDEX)} to {size} step {body.constant(1, INDEX)} {{"
    )
    with body.scope([counter]):
        value = outcome(body, buffer.type.element)
        body.leave(f"memref.store {value}, {buffer}[{counter}] : {buffer.type}")
    body.write("}")


def row(body, element):
    """Any one-dimensional memory of `element`s, as the type that forgets size and layout."""
    found = body.choose(
        lambda type: is_memref(type) and type.element == element and len(type.shape) == 1
    )
    if found is None:
        found = allocate(body, element, ((2,), (3,), (5,)))
        body.offer(found)
    return _forget_layout(body, found)


def _forget_layout(body, buffer):
    type = any_row(buffer.type.element)
    return buffer if buffer.type == type else body.cast("memref.cast", buffer, type)


def _size(body, buffer, axis):
    """A Python number, or a value if the size is dynamic."""
    return buffer.type.shape[axis] or body.temporary(
        f"memref.dim {buffer}, {body.constant(axis, INDEX)} : {buffer.type}", INDEX
    )


def _place(buffer, indices):
    return f"{buffer}[{listed(indices)}]"


def _any_place(body, buffer):
    axes = range(len(buffer.type.shape))
    return _place(buffer, [below(body, _size(body, buffer, axis), constants=0.7) for axis in axes])


def load(body, buffer):
    text = f"memref.load {_any_place(body, buffer)} : {buffer.type}"
    return body.define(text, buffer.type.element)


def contents(body, buffer):
    """A value that depends on one element, or on all of a row of integers."""
    element = buffer.type.element
    if len(buffer.type.shape) != 1 or element.is_float or body.chance(0.5):
        return load(body, buffer)
    zero, one = body.constant(0, INDEX), body.constant(1, INDEX)
    size = _size(body, buffer, 0)
    size = body.constant(size, INDEX) if isinstance(size, int) else size
    counter, total, result = body.fresh_all([INDEX, element, element])
    carried = f"iter_args({total} = {body.constant(0, element)}) -> ({element})"
    body.assign([result], f"scf.for {counter} = {zero} to {size} step {one} {carried} {{")
    with body.scope():
        value = body.temporary(f"memref.load {buffer}[{counter}] : {buffer.type}", element)
        body.leave(f"scf.yield {body.binary('arith.subi', value, total)} : {element}")
    body.write("}")
    return result


def _store(body, buffer):
    value = operand(body, buffer.type.element)
    body.write(f"memref.store {value}, {_any_place(body, buffer)} : {buffer.type}")


def _revisit(body, buffer):
    """Two accesses to one place, with something between them that may write there."""
    element, place = buffer.type.element, f"{_any_place(body, buffer)} : {buffer.type}"
    if body.chance(0.5):
        body.define(f"memref.load {place}", element)
    else:
        body.write(f"memref.store {operand(body, element)}, {place}")
    if body.chance(0.3):
        body.statements(1)
    else:
        alias = body.choose(lambda type: is_memref(type) and type.element == element)
        body.random.choice((_store, _store, _atomic, _vector_access))(body, alias)
    body.define(f"memref.load {place}", element)


def _guarded_load(body, buffer):
    if len(buffer.type.shape) == 1:
        position = below(body, 12, constants=0.3)
        in_bounds = body.compare("ult", position, _size(body, buffer, 0))
        text = f"memref.load {buffer}[{position}] : {buffer.type}"
        guarded(body, in_bounds, text, otherwise=operand(body, buffer.type.element))


def _move(body, buffer):
    """A load whose only use is a store, with perhaps a write between them."""
    element = buffer.type.element
    target = body.choose(lambda type: is_memref(type) and type.element == element)
    value = body.temporary(f"memref.load {_any_place(body, buffer)} : {buffer.type}", element)
    if body.chance(0.4):
        _store(body, body.choose(is_memref))
    body.write(f"memref.store {value}, {_any_place(body, target)} : {target.type}")


def _atomic(body, buffer):
    element = buffer.type.element
    if element in MACHINE_INTEGERS and not element.is_index:
        kind, value = body.random.choice(_ATOMIC_KINDS), operand(body, element)
        place, types = _any_place(body, buffer), types_of([value, buffer])
        text = f"memref.atomic_rmw {kind} {value}, {place} : ({types}) -> {element}"
        body.offer(body.temporary(text, element))


def _copy(body, buffer):
    type = buffer.type
    # MLIR copies by the element's size in whole bytes, which is not its stride for other widths.
    if type.element.width not in (8, 16, 32, 64):
        return None
    sizes = [_size(body, buffer, axis) for axis, size in enumerate(type.shape) if size is None]
    copy = _uninitialized(body, MemRef(type.element, type.shape), listed(sizes))
    body.write(f"memref.copy {buffer}, {copy} : {type} to {copy.type}")
    return copy


def _subview(body, buffer):
    type = buffer.type
    if not type.shape or None in type.shape:
        return None
    starts, sizes, steps = [], [], []
    for extent in type.shape:
        starts.append(body.random.randrange(extent))
        steps.append(body.random.choice((1, 1, 2)))
        sizes.append(body.random.randint(1, len(range(starts[-1], extent, steps[-1]))))
    strides = tuple(map(math.prod, zip(type.all_strides, steps, strict=True)))
    offset = sum(map(math.prod, zip(type.all_strides, starts, strict=True)))
    view = MemRef(type.element, tuple(sizes), strides, None)
    if starts[0] and body.chance(0.4):
        starts[0] = below(body, starts[0] + 1)
    elif type.offset is not None:
        view = replace(view, offset=type.offset + offset)
    ranges = f"[{listed(starts)}] [{listed(sizes)}] [{listed(steps)}]"
    return body.temporary(f"memref.subview {buffer}{ranges} : {type} to {view}", view)


def _reshape(body, buffer):
    type = buffer.type
    if not type.is_plain or not type.shape:
        return None
    count = math.prod(type.shape)
    if len(type.shape) == 2:
        view = MemRef(type.element, (count,))
        text = f"memref.collapse_shape {buffer} [[0, 1]] : {type} into {view}"
    elif count in (4, 6):
        view = MemRef(type.element, (2, count // 2))
        shape = f"output_shape [{listed(view.shape)}]"
        text = f"memref.expand_shape {buffer} [[0, 1]] {shape} : {type} into {view}"
    else:
        view = MemRef(type.element, (count,), (-1,), count - 1)
        layout = f"offset: [{count - 1}], sizes: [{count}], strides: [-1]"
        text = f"memref.reinterpret_cast {buffer} to {layout} : {type} to {view}"
    return body.temporary(text, view)


def _either(body, buffer):
    """A pointer that may alias two objects."""
    if len(buffer.type.shape) != 1:
        return None
    first, second = _forget_layout(body, buffer), row(body, buffer.type.element)
    return body.select(condition(body), first, second)


def _vector_access(body, buffer):
    type = buffer.type
    fitting = [each for each in body.unit.vectors if each.scalar == type.element]
    if not fitting or len(type.shape) != 1 or type.all_strides != (1,) or None in type.shape:
        return
    vector, size = body.random.choice(fitting), type.shape[0]
    stores = body.may_write and body.chance(0.5)
    if vector.lanes <= size and body.chance(0.6):
        place = _place(buffer, [below(body, size - vector.lanes + 1)])
        if stores:
            body.write(f"vector.store {operand(body, vector)}, {place} : {type}, {vector}")
        else:
            body.define(f"vector.load {place} : {type}, {vector}", vector)
        return
    if body.chance(0.5):
        # The lanes that are off are past the end.
        start = below(body, size)
        on = first_lanes(body, body.binary("arith.subi", body.constant(size, INDEX), start), vector)
        name, place, types = "maskedstore" if stores else "maskedload", f"{buffer}[{start}]", [type]
    else:
        offsets = below(body, size, I32.with_lanes(vector.lanes), constants=0)
        on = mask(body, vector)
        name, types = "scatter" if stores else "gather", [type, offsets.type]
        place = f"{buffer}[{body.constant(0, INDEX)}][{offsets}]"
    types += [on.type, vector]
    text = f"vector.{name} {place}, {on}, {operand(body, vector)} : {listed(types)}"
    if stores:
        body.write(text)
    else:
        body.define(f"{text} into {vector}", vector)


_READING = {load: 6, _guarded_load: 1, _vector_access: 8}
_WRITING = {_store: 6, _revisit: 4, _move: 2, _atomic: 1}
