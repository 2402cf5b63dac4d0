"""Compiled code on disk.

An entry is one file: a checksum of its key and contents, a line of JSON, and the code. It is
written under another name and then renamed, so no reader sees a part of one. Nothing here raises:
whatever goes wrong with the files, the entry is just missing.
"""

import contextlib
import functools
import hashlib
import json
import os
import stat
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from irkit.kernel import versions
from irkit.kernel.programs import Specialization

MOST_BYTES = 128 << 20
# What a small entry counts as. This bounds the number of files too, which each write looks at.
_LEAST_ENTRY_BYTES = 64 << 10
_CHECKSUM_BYTES = 32


class Entry(NamedTuple):
    code: bytes
    # Anything that JSON can hold.
    facts: Any


def compiled(specialization: Specialization, target: str, compile: Callable[[], Entry]) -> Entry:
    """The entry for a kernel, from the disk or else from `compile`."""
    if specialization.identity is None:
        return compile()
    key = f"{target}\n{specialization.identity}"
    entry = load(key)
    if entry is None:
        entry = compile()
        # Another thread may have rebound a global since the identity was made.
        if specialization.dependencies.are_current():
            store(key, entry)
    return entry


def load(key: str) -> Entry | None:
    name = _file_name(key)
    try:
        with _folder() as folder:
            flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
            opener = functools.partial(os.open, dir_fd=folder)
            with open(name, "rb", opener=lambda path, _: opener(path, flags)) as file:
                _require_private(file.fileno(), stat.S_IFREG)
                checksum, contents = file.read(_CHECKSUM_BYTES), file.read()
                # Its age is the time since it was last used.
                with contextlib.suppress(OSError):
                    os.utime(file.fileno())
    except OSError:
        return None
    if checksum != _checksum(name, contents):
        return None
    facts, _, code = contents.partition(b"\n")
    return Entry(code, json.loads(facts))


def store(key: str, entry: Entry) -> None:
    name = _file_name(key)
    contents = json.dumps(entry.facts).encode() + b"\n" + entry.code
    draft = f"{name}.{os.urandom(8).hex()}"
    with contextlib.suppress(OSError), _folder() as folder:
        try:
            descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600, dir_fd=folder)
            with open(descriptor, "wb") as file:
                file.write(_checksum(name, contents) + contents)
            os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
        finally:
            _remove(draft, folder)
        _trim(folder)


def _file_name(key: str) -> str:
    return hashlib.sha256(f"{versions.stamp()}\n{key}".encode()).hexdigest()


def _checksum(name: str, contents: bytes) -> bytes:
    return hashlib.sha256(name.encode() + contents).digest()


def _root() -> str:
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.join("~", ".cache")
    return os.path.expanduser(os.environ.get("IRKIT_CACHE_DIR") or os.path.join(caches, "irkit"))


@contextlib.contextmanager
def _folder() -> Iterator[int]:
    """The user's own folder under the root, which may be shared or hold other things.

    Files are reached through its descriptor, so nobody can swap the folder once it is checked.
    """
    path = os.path.join(_root(), f"kernels-{os.geteuid()}")
    os.makedirs(path, 0o700, exist_ok=True)
    folder = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        _require_private(folder, stat.S_IFDIR)
        yield folder
    finally:
        os.close(folder)


def _require_private(descriptor: int, kind: int) -> None:
    status = os.fstat(descriptor)
    is_own = status.st_uid == os.geteuid() and stat.S_IFMT(status.st_mode) == kind
    if not is_own or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        raise PermissionError("others could have written it")


def _remove(name: str, folder: int) -> None:
    with contextlib.suppress(OSError):
        os.unlink(name, dir_fd=folder)


def _trim(folder: int) -> None:
    """Keep the most recently used files. The drafts of writers that died go the same way."""
    files = []
    for name in os.listdir(folder):
        with contextlib.suppress(FileNotFoundError):
            status = os.lstat(name, dir_fd=folder)
            files.append((status.st_mtime_ns, max(status.st_size, _LEAST_ENTRY_BYTES), name))
    total = 0
    for _, size, name in sorted(files, reverse=True):
        total += size
        if total > MOST_BYTES:
            _remove(name, folder)
