"""The native side of a call from Python: one entry for each signature, built as LLVM ops.

An entry takes the function's address, the frame of its arguments, and room for its results.
"""

import itertools
from collections.abc import Hashable, Sequence

from irkit.core import Module, Type, Value
from irkit.core.builtin import i8
from irkit.core.evaluation import stored
from irkit.dialects import llvm


def signature_key(function: llvm.Func) -> Hashable:
    """Equal for functions that are called in the same way."""
    return function.function_type, function.convention, function.arg_attrs, function.res_attrs


def build_entry(module: Module, function: llvm.Func, result_count: int) -> llvm.Func:
    """The entry for functions like `function`. Several results are the members of its struct."""
    type = function.function_type
    with module.block:
        entry = llvm.Func.build(module.unique_name("irkit.entry"), [llvm.ptr] * 3)
    entry.location = function.location
    address, arguments, results = entry.arguments
    with entry.body.entry:
        places = zip(_places(arguments, type.parameters), type.parameters, strict=True)
        loaded = [llvm.Load(place, parameter, alignment=1) for place, parameter in places]
        call = llvm.Call.build_indirect(address, type, loaded)
        call.convention = function.convention
        call.arg_attrs, call.res_attrs = function.arg_attrs, function.res_attrs
        values = list(call.results)
        if result_count > 1:
            values = [llvm.ExtractValue.build(values[0], at).result for at in range(result_count)]
        for place, value in zip(_places(results, [v.type for v in values]), values, strict=True):
            llvm.Store(value, place, alignment=1)
        llvm.Return()
    return entry


def _places(frame: Value, types: Sequence[Type]) -> list[Value]:
    offsets = itertools.accumulate((stored(type).byte_size() for type in types), initial=0)
    return [llvm.GetElementPtr.build(frame, i8, [at]).result for at in list(offsets)[:-1]]
