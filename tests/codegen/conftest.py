"""Running objects for any target."""

import platform
import subprocess

import pytest

import irkit

# Runs a program with no C library, and writes the bytes of `results`.
START = r"""
int run(char *results);
void start(void) {
  static char results[256];
  long count = run(results);
#if defined(__x86_64__)
  __asm__ volatile("syscall; mov $60, %%eax; xor %%edi, %%edi; syscall"
                   :: "a"(1), "D"(1), "S"(results), "d"(count) : "memory");
#elif defined(__aarch64__)
  __asm__ volatile("mov x1, %0; mov x2, %1; mov x0, 1; mov x8, 64; svc 0; mov x0, 0; mov x8, 93;"
                   "svc 0" :: "r"(results), "r"(count) : "x0", "x1", "x2", "memory");
#else
  __asm__ volatile("mv a1, %0; mv a2, %1; li a0, 1; li a7, 64; ecall; li a0, 0; li a7, 93; ecall"
                   :: "r"(results), "r"(count) : "a0", "a1", "a2", "memory");
#endif
}
"""


@pytest.fixture(params=["x86_64", "aarch64", "riscv64"])
def run_bare(tool, tmp_path, request):
    architecture = request.param

    def run(module, source, opt_level=2):
        triple = f"{architecture}-linux-gnu"
        code = irkit.compile(module, triple, emit="obj", opt_level=opt_level)
        (tmp_path / "code.o").write_bytes(code)
        (tmp_path / "main.c").write_text(START + source)
        options = ["-O1", "-nostdlib", "-static", "-mstackrealign", "-Wl,-e,start"]
        linker = f"--ld-path={tool('ld.lld')}"
        command = [tool("clang-22"), f"--target={triple}", linker, *options, "main.c", "code.o"]
        subprocess.run(command, cwd=tmp_path, check=True)
        emulator = [] if platform.machine() == architecture else [tool(f"qemu-{architecture}")]
        return list(subprocess.check_output([*emulator, tmp_path / "a.out"]))

    return run
