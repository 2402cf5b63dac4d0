"""What an op writes its LLVM IR with."""

from __future__ import annotations

import itertools
from abc import abstractmethod
from collections.abc import Iterable, Mapping

from irkit.codegen.spelling import MOST_LANES, scalar_count, type_text
from irkit.core import Block, Branch, IRError, Op, Region, Target, Type, Value, reverse_post_order
from irkit.passes.to_llvm import LegalForLLVM

_LONGEST_NAME = 40


class ToLLVMIR(LegalForLLVM):
    """An op that has a form in LLVM IR."""

    @abstractmethod
    def write_llvm_ir(self, writer: IRWriter) -> None:
        """Write the op's lines with `writer.assign` and `writer.line`."""


class IRWriter:
    """The lines of one LLVM module. `writer[value]` is the text of a value."""

    def __init__(self, target: Target, symbols: Mapping[str, str]) -> None:
        self.target = target
        # The text of each symbol's name, with its `@`.
        self.symbols = symbols
        self.lines: list[str] = []
        # The op that each line comes from, for errors.
        self.origins: list[Op] = []
        # The types of all values, and the classes of all ops, that were written.
        self.types: dict[Type, str] = {}
        self.op_classes: set[type[Op]] = set()
        self._op: Op
        self._values: dict[Value, str] = {}
        self._numbers = itertools.count()
        self._labels: dict[Block, str] = {}
        self._incoming: dict[Block, list[tuple[str, tuple[Value, ...]]]] = {}
        self._detours: list[tuple[str, Block]] = []

    def __getitem__(self, value: Value) -> str:
        return self._values[value]

    def type(self, type: Type) -> str:
        """The text of the type of a value."""
        text = self.types.get(type)
        if text is None:
            if scalar_count(type) > MOST_LANES:
                raise IRError(f"a value in native code has at most {MOST_LANES} lanes or members")
            text = self.types[type] = type_text(type)
        return text

    def typed(self, *values: Value) -> str:
        """`i32 %a, float %b`."""
        return ", ".join([f"{self.type(value.type)} {self._values[value]}" for value in values])

    def line(self, text: str) -> None:
        self.lines.append(text)
        self.origins.append(self._op)

    def name(self, value: Value) -> str:
        """Give `value` a new local name."""
        self.type(value.type)
        stem = f"{value.name[:_LONGEST_NAME]}." if value.name else "v"
        name = self._values[value] = f"%{stem}{next(self._numbers)}"
        return name

    def assign(self, result: Value | None, instruction: str) -> None:
        """Write an instruction, and name its result if it has one."""
        self.line(f"  {self.name(result)} = {instruction}" if result else f"  {instruction}")

    def temporary(self, instruction: str) -> str:
        """Write an instruction whose result is no value of the op, and return its name."""
        name = f"%t{next(self._numbers)}"
        self.line(f"  {name} = {instruction}")
        return name

    def substitute(self, value: Value, constant: str) -> None:
        """Have the text of a constant stand wherever `value` is used."""
        self._values[value] = constant

    def write(self, op: Op) -> None:
        self._op = op
        self.op_classes.add(type(op))
        writable = ToLLVMIR.of(op)
        if writable is None:
            raise op.error("has no form in LLVM IR: it does not implement ToLLVMIR")
        try:
            writable.write_llvm_ir(self)
        except IRError as error:
            raise error.locate(op.location) from None

    def labels(self, branch: Op, numbers: Iterable[int]) -> list[str]:
        """`label %bb1` for each of the numbered successors, whose arguments are thereby passed."""
        interface = Branch.of(branch)
        assert interface is not None and branch.parent is not None
        passed, source = interface.successor_operands(), self._labels[branch.parent]
        texts, seen = [], set()
        for number in numbers:
            target = branch.successors[number]
            label, origin = self._labels[target], source
            if target.arguments and target in seen:
                # A phi has one value for each block, so a second edge takes a detour.
                label = origin = f"bb{next(self._numbers)}"
                self._detours.append((label, target))
            seen.add(target)
            self._incoming[target].append((origin, passed[number]))
            texts.append(f"label %{label}")
        return texts

    def write_body(self, body: Region) -> None:
        """Write the reachable blocks of a function whose parameters have been named."""
        blocks = reverse_post_order(body)
        self._labels = {block: f"bb{next(self._numbers)}" for block in blocks}
        self._incoming = {block: [] for block in blocks}
        phi_lines = {}
        for block in blocks:
            self.line(f"{self._labels[block]}:")
            for argument in () if block.is_entry else block.arguments:
                phi_lines[argument] = len(self.lines)
                self.assign(argument, f"phi {self.type(argument.type)} ")
            for op in block.ops:
                self.write(op)
            while self._detours:
                label, target = self._detours.pop()
                self.line(f"{label}: br label %{self._labels[target]}")
        for argument, number in phi_lines.items():
            assert argument.block is not None
            edges = self._incoming[argument.block]
            sources = [f"[{self[passed[argument.index]]}, %{origin}]" for origin, passed in edges]
            self.lines[number] += ", ".join(sources)
