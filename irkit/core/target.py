"""The machine that a module is compiled for, as plain data kept in the module's attributes."""

from collections.abc import Callable
from typing import Self

import attrs

from irkit.core.builtin import IntegerAttr, StringAttr, i64
from irkit.core.errors import IRError
from irkit.core.ir.operation import Op
from irkit.core.registry import Registry

TRIPLE_ATTRIBUTE = "llvm.target_triple"
CPU_ATTRIBUTE = "irkit.target_cpu"
FEATURES_ATTRIBUTE = "irkit.target_features"
INDEX_WIDTH_ATTRIBUTE = "irkit.index_width"


@attrs.frozen
class Target:
    """`cpu` and `features` are LLVM's, as in "znver3" and "+avx2,+fma"; empty is the baseline."""

    triple: str
    cpu: str = ""
    features: str = ""
    index_width: int = 64

    def __attrs_post_init__(self) -> None:
        if self.index_width not in (32, 64):
            raise IRError(f"the index width is 32 or 64, not {self.index_width}")

    @property
    def architecture(self) -> str:
        name = self.triple.partition("-")[0]
        return {"amd64": "x86_64", "arm64": "aarch64"}.get(name, name)

    @staticmethod
    def host() -> "Target":
        describe = targets.get("host")
        assert describe is not None
        return describe()

    @classmethod
    def of(cls, op: Op) -> Self:
        """The target that `op` or the nearest op around it names; the host if none does."""
        triple = _text_around(op, TRIPLE_ATTRIBUTE)
        base = cls(triple) if triple else cls.host()
        cpu = _text_around(op, CPU_ATTRIBUTE)
        features = _text_around(op, FEATURES_ATTRIBUTE) or ("" if cpu else base.features)
        return cls(base.triple, cpu or base.cpu, features, index_width_of(op))

    def record(self, module: Op) -> None:
        """Make this the target of `module`."""
        texts = {
            TRIPLE_ATTRIBUTE: self.triple,
            CPU_ATTRIBUTE: self.cpu,
            FEATURES_ATTRIBUTE: self.features,
        }
        for name, text in texts.items():
            module.set_attribute(name, StringAttr(text) if text else None)
        width = None if self.index_width == 64 else IntegerAttr(self.index_width, i64)
        module.set_attribute(INDEX_WIDTH_ATTRIBUTE, width)


targets: Registry[Callable[[], Target]] = Registry("target")


def _holder_of(op: Op, name: str) -> Op | None:
    return next((each for each in (op, *op.ancestors()) if name in each.attributes), None)


def _text_around(op: Op, name: str) -> str:
    holder = _holder_of(op, name)
    if holder is None:
        return ""
    attribute = holder.attributes[name]
    if not isinstance(attribute, StringAttr):
        raise holder.error(f"needs a string for '{name}', not {attribute}")
    return attribute.value


def index_width_of(op: Op) -> int:
    holder = _holder_of(op, INDEX_WIDTH_ATTRIBUTE)
    if holder is None:
        return 64
    width = holder.attributes[INDEX_WIDTH_ATTRIBUTE]
    if not isinstance(width, IntegerAttr) or width.value not in (32, 64):
        raise holder.error(f"needs 32 or 64 for '{INDEX_WIDTH_ATTRIBUTE}', not {width}")
    return width.value
