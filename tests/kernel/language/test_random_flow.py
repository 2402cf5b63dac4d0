"""Random nests of loops, conditions and early exits, against the same text as plain Python."""

import os
import random
import runpy
import textwrap

import numpy as np
import pytest

SEEDS = range(int(os.environ.get("IRKIT_FLOW_SEEDS", "8")))
NAMES = ("a", "b", "c")


class Writer:
    """Writes a function in which every loop ends, and every value stays small."""

    def __init__(self, seed, can_call):
        self.random = random.Random(seed)
        self.can_call = can_call

    def value(self):
        first, second = self.random.choices((*NAMES, "n", "3"), k=2)
        options = [first, f"({first} * 3 + {second}) % 11", f"{first} // 2", "pair[0]", "2"]
        options.append(f"({first} if {self.test(0)} else {second})")
        if self.can_call:
            options.append(f"helper(log, {first})")
        return self.random.choice(options)

    def test(self, depth=1):
        first, second = self.random.choices((*NAMES, "n"), k=2)
        options = [f"{first} < {second}", f"{first} % 2", f"1 < {first} <= 5", f"not {first}"]
        if depth:
            word = self.random.choice(("and", "or"))
            options += [f"{self.test(0)} {word} ({first} := {self.value()})", "log[0] % 3"]
        return self.random.choice(options)

    def block(self, depth, in_loop):
        lines = [self.statement(depth, in_loop) for _ in range(self.random.randint(1, 3))]
        if self.random.random() < 0.4:
            leave = "return" if self.can_call else f"return {self.value()}"
            lines.append(self.random.choice(["break", "continue"] * 2 * in_loop + [leave]))
        return textwrap.indent("\n".join(lines), "    ")

    def statement(self, depth, in_loop):
        name = self.random.choice(NAMES)
        if depth == 0 or self.random.random() < 0.35:
            note = f"log[0] = (log[0] * 7 + {name} + pair[1]) % 1000003"
            swap = f"pair = ({self.value()}, pair[0])"
            return self.random.choice([f"{name} = {self.value()}"] * 2 + [note] * 2 + [swap])
        fuel = f"fuel{depth}"
        heads = [
            f"for {name} in range({self.value()}):",
            f"for {name} in range(5, {self.value()}, -2):",
            f"for {name} in range(2):",
            f"for {name} in (1, {self.value()}):",
            f"{fuel} = 3\nwhile ({fuel} := {fuel} - 1) > 0 and ({self.test()}):",
            f"{fuel} = 3\nwhile True:\n    {fuel} -= 1\n    if {fuel} < 0:\n        break",
        ]
        is_loop = self.random.random() < 0.45
        head = self.random.choice(heads) if is_loop else f"if {self.test()}:"
        text = f"{head}\n{self.block(depth - 1, in_loop or is_loop)}"
        if self.random.random() < 0.4:
            text += f"\nelse:\n{self.block(depth - 1, in_loop)}"
        return text

    def function(self, name, depth):
        body = "\n".join(self.statement(depth, False) for _ in range(2))
        end = "log[1] = a + 11 * b + 121 * c" if self.can_call else "return b"
        text = f"a, b, c, pair = n, 1, 4, (0, 1)\n{body}\n{end}"
        return f"def {name}(log, n):\n{textwrap.indent(text, '    ')}\n"


@pytest.mark.parametrize("seed", SEEDS)
def test_random_flow(agrees, tmp_path, seed):
    text = Writer(seed, False).function("helper", 2) + Writer(~seed, True).function("body", 3)
    text += "def kernel(logs):\n    for n in range(len(logs)):\n        body(logs[n], n)\n"
    path = tmp_path / "flow.py"
    path.write_text(text)
    agrees(runpy.run_path(str(path))["kernel"], np.zeros((8, 2), int))
