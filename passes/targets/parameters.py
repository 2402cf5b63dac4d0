"""Describing the parameters of a kernel."""

from irkit.core import EffectKind, Value, own_effects, region_edges
from irkit.dialects import cube
from irkit.passes.targets.description import Parameter


def parameters_of(kernel: cube.Kernel) -> list[Parameter]:
    return [_describe(argument) for argument in kernel.arguments]


def _describe(argument: Value) -> Parameter:
    name = argument.name or f"arg{argument.index}"
    type = argument.type
    if not isinstance(type, cube.BufferType):
        return Parameter(name=name, type=str(type), shape=None, contiguous=False, written=False)
    return Parameter(
        name=name,
        type=str(type.element_type),
        shape=list(type.shape),
        contiguous=type.contiguous,
        written=may_be_written(argument),
    )


def may_be_written(buffer: Value) -> bool:
    """Follows every view and pointer that is made from `buffer`."""
    seen = {buffer}
    pending = [buffer]
    while pending:
        value = pending.pop()
        for user in value.users:
            holder = user.parent_op if user.next is None else user
            if holder is not None and holder.regions:
                derived = [
                    receiver
                    for edge in region_edges(holder)
                    for operand, receiver in zip(edge.operands, edge.inputs, strict=False)
                    if operand is value
                ]
            elif isinstance(user, cube.AtomicLoad):
                continue
            else:
                effects = own_effects(user)
                if effects is None or any(each.kind is not EffectKind.READ for each in effects):
                    return True
                derived = list(user.results)
            for each in derived:
                if each not in seen and isinstance(each.type, cube.BufferType | cube.PointerType):
                    seen.add(each)
                    pending.append(each)
    return False
