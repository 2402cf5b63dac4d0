"""`emit-nvptx-entry`: a kernel becomes the function that each thread of a GPU runs."""

import re
from collections.abc import Sequence

from irkit.core import Builder, Module, Type, Value, define_pass
from irkit.core.builtin import DenseArrayAttr, DictAttr, IntegerAttr, UnitAttr, i32, i64
from irkit.dialects import cf, cube, func, llvm, nvvm
from irkit.passes.cpu.building import constant
from irkit.passes.nvptx.arguments import SLOT_BYTES, NVPTXArgLayout
from irkit.passes.nvptx.building import typed_pointer
from irkit.passes.nvptx.faults import Report, write_report
from irkit.passes.nvptx.positions import block_of
from irkit.passes.targets.buffers import replace_buffer
from irkit.passes.targets.description import Slot
from irkit.passes.targets.parameters import parameters_of
from irkit.passes.to_llvm.scf import convert_scf_to_cf

_GLOBAL_POINTER = llvm.PointerType(nvvm.GLOBAL_SPACE)


def entry_name(kernel_name: str) -> str:
    """PTX has few characters for names, so each other one is spelt as its number."""
    return "cube_" + re.sub(r"[^A-Za-z0-9_]", lambda found: f"${ord(found[0]):x}$", kernel_name)


@define_pass()
def emit_nvptx_entry(module: Module, *, grid_constants: bool = True) -> None:
    """Replaces each kernel by a function with the parameters of `NVPTXArgLayout`."""
    for kernel in module.walk(cube.Kernel):
        slots = NVPTXArgLayout(grid_constants).slots(parameters_of(kernel))
        function = _declare(kernel, slots)
        with Builder.at_end(function.body.entry, location=kernel):
            arguments = _Arguments(function, slots)
            _replace_parameters(kernel, arguments)
            address = arguments.read("fault_record", -1)
            record = llvm.IntToPtr(address, _GLOBAL_POINTER).result
        for report in kernel.walk(Report):
            write_report(report, record)
        _move_body(kernel, function)
        kernel.erase()
        convert_scf_to_cf(function)
        _return_at_exits(function)


def _declare(kernel: cube.Kernel, slots: Sequence[Slot]) -> func.Func:
    blocks = [slot["block"] for slot in slots]
    types: list[Type] = [_GLOBAL_POINTER] * blocks.count("buffers")
    # Two buffers may overlap, so nothing is promised of them.
    attributes = [DictAttr.from_mapping({})] * len(types)
    aligned = {"llvm.align": IntegerAttr(SLOT_BYTES, i64)}
    if "memory" in blocks:
        types.append(_GLOBAL_POINTER)
        promises = {"llvm.noalias": UnitAttr(), "llvm.readonly": UnitAttr()}
        attributes.append(DictAttr.from_mapping({**aligned, **promises}))
    if "constants" in blocks:
        types.append(llvm.ptr)
        contents = llvm.ArrayType(blocks.count("constants"), i64)
        by_value = {**aligned, "llvm.byval": contents, nvvm.GRID_CONSTANT: UnitAttr()}
        attributes.append(DictAttr.from_mapping(by_value))
    with Builder.before(kernel, location=kernel):
        function = func.Func.build(entry_name(kernel.sym_name), types)
    function.arg_attrs = tuple(attributes)
    function.set_attribute(nvvm.KERNEL, UnitAttr())
    function.set_attribute(nvvm.MOST_THREADS, DenseArrayAttr(i32, block_of(kernel.cube_dim)))
    return function


class _Arguments:
    def __init__(self, function: func.Func, slots: Sequence[Slot]) -> None:
        self._slots = {(slot["kind"], slot["parameter"], slot["axis"]): slot for slot in slots}
        self._pointers = [
            each if each.type is llvm.ptr else llvm.AddrSpaceCast(each, llvm.ptr).result
            for each in function.arguments
        ]
        self._buffer_count = sum(slot["block"] == "buffers" for slot in slots)

    def address(self, parameter: int, pointee: Type) -> Value:
        position = self._slots["address", parameter, 0]["offset"] // SLOT_BYTES
        return typed_pointer(self._pointers[position], 0, pointee)

    def read(self, kind: str, parameter: int, axis: int = 0, type: Type = i64) -> Value:
        slot = self._slots[kind, parameter, axis]
        block = self._pointers[self._buffer_count if slot["block"] == "memory" else -1]
        return cube.Load(typed_pointer(block, slot["offset"], type)).result


def _replace_parameters(kernel: cube.Kernel, arguments: _Arguments) -> None:
    for number, parameter in enumerate(kernel.arguments):
        type = parameter.type
        if not isinstance(type, cube.BufferType):
            parameter.replace_uses(arguments.read("scalar", number, type=type))
            continue
        sizes, strides = [], []
        for axis, size in enumerate(type.shape):
            is_packed = type.contiguous and axis == type.rank - 1
            sizes.append(arguments.read("size", number, axis) if size is None else constant(size))
            strides.append(constant(1) if is_packed else arguments.read("stride", number, axis))
        replace_buffer(parameter, arguments.address(number, type.element_type), sizes, strides)


def _move_body(kernel: cube.Kernel, function: func.Func) -> None:
    first, *others = kernel.body.blocks
    with Builder.at_end(function.body.entry) as builder:
        for op in first.ops:
            builder.insert(op)
    for block in others:
        function.body.insert(block)
    for end in function.walk(cube.Return):
        with Builder.before(end, location=end):
            func.Return()
        end.erase()


def _return_at_exits(function: func.Func) -> None:
    """Exits are left only in kernels in which no thread waits for another."""
    exits = list(function.walk(cube.Exit))
    if not exits:
        return
    leave = function.body.add_block()
    with Builder.at_end(leave, location=function):
        func.Return()
    for op in exits:
        block = op.parent
        assert block is not None
        block.split_before(op)
        with Builder.at_end(block, location=op):
            cf.Br(leave)
        op.erase()
