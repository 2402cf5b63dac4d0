"""A forked child can compile, whatever the other threads of its parent were doing."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
import os, signal, threading
import irkit

module = irkit.parse("func.func @same(%x: i32) -> i32 { return %x : i32 }")

def compile_for_ever():
    while True:
        irkit.jit(module)

irkit.jit(module)
threading.Thread(target=compile_for_ever, daemon=True).start()
for number in range(1, 6):
    child = os.fork()
    if not child:
        signal.alarm(20)
        os._exit(irkit.jit(module).same(number))
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
os._exit(0)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_fork_while_another_thread_compiles():
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM], encoding="utf-8")
    assert printed.split() == ["1", "2", "3", "4", "5"]
