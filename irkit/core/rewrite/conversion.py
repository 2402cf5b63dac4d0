"""Dialect conversion: each op is rewritten by its own implementation of an interface.

Definitions are converted before their uses. An op has at most one rewrite, so the result depends
on no order of patterns. Ops that a rewrite builds are converted in their turn.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import attrs

from irkit.core.analysis.order import definitions_first
from irkit.core.builtin import UnrealizedConversionCast
from irkit.core.errors import IRError
from irkit.core.ir.attribute import Type
from irkit.core.ir.changes import THREAD, Listener, StopRewriting
from irkit.core.ir.erasure import erase_all
from irkit.core.ir.operation import Op, OpInterface
from irkit.core.rewrite.casts import reconcile_casts
from irkit.core.rewrite.conversion_rewriter import (
    Converted,
    DialectConversionRewriter,
    OperandsInfo,
)
from irkit.core.rewrite.pattern import blame
from irkit.core.rewrite.type_conversion import TypeConverter
from irkit.core.target import Target

_MOST_STEPS = 100
_MOST_LEFTOVERS = 100


class ConversionError(IRError):
    """Ops or types that a full conversion left over."""


class ConvertibleOp(OpInterface):
    """Subclass it once for each conversion, as `ToLLVMDialect` does."""

    @abstractmethod
    def rewrite(
        self, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
    ) -> Converted | None:
        """Build the op's replacement, and return it or give it to the rewriter.

        Doing neither leaves the op as it is.
        """


def _anything(subject: object) -> bool:
    return True


@attrs.frozen
class DialectConversion:
    """`is_legal_op` and `is_legal_type` say what may remain after a full conversion."""

    # Subclasses of `ConvertibleOp` and `ConvertibleType`; mypy lets no abstract class be passed.
    op_interface: Any
    type_interface: Any = None
    is_legal_op: Callable[[Op], bool] | None = None
    is_legal_type: Callable[[Type], bool] = _anything

    def apply_partial(self, root: Op, only: Callable[[Op], bool] = _anything) -> None:
        """Convert what can be, inside `root`, and bridge to the rest with unrealized casts."""
        converter = TypeConverter(self.type_interface, Target.of(root))
        _Driver(self.op_interface, only, DialectConversionRewriter(converter)).run(root)

    def apply_full(self, root: Op) -> None:
        """Convert everything inside `root`, or raise with what is left."""
        self.apply_partial(root)
        reconcile_casts(root.walk(UnrealizedConversionCast))
        problems = [
            problem for op in root.walk() if op is not root for problem in self._problems(op)
        ]
        if problems:
            # A cast is only ever the symptom of another problem, if there is one.
            causes = [error for is_cast, error in problems if not is_cast]
            errors = causes or [error for _, error in problems]
            raise ConversionError.from_diagnostics(
                error.diagnostics[0] for error in errors[:_MOST_LEFTOVERS]
            )

    def _problems(self, op: Op) -> list[tuple[bool, IRError]]:
        if isinstance(op, UnrealizedConversionCast):
            problem = "is left over: a lowering used a value without taking it from `operands_info`"
            return [(True, op.error(problem))]
        name = self.op_interface.__name__
        is_convertible = self.op_interface in op.interfaces
        if not (self.is_legal_op(op) if self.is_legal_op else not is_convertible):
            cause = (
                f"its {name} rewrite declined" if is_convertible else f"it has no {name} rewrite"
            )
            return [(False, op.error(f"was not converted: {cause}"))]
        values = list(op._results)
        for region in op._regions:
            values += [argument for block in region.blocks for argument in block._arguments]
        illegal = dict.fromkeys(v._type for v in values if not self.is_legal_type(v._type))
        remedy = (
            f": it has no {self.type_interface.__name__} conversion" if self.type_interface else ""
        )
        return [
            (False, IRError(f"the type {type} was not converted{remedy}", op.location))
            for type in illegal
        ]


class _Driver(Listener):
    def __init__(
        self,
        interface: type[ConvertibleOp],
        only: Callable[[Op], bool],
        rewriter: DialectConversionRewriter,
    ) -> None:
        self.interface = interface
        self.only = only
        self.rewriter = rewriter
        self.known: set[Op] = set()
        self.built: list[Op] = []

    def inserted(self, op: Op) -> None:
        if op not in self.known:
            new = [each for each in op.walk() if each not in self.known] if op._regions else [op]
            self.known.update(new)
            self.built += new

    def run(self, root: Op) -> None:
        ops = list(definitions_first(root))
        self.known.update(ops)
        pending = [(op, 0) for op in reversed(ops[1:])]
        with self.rewriter:
            try:
                with self:
                    self._convert_all(pending)
            except StopRewriting:
                self.rewriter.finish()
                raise
            self.rewriter.finish()

    def _convert_all(self, pending: list[tuple[Op, int]]) -> None:
        while pending:
            op, steps = pending.pop()
            if self.interface in type(op).interfaces and self._convert(op, steps):
                pending += [(new, steps + 1) for new in reversed(self.built)]

    def _convert(self, op: Op, steps: int) -> bool:
        rewriter = self.rewriter
        convertible = self.interface.of(op)
        if convertible is None or op in rewriter.removed or not self.only(op):
            return False
        blocks = [*op._successors, *(block for region in op._regions for block in region.blocks)]
        self.built = []
        rewriter.move_to(op)
        try:
            if steps > _MOST_STEPS:
                raise op.error("is never done with: its lowering keeps leading back to it")
            replacement = convertible.rewrite(rewriter, OperandsInfo(rewriter, op))
            if replacement is not None:
                rewriter.replace(op, replacement)
            if op not in rewriter.removed and not op.erased:
                erase_all([new for new in self.built if not new.erased])
                return False
            for block in blocks:
                if block._parent is not None and block._arguments:
                    rewriter.convert_arguments(block)
        except Exception as error:
            blame(error, "the lowering", convertible.rewrite, op)
            raise
        for listener in THREAD.state.listeners:
            listener.applied(convertible.rewrite.__qualname__, op)
        return True
