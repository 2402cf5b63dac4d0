"""Runs a case as AArch64 code, in a program with no C library, under qemu-user."""

import platform
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from cases import View

import irkit
import irkit.kernel as ik
from irkit.core import Target
from irkit.kernel.arguments import parameter_for, read_argument
from irkit.kernel.faults import fault_of
from irkit.kernel.frontend import translate
from irkit.kernel.signature import Options
from irkit.passes.targets import lower_kernel, lowering_for

TARGET = Target("aarch64-linux-gnu")
LINKING = ["clang-22", f"--target={TARGET.triple}", "-O1", "-ffreestanding", "-nostdlib", "-static"]
EMULATOR = [] if platform.machine() == "aarch64" else ["qemu-aarch64"]
# Where harness.c has the block that it reads, and its parts: the arguments start it.
BASE, STATE, MEMORY = 0x20000000, 0x1000, 0x2000


def slot_bytes(slot, case):
    value = list(case.parameters.values())[slot["parameter"]]
    match slot["kind"]:
        case "cube_count":
            number = case.cube_count[slot["axis"]]
        case "address":
            number = BASE + MEMORY + value.start
        case "size":
            number = value.shape[slot["axis"]]
        case "stride":
            number = value.strides[slot["axis"]] // getattr(ik, value.type).dtype.itemsize
        case _:
            number = value
    assert not isinstance(number, View)
    return np.asarray(number).tobytes().ljust(8, b"\0")


def run_image(code, entry, image):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "kernel.o").write_bytes(code)
        options = ["-fuse-ld=lld", "-Wl,-e,start", f"-DENTRY={entry}", f"-DSIZE={len(image)}"]
        harness = Path(__file__).with_name("harness.c")
        subprocess.run([*LINKING, *options, harness, "kernel.o"], cwd=folder, check=True)
        return subprocess.check_output([*EMULATOR, Path(folder) / "a.out"], input=image, timeout=60)


def on_aarch64(case, kernel, memory):
    parameters = [parameter_for(read_argument(each)) for each in case.arguments(memory)]
    module = translate(case.function(), parameters, case.cube_dim, Options(bounds=case.bounds))
    module = irkit.parse(module.to_text(locations=True))
    (description,) = lower_kernel(module, lowering_for(TARGET))
    image = bytearray(MEMORY) + memory.tobytes()
    for slot in description["slots"]:
        image[slot["offset"] : slot["offset"] + 8] = slot_bytes(slot, case)
    code = irkit.compile(module, TARGET, emit="obj")
    image = run_image(code, description["entry"], image)
    memory[:] = np.frombuffer(image, np.uint8, offset=MEMORY)
    _, site, index, size = np.frombuffer(image, np.int64, 4, STATE)
    if site:
        raise fault_of(description["fault_sites"][site - 1], index, size)
