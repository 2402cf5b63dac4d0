"""Files as people save them, and output that goes anywhere and harms nothing."""

import os
import random
import resource
import stat
from pathlib import Path

import pytest

import irkit

TEXT = '// Grüße\nfunc.func private @"größe"()\n// -----\nfunc.func private @g()\n'


@pytest.fixture
def printed(command):
    return command("opt", "in.mlir", text=TEXT).stdout


@pytest.mark.parametrize("options", [[], ["--split-input-file"]])
@pytest.mark.parametrize(
    "saved",
    [
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", " \t\n").encode(),
        TEXT.rstrip().encode(),
        "// Grüße\n".encode("cp1252") + TEXT.encode(),
    ],
    ids=["crlf", "cr", "bom", "trailing blanks", "no final newline", "legacy comment"],
)
def test_the_way_a_file_is_saved_does_not_matter(command, saved, options):
    clean = command("opt", "in.mlir", *options, text=TEXT)
    assert clean.returncode == 0
    assert command("opt", "in.mlir", *options, text=saved) == clean


def test_messages_do_not_depend_on_the_locale(program):
    Path("größe.mlir").write_text("oops // größe", encoding="utf-8")
    finished = program("opt", "größe.mlir", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert finished.stderr.startswith("größe.mlir:1:1: error")
    assert "oops // größe\n^" in finished.stderr


@pytest.mark.parametrize("subcommand", ["opt", "run", "compile"])
def test_input_that_is_not_a_file_of_text(command, subcommand):
    os.mkdir("folder")
    missing = command(subcommand, "missing.mlir")
    folder = command(subcommand, "folder")
    junk = command(subcommand, "in.mlir", text=b"\x7fELF" + random.Random(0).randbytes(4000))
    assert missing.stderr == "error: cannot read missing.mlir: No such file or directory\n"
    assert folder.stderr == "error: cannot read folder: Is a directory\n"
    assert junk.stderr.startswith("in.mlir:1:1: error: ")
    assert missing.returncode == folder.returncode == junk.returncode == 1


def test_a_file_can_be_transformed_in_place(command, printed):
    os.chmod("in.mlir", 0o640)
    assert command("opt", "in.mlir", "-o", "in.mlir").stdout == ""
    assert Path("in.mlir").read_text() == printed
    assert stat.S_IMODE(os.stat("in.mlir").st_mode) == 0o640
    assert os.listdir() == ["in.mlir"]


@pytest.mark.parametrize("options", [[], ["--split-input-file"]])
def test_a_failure_leaves_the_old_output(command, options):
    Path("out.mlir").write_text("old")
    assert command("opt", "in.mlir", "-o", "out.mlir", *options, text=TEXT + "oops").returncode == 1
    assert Path("out.mlir").read_text() == "old"


def test_a_write_that_stops_half_way_leaves_the_old_file(program, printed):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))

    no_caches = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    finished = program("opt", "in.mlir", "-o", "in.mlir", preexec_fn=limit_file_size, env=no_caches)
    assert finished.stderr == "error: cannot write in.mlir: File too large\n"
    assert Path("in.mlir").read_text() == TEXT
    assert os.listdir() == ["in.mlir"]


@pytest.mark.parametrize(
    "arguments",
    [
        "compile in.mlir -o link.mlir",
        "opt in.mlir --reproducer ./in.mlir",
        "opt in.mlir --verify-diagnostics -o in.mlir",
    ],
)
def test_nothing_else_takes_the_place_of_the_input(command, arguments):
    os.symlink("in.mlir", "link.mlir")
    assert "would overwrite the input" in command(*arguments.split(), text=TEXT).stderr
    assert Path("in.mlir").read_text() == TEXT


def test_output_follows_a_symbolic_link(command, printed):
    os.symlink("target.mlir", "link.mlir")
    command("opt", "in.mlir", "-o", "link.mlir")
    assert os.path.islink("link.mlir")
    assert Path("target.mlir").read_text() == printed


def test_output_to_a_named_pipe(command, printed):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        command("opt", "in.mlir", "-o", "pipe")
        assert reader.read() == printed


def test_standard_output_by_name_still_appends(program, printed):
    Path("log").write_text("earlier\n")
    with open("log", "a") as log:
        program("opt", "in.mlir", "-o", "/dev/stdout", stdout=log)
    assert Path("log").read_text() == "earlier\n" + printed


@pytest.mark.parametrize("output", ["missing/out.mlir", "missing/", ".", "in.mlir/out.mlir"])
def test_output_that_cannot_be_written(command, output):
    finished = command("opt", "in.mlir", "-o", output, text=TEXT)
    assert finished.returncode == 1
    assert finished.stderr.startswith(f"error: cannot write {output}: ")
    assert os.listdir() == ["in.mlir"]


def test_a_closed_pipe_ends_quietly(program, printed):
    reader, writer = os.pipe()
    os.close(reader)
    finished = program("opt", "in.mlir", stdout=writer)
    os.close(writer)
    assert (finished.returncode, finished.stderr) == (141, "")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("in.ll", b"; ModuleID = 'in'", "in.ll is LLVM IR"),
        ("in.mlir", b"ML\xefR\x0dMLIR", "in.mlir is MLIR bytecode"),
        ("in.mlir", TEXT.encode("utf-16"), "in.mlir is saved as UTF-16"),
    ],
)
def test_the_command_and_load_say_alike_what_a_file_is(command, name, data, cause):
    Path(name).write_bytes(data)
    with pytest.raises(irkit.IRError, match=cause) as caught:
        irkit.load(name)
    for subcommand in ("opt", "run", "compile"):
        finished = command(subcommand, name)
        assert (finished.returncode, finished.stderr) == (1, f"{caught.value}\n")


@pytest.mark.parametrize("source", [b"module {}", Path("in.mlir")])
def test_parse_takes_neither_bytes_nor_a_path(source):
    with pytest.raises(irkit.IRError, match=r"takes a str, not .* reads a file"):
        irkit.parse(source)


def test_closed_standard_input(program):
    finished = program("opt", "-", preexec_fn=lambda: os.close(0))
    assert finished.stderr == "error: cannot read standard input: it is closed\n"
