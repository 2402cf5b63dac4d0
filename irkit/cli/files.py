"""The command's input and output."""

import os
import stat
import sys
from pathlib import Path

import attrs

from irkit.core import IRError, Module, parse
from irkit.loading import decode


@attrs.frozen
class Input:
    """The text of a file, or of a piece of one."""

    name: str
    text: str
    first_line: int = 1

    def parse(self, *, allow_unregistered: bool = False) -> Module:
        return parse(
            self.text,
            allow_unregistered=allow_unregistered,
            filename=self.name,
            first_line=self.first_line,
        )


def read_input(name: str) -> Input:
    if name == "-":
        return Input("<stdin>", decode(sys.stdin.buffer.read()))
    try:
        return Input(name, decode(Path(name).read_bytes()))
    except OSError as error:
        raise IRError(f"cannot read {name}: {error.strerror}") from None


def write_output(name: str, content: str | bytes) -> None:
    """Write to standard output if `name` is "-". A file is replaced whole or not at all."""
    data = content.encode(errors="surrogateescape") if isinstance(content, str) else content
    try:
        if name == "-":
            sys.stdout.flush()
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        else:
            _replace(Path(os.path.realpath(name)), data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise IRError(f"cannot write {name}: {error.strerror}") from None


def _replace(path: Path, data: bytes) -> None:
    temporary = path.with_name(f".irkit-{os.urandom(8).hex()}")
    try:
        with temporary.open("xb") as stream:
            if path.exists():
                temporary.chmod(stat.S_IMODE(path.stat().st_mode))
            stream.write(data)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
