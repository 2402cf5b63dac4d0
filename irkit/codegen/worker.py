"""LLVM in a child process, for the jobs that might make it end its own.

One child serves job after job. It is started on first need, and again after it has died.
"""

import atexit
import contextlib
import os
import pickle
import re
import subprocess
import sys
import tempfile
import threading

from irkit.codegen import backend

# LLVM recurses over long chains of values.
_STACK_SIZE = 1 << 29
_LONGEST_MESSAGE = 600


class _Child:
    def __init__(self) -> None:
        self.parent = os.getpid()
        self.messages = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the child)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-W", "ignore", "-c", f"import {__name__} as w; w.serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.messages,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            # An interrupt is for the parent, which then ends the child.
            start_new_session=True,
        )

    def run(self, job: backend.Job) -> backend.Output:
        assert self.process.stdin and self.process.stdout
        self.messages.seek(0)
        self.messages.truncate()
        try:
            pickle.dump(job, self.process.stdin)
            self.process.stdin.flush()
            answer = pickle.load(self.process.stdout)
        except (EOFError, BrokenPipeError):
            answer = backend.RefusedError(f"it crashed, with the status {self.process.wait()}")
        self.messages.seek(0)
        said = self.messages.read(_LONGEST_MESSAGE).decode(errors="replace").strip()
        # LLVM only warns of a CPU, a feature or an ABI that it cannot use, and goes on without.
        ignored = re.search(r"^.*(?= \(ignoring )", said, re.MULTILINE)
        if ignored or said.startswith("Available CPUs"):
            raise backend.RefusedError(ignored[0] if ignored else "'help' is no CPU or feature")
        if isinstance(answer, Exception):
            raise backend.RefusedError(said or str(answer))
        output: backend.Output = answer
        return output

    def close(self) -> None:
        if self.parent == os.getpid():
            self.process.kill()
            with contextlib.suppress(BrokenPipeError), self.messages, self.process:
                pass


_child: _Child | None = None
_lock = threading.Lock()


def run(job: backend.Job) -> backend.Output:
    global _child
    with _lock:
        if _child is not None and _child.process.poll() is not None:
            _stop()
        _child = _child or _Child()
        try:
            return _child.run(job)
        except BaseException as error:
            if not isinstance(error, backend.RefusedError):
                _stop()
            raise


@atexit.register
def _stop() -> None:
    global _child
    if _child is not None:
        _child.close()
    _child = None


def _forget_parents_child() -> None:
    global _child, _lock
    _child, _lock = None, threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_parents_child)


def serve() -> None:
    """The child's side: answer jobs until the parent goes away."""
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    threading.stack_size(_STACK_SIZE)
    server = threading.Thread(target=_answer_jobs)
    server.start()
    server.join()


def _answer_jobs() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    while True:
        answer: object
        try:
            answer = backend.run(pickle.load(sys.stdin.buffer))
        except EOFError:
            return
        except backend.RefusedError as error:
            answer = error
        pickle.dump(answer, answers)
        answers.flush()
