"""Running a RUN line, and saying what went wrong."""

import io
from pathlib import Path

import attrs

from irkit.testing.programs import run_program
from irkit.testing.run_lines import Command, RunLine, RunLineError

_MOST_LINES_SHOWN = 200
_TRACEBACK = b"Traceback (most recent call last):"


@attrs.frozen
class _Outcome:
    status: int
    stdout: bytes
    stderr: bytes

    @property
    def crashed(self) -> bool:
        """Python exits with 1 after an uncaught exception, just as it does for a clean error."""
        return self.status < 0 or (self.status > 0 and _TRACEBACK in self.stdout + self.stderr)


def run_line(line: RunLine) -> None:
    """Raise unless every command ends as it should, wherever it stands in its pipeline."""
    for pipeline in line.pipelines:
        piped = b""
        for command in pipeline:
            try:
                outcome = _run_command(command, piped)
            except OSError as error:
                raise RunLineError(f"RUN: {line.text}\n\n{error}", line.number) from error
            if outcome.crashed or bool(outcome.status) != command.must_fail:
                raise RunLineError(_report(line, command, piped, outcome), line.number)
            piped = outcome.stdout


def _run_command(command: Command, stdin: bytes) -> _Outcome:
    stdout = pipe = io.BytesIO()
    stderr = messages = io.BytesIO()
    files = []
    for operator, path in command.redirections:
        if operator == "<":
            stdin = Path(path).read_bytes()
        elif operator == "2>&1":
            stderr = stdout
        else:
            stream = io.BytesIO()
            files.append((path, "ab" if operator.endswith(">>") else "wb", stream))
            if operator.startswith("2"):
                stderr = stream
            else:
                stdout = stream
    status = run_program(command.words, stdin, stdout, stderr)
    for path, mode, stream in files:
        with open(path, mode) as file:
            file.write(stream.getvalue())
    return _Outcome(status, pipe.getvalue(), messages.getvalue())


def _report(line: RunLine, command: Command, stdin: bytes, outcome: _Outcome) -> str:
    if outcome.crashed:
        verdict = f"crashed with status {outcome.status}"
    elif command.must_fail:
        verdict = "succeeded, but should have failed"
    else:
        verdict = f"failed with status {outcome.status}"
    sections = [f"RUN: {line.text}", f"$ {command}\n{verdict}"]
    streams = {"errors": outcome.stderr, "output": outcome.stdout, "input": stdin}
    for title, data in streams.items():
        if data:
            sections.append(f"--- its {title} ---\n{_beginning(data)}")
    return "\n\n".join(sections)


def _beginning(data: bytes) -> str:
    lines = data.decode(errors="backslashreplace").splitlines()
    if len(lines) > _MOST_LINES_SHOWN:
        lines[_MOST_LINES_SHOWN:] = [f"... and {len(lines) - _MOST_LINES_SHOWN} more lines"]
    return "\n".join(lines)
