"""Object code, linked into this process by LLVM's ORC JIT."""

import re
import weakref
from collections.abc import Iterable
from typing import Any

from llvmlite import binding

from irkit.codegen.process import is_in_process


class Library:
    """The code is freed with the last reference to this."""

    def __init__(self, code: bytes, exports: Iterable[str], helpers: Iterable[str] = ()) -> None:
        """`helpers` are the functions of a C compiler's runtime that `code` defines itself."""
        binding.initialize_native_target()
        binding.initialize_native_asmprinter()
        builder = binding.JITLibraryBuilder().add_object_img(code).add_current_process()
        for name in exports:
            builder.export_symbol(name)
        # An engine for each library, since one never forgets a library's name.
        engine = binding.create_lljit_compiler(use_jit_link=True, suppress_errors=True)
        try:
            self._tracker = builder.link(engine, "module")
        except RuntimeError as error:
            engine.close()
            raise _link_error(code, helpers, str(error)) from None
        # Not at exit, when a daemon thread may still be running the code.
        weakref.finalize(self, _unload, self._tracker, engine).atexit = False

    def address(self, name: str) -> int:
        address: int = self._tracker[name]
        return address


def _unload(tracker: Any, engine: Any) -> None:
    tracker.close()
    engine.close()


def _link_error(code: bytes, helpers: Iterable[str], message: str) -> Exception:
    """llvmlite does not say which symbol is missing. Those of runtime libraries start with `__`."""
    from irkit.core import IRError

    mentioned = {name.decode() for name in re.findall(rb"(?<=\0)__\w+(?=\0)", code)}
    missing = sorted(name for name in mentioned - set(helpers) if not is_in_process(name))
    cause = f"it calls {', '.join(missing)}, which nothing here defines" if missing else message
    return IRError(f"the compiled code cannot be linked into this process: {cause}")
