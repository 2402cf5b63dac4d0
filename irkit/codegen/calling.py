"""A native function as a Python callable, which takes and gives what the interpreter's does."""

import ctypes
import itertools
import struct
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from irkit.codegen.frames import Frame, python_type
from irkit.core import IRError, Type, TypeConverter, nested_attributes
from irkit.core.builtin import (
    FunctionType,
    IndexType,
    VectorType,
    index,
    is_number_type,
    scalar_type,
)
from irkit.core.evaluation import HostType
from irkit.core.interpret import host
from irkit.dialects import llvm
from irkit.passes.to_llvm import ToLLVMType

# Runs the function on packed arguments, and leaves the results in the given memory.
Invoke = Callable[[bytes, Any], None]


def frame_types(type: Type, converter: TypeConverter) -> list[Type]:
    """The types that `type` is lowered to, stopping at numbers so that they keep their meaning."""
    scalar = scalar_type(type)
    if is_number_type(scalar) and not isinstance(scalar, IndexType):
        return [type]
    lowered = _lowered_once(type, converter)
    if lowered == [type]:
        return lowered
    return [inner for each in lowered for inner in frame_types(each, converter)]


def _lowered_once(type: Type, converter: TypeConverter) -> list[Type]:
    convertible = ToLLVMType.of(type)
    lowered = convertible.convert(converter) if convertible else type
    return [lowered] if isinstance(lowered, Type) else list(lowered)


class _Passing(NamedTuple):
    """How one parameter or result crosses over, and the values of the frame that it is."""

    host: HostType
    span: slice


def _host_type(type: Type, converter: TypeConverter) -> HostType:
    """A type that Python does not know passes as what it is lowered to; several as a tuple."""
    if isinstance(type, VectorType) and not is_number_type(type.element_type):
        raise IRError(f"a {type} cannot pass between Python and native code")
    if found := HostType.of(type):
        _require_wide_elements(type, converter)
        return found
    lowered = _lowered_once(type, converter)
    if len(lowered) == 1:
        return _host_type(lowered[0], converter)
    return _Several(_passings(lowered, converter))  # type: ignore[return-value]


def _require_wide_elements(type: Type, converter: TypeConverter) -> None:
    """Indices in an array from Python have 64 bits, and would be read as halves."""
    width = converter.target.index_width
    if width != 64 and scalar_type(type) is not index and index in nested_attributes([type]):
        raise IRError(f"a {type} cannot pass to or from Python where an index has {width} bits")


class _Several(NamedTuple):
    parts: list[_Passing]

    def native_arguments(self, value: Any) -> Sequence[Any]:
        if not isinstance(value, tuple | list) or len(value) != len(self.parts):
            raise IRError(f"expected a tuple of {len(self.parts)}, but got {value!r}")
        pairs = zip(self.parts, value, strict=True)
        return [native for part, each in pairs for native in part.host.native_arguments(each)]

    def from_native(self, values: Sequence[Any], arguments: Sequence[Any]) -> Any:
        return tuple([part.host.from_native(values[part.span], arguments) for part in self.parts])


def _passings(types: Sequence[Type], converter: TypeConverter) -> list[_Passing]:
    ends = itertools.accumulate((len(converter.expand(type)) for type in types), initial=0)
    spans = itertools.starmap(slice, itertools.pairwise(ends))
    return [_Passing(_host_type(t, converter), span) for t, span in zip(types, spans, strict=True)]


def _is_read_only(argument: Any) -> bool:
    if isinstance(argument, tuple | list):
        return any(map(_is_read_only, argument))
    return hasattr(argument, "ctypes") and not argument.flags.writeable


def _holds_pointer(type: Type) -> bool:
    if isinstance(type, llvm.StructType):
        return any(map(_holds_pointer, type.members))
    if isinstance(type, llvm.ArrayType):
        return _holds_pointer(type.element_type)
    return isinstance(type, llvm.PointerType)


def python_callable(
    name: str,
    type: FunctionType,
    converter: TypeConverter,
    read_only: frozenset[int],
    invoke: Invoke,
) -> Callable[..., Any]:
    """`read_only` numbers the lowered parameters that the function never writes through."""
    inputs = [each for input in type.inputs for each in frame_types(input, converter)]
    outputs = [each for output in type.outputs for each in frame_types(output, converter)]
    parameters, results = _passings(type.inputs, converter), _passings(type.outputs, converter)
    argument_frame, result_frame = Frame(inputs), Frame(outputs)
    result_memory = ctypes.c_char * result_frame.size
    to_native = [parameter.host.native_arguments for parameter in parameters]
    from_native = [(result.host.from_native, result.span) for result in results]
    is_written = [_holds_pointer(each) and at not in read_only for at, each in enumerate(inputs)]
    written = [number for number, each in enumerate(parameters) if any(is_written[each.span])]

    def call(*arguments: Any) -> Any:
        if len(arguments) != len(parameters):
            host.require_argument_count(name, type.inputs, arguments)
        values: list[Any] = []
        number = 0
        try:
            for number, argument in enumerate(arguments):
                values += to_native[number](argument)
            for number in written:
                if _is_read_only(arguments[number]):
                    raise IRError("the array is read-only, and the function may write to it")
        except IRError as error:
            raise host.argument_error(name, number, error) from None
        try:
            packed = argument_frame.pack(values)
        except OverflowError as error:
            problem = f"an argument of @{name} does not fit the type that it is lowered to: {error}"
            raise host.ArgumentError(problem) from None
        memory = result_memory()
        invoke(packed, memory)
        returned = result_frame.unpack(memory)
        return host.packed_results([read(returned[span], arguments) for read, span in from_native])

    function = call
    if all(map(python_type, (*type.inputs, *type.outputs))):
        function = _passing_numbers_directly(call, type, invoke)
    function.__name__ = function.__qualname__ = name
    return function


def _passing_numbers_directly(
    call: Callable[..., Any], signature: FunctionType, invoke: Invoke
) -> Callable[..., Any]:
    """`struct` checks and rounds plain ints and floats. All that it refuses is left to `call`."""
    expected = list(map(python_type, signature.inputs))
    pack, results = Frame(signature.inputs).layout.pack, Frame(signature.outputs).layout
    result_memory = ctypes.c_char * results.size

    def direct_call(*arguments: Any) -> Any:
        try:
            packed = pack(*arguments) if list(map(type, arguments)) == expected else None
        except (struct.error, OverflowError):
            packed = None
        if packed is None:
            return call(*arguments)
        memory = result_memory()
        invoke(packed, memory)
        return host.packed_results(results.unpack(memory))

    return direct_call
