"""The names that values and blocks are printed with."""

from __future__ import annotations

from operator import attrgetter

from irkit.core.ir.block import Block
from irkit.core.ir.operation import Op
from irkit.core.ir.value import Value

_name_of = attrgetter("_name")


class Names:
    """The text of each value and block. A name is free again once its region has been printed."""

    def __init__(self) -> None:
        self.texts: dict[Value | Block, str] = {}
        self.next_number = 0
        self.next_argument = 0
        # The op whose own syntax is being printed, which may show its regions' arguments.
        self.current_op: Op | None = None
        self.taken: set[str] = set()
        self.scoped: list[str] = []
        # Names given ahead of their definition, which stay taken to the end of the function.
        self.pinned: list[str] = []
        self.suffixes: dict[str, int] = {}

    def __getitem__(self, target: Value | Block) -> str:
        """The text, which is chosen now if the definition has not been printed yet."""
        if text := self.texts.get(target):
            return text
        if isinstance(target, Block):
            return f"^{target._name or 'elsewhere'}"
        if target._op is not None and not target._op.erased:
            self.name_results(target._op, self.pinned)
        else:
            is_own = target._block is not None and target._block.parent_op is self.current_op
            self.name_argument(target, self.scoped if is_own else self.pinned)
        return self.texts[target]

    def fresh(self, wanted: str | None, holder: list[str]) -> str:
        if wanted is None:
            self.next_number += 1
            return f"%{self.next_number - 1}"
        name = wanted
        while name in self.taken:
            self.suffixes[wanted] = suffix = self.suffixes.get(wanted, 0) + 1
            name = f"{wanted}_{suffix}"
        self.taken.add(name)
        holder.append(name)
        return "%" + name

    def name_argument(self, argument: Value, holder: list[str]) -> None:
        wanted = argument._name
        if wanted is None and argument._block is not None and argument._block._previous is None:
            while (wanted := f"arg{self.next_argument}") in self.taken:
                self.next_argument += 1
        self.texts[argument] = self.fresh(wanted, holder)

    def name_results(self, op: Op, holder: list[str]) -> None:
        results = op._results
        if _is_group(results):
            name = self.fresh(results[0]._name, holder)
            for result in results:
                self.texts[result] = f"{name}#{result._index}"
        else:
            for result in results:
                self.texts[result] = self.fresh(result._name, holder)

    def definition(self, op: Op) -> str:
        """What stands before the `=` of an op with results."""
        results = op._results
        if results[0] not in self.texts:
            self.name_results(op, self.scoped)
        if _is_group(results):
            return f"{self[results[0]].removesuffix('#0')}:{len(results)}"
        return ", ".join([self[result] for result in results])

    def name_blocks(self, blocks: list[Block]) -> None:
        taken = set()
        for number, block in enumerate(blocks):
            name = block._name or f"bb{number}"
            while name in taken:
                name += f"_{number}"
            taken.add(name)
            self.texts[block] = "^" + name

    def release(self, holder: list[str], keep: int) -> None:
        """Free the names in `holder` after its first `keep`."""
        if len(holder) > keep:
            self.taken.difference_update(holder[keep:])
            del holder[keep:]


def _is_group(results: tuple[Value, ...]) -> bool:
    return len(results) > 1 and len(set(map(_name_of, results))) == 1
