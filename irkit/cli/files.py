"""The command's input and output."""

import contextlib
import errno
import os
import stat
import sys
from pathlib import Path
from typing import TextIO

import attrs

from irkit.core import IRError, Module, parse
from irkit.loading import mlir_text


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
        if sys.stdin is None:
            raise IRError("cannot read standard input: it is closed")
        return Input("<stdin>", mlir_text(sys.stdin.buffer.read(), "<stdin>"))
    try:
        return Input(name, mlir_text(Path(name).read_bytes(), name))
    except OSError as error:
        raise IRError(f"cannot read {name}: {error.strerror}") from None


def write_output(name: str, content: str | bytes) -> None:
    """Write to standard output if `name` is "-". A file is replaced whole or not at all."""
    data = content.encode(errors="surrogateescape") if isinstance(content, str) else content
    try:
        if stream := _standard_stream(name):
            stream.flush()
            stream.buffer.write(data)
            stream.buffer.flush()
        elif name.endswith(os.sep) or (os.path.exists(name) and not os.path.isfile(name)):
            with open(name, "wb") as device:
                device.write(data)
        else:
            _replace(Path(os.path.realpath(name)), data)
    except BrokenPipeError:
        raise
    except OSError as error:
        shown = "standard output" if name == "-" else name
        raise IRError(f"cannot write {shown}: {error.strerror}") from None


def is_terminal(name: str) -> bool:
    stream = _standard_stream(name)
    return name == "/dev/tty" or (stream is not None and stream.isatty())


def require_other_file(output: str, source: str, option: str) -> None:
    """Refuse to put something that is not the input's new form in its place."""
    are_files = "-" not in (output, source) and os.path.isfile(output) and os.path.isfile(source)
    if are_files and os.path.samefile(output, source):
        raise IRError(f"{option} would overwrite the input, {source}")


def _standard_stream(name: str) -> TextIO | None:
    """The stream that a name such as /dev/stdout leads to, which may be appending to a file."""
    if name == "-":
        return sys.stdout
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError):
            if os.path.samestat(os.stat(name), os.fstat(stream.fileno())):
                return stream
    return None


def _replace(path: Path, data: bytes) -> None:
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    temporary = path.parent / f".irkit-{os.urandom(8).hex()}"
    stream = temporary.open("xb")
    try:
        with stream:
            if path.exists():
                temporary.chmod(stat.S_IMODE(path.stat().st_mode))
            stream.write(data)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
