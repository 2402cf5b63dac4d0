"""Names that map to modules, which are imported on first use."""

import importlib
from typing import Generic, TypeVar

from irkit import bundled
from irkit.core.errors import DeclarationError

T = TypeVar("T")


class Registry(Generic[T]):
    """The dialects, or the passes, that text can name."""

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._modules = dict(bundled.MODULES.get(kind, {}))
        self._other_modules = bundled.OTHER_MODULES.get(kind, [])
        self._entries: dict[str, tuple[T, str]] = {}

    def provide(self, name: str, module: str) -> None:
        """Promise that importing `module` defines `name`."""
        self._modules[name] = module

    def add(self, name: str, entry: T, module: str) -> None:
        """Define `name`. Its own module may define it again, as a notebook cell does."""
        owner = self._entries[name][1] if name in self._entries else self._modules.get(name, module)
        if not f"{module}.".startswith(f"{owner}."):
            raise DeclarationError(
                f"the {self._kind} '{name}' is defined by both {owner} and {module}; rename one"
            )
        self._entries[name] = (entry, module)

    def get(self, name: str) -> T | None:
        if name in self._modules:
            # Even if the entry exists: another thread may be half way through the import.
            importlib.import_module(self._modules[name])
        elif name not in self._entries:
            for module in self._other_modules:
                importlib.import_module(module)
        return self._entries[name][0] if name in self._entries else None

    def names(self) -> list[str]:
        return sorted({*self._modules, *self._entries})
