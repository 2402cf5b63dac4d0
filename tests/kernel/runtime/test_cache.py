import os
import shutil
import threading
from pathlib import Path

import numpy as np
import pytest

import irkit
import irkit.kernel as ik
from irkit.kernel import cache, compiling, versions

ENTRY = cache.Entry(b"code\nwith a newline", {"facts": [1, None]})
USE_HELPER = """
    import helpers

    @ik.kernel
    def apply(out):
        out[0] = helpers.step(10)

    out = np.zeros(1, np.int64)
    for _ in range(2):
        apply[1, 1](out)
    print(out[0], "compiled" if "irkit.core" in sys.modules else "cached")
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("IRKIT_CACHE_DIR", str(tmp_path / "new" / "cache"))
    return tmp_path / "new" / "cache" / f"kernels-{os.geteuid()}"


def test_a_hit_needs_no_compiler_and_an_edited_helper_is_a_miss(run_python, tmp_path):
    helpers = tmp_path / "helpers.py"
    helpers.write_text("def step(x):\n    return x + 1\n")
    assert run_python(USE_HELPER) == "11 compiled\n"
    assert run_python(USE_HELPER) == "11 cached\n"
    helpers.write_text("def step(x):\n    return x + 20\n")
    assert run_python(USE_HELPER) == "30 compiled\n"


def test_an_edit_of_irkit_changes_the_stamp(run_python, tmp_path):
    checkout = tmp_path / "irkit"
    for package in (irkit, irkit.dialects, irkit.passes):
        place = tmp_path.joinpath(*package.__name__.split("."))
        shutil.copytree(package.__path__[0], place, dirs_exist_ok=True)
    script = "from irkit.kernel import versions; print(versions.stamp())"
    before = run_python(script)
    assert str(checkout) in before and run_python(script) == before
    with open(checkout / "passes" / "cpu" / "entry.py", "a") as file:
        file.write("\n")
    assert run_python(script) != before


def test_all_that_affects_the_code_is_in_the_key(monkeypatch):
    compiles, compile = [], compiling.compile_for_launch
    monkeypatch.setattr(
        compiling, "compile_for_launch", lambda *args: compiles.append(args) or compile(*args)
    )

    def is_compiled(out=None, dim=1, constant=1, captured=1, **options):
        @ik.kernel(**options)
        def put(out, constant: ik.Const):
            out[0] = constant + captured

        out = np.zeros(2) if out is None else out
        compiles.clear()
        put[1, dim](out, constant)
        assert out.flat[0] == constant + captured
        return bool(compiles)

    assert is_compiled()
    assert not is_compiled(np.zeros(5))
    changes = [{"out": np.zeros(2, np.float32)}, {"out": np.zeros(4)[::2]}, {"dim": 2}]
    changes += [{"constant": 1.0}, {"captured": 2}, {"fastmath": True}, {"bounds": "ignore"}]
    for change in changes:
        assert is_compiled(**change), change
        assert not is_compiled(**change), change
    monkeypatch.setattr(versions, "stamp", lambda: "another CPU, or other versions")
    assert is_compiled()


def test_entries_are_private(folder):
    previous = os.umask(0)
    try:
        cache.store("key", ENTRY)
    finally:
        os.umask(previous)
    (file,) = folder.iterdir()
    assert [path.stat().st_mode & 0o777 for path in (folder, file)] == [0o700, 0o600]
    for path, mode in [(file, 0o620), (file, 0o602), (folder, 0o770), (folder, 0o707)]:
        assert cache.load("key") == ENTRY
        own = path.stat().st_mode
        path.chmod(mode)
        assert cache.load("key") is None
        path.chmod(own)


def test_another_users_folder_is_left_alone(folder, monkeypatch):
    cache.store("key", ENTRY)
    other = os.geteuid() + 1
    theirs = folder.rename(folder.with_name(f"kernels-{other}"))
    monkeypatch.setattr(os, "geteuid", lambda: other)
    assert cache.load("key") is None
    cache.store("second", ENTRY)
    assert len(list(theirs.iterdir())) == 1


def test_damage_is_a_miss_and_is_repaired(folder):
    cache.store("other", ENTRY)
    (other,) = folder.iterdir()
    cache.store("key", ENTRY)
    (file,) = set(folder.iterdir()) - {other}
    whole = file.read_bytes()
    for damaged in (b"", whole[:-1], whole[:-1] + b"?", bytes(len(whole)), other.read_bytes()):
        file.write_bytes(damaged)
        assert cache.load("key") is None
        cache.store("key", ENTRY)
        assert cache.load("key") == ENTRY


def test_a_launch_works_where_no_cache_can_be_made(tmp_path, monkeypatch):
    @ik.kernel
    def put(out):
        out[0] = 7

    (tmp_path / "file").touch()
    monkeypatch.setenv("IRKIT_CACHE_DIR", str(tmp_path / "file" / "cache"))
    out = np.zeros(1)
    put[1, 1](out)
    assert out[0] == 7


def test_the_least_recently_used_entries_go(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 3_500_000)
    large = cache.Entry(bytes(1_000_000), None)
    for key in "abc":
        cache.store(key, large)
        for file in folder.iterdir():
            os.utime(file, (0, file.stat().st_mtime - 60))
    neighbour = Path(folder.parent, "notes.txt")
    neighbour.write_bytes(bytes(4_000_000))
    cache.load("a")
    cache.store("d", large)
    assert [key for key in "abcd" if cache.load(key)] == ["a", "c", "d"]
    assert neighbour.exists()


def test_concurrent_writers_leave_whole_entries(folder):
    entries = [cache.Entry(bytes([number]) * 100_000, number) for number in range(4)]
    seen = []

    def write_and_read(entry):
        for _ in range(30):
            cache.store("key", entry)
            seen.append(cache.load("key") in entries)

    threads = [threading.Thread(target=write_and_read, args=[entry]) for entry in entries]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert seen == [True] * 120
    assert len(list(folder.iterdir())) == 1


def test_the_default_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("IRKIT_CACHE_DIR", "")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    cache.store("key", ENTRY)
    assert len(list(tmp_path.glob(".cache/irkit/*/*"))) == 1
