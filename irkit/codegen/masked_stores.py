"""Keeping LLVM 22.1.0 from writing too many bytes in a masked store, on x86 with AVX-512.

It merges a `trunc` into the store. If a constant mask has one lane on, it then stores that lane at
the width from before the `trunc`. A second use of the value, which is no instruction, stops the
merge. It is added after optimization, since LLVM's vectorizer makes masked stores of its own.
"""

import re

_INTEGER_VECTOR = r'<\d+ x i\d+> %(?:"[^"]*"|[-\w$.]+)'
_STORE = re.compile(
    rf"^ +(?:tail )?call void @llvm\.masked\.store\.[\w.]+\(({_INTEGER_VECTOR}),.*$", re.MULTILINE
)
_SECOND_USE = r"\g<0>\n  call void (...) @llvm.fake.use(\1)"
_DECLARATION = "declare void @llvm.fake.use(...)"


def with_guarded_stores(text: str) -> str | None:
    """The LLVM IR with a second use of what each masked store writes; None if it needs none."""
    guarded, count = _STORE.subn(_SECOND_USE, text)
    if not count:
        return None
    return guarded if f"\n{_DECLARATION}" in text else f"{guarded}\n{_DECLARATION}\n"
