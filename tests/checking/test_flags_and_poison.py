"""No false alarm on random arithmetic that is full of poison, NaNs and fast-math flags."""

from random import Random

import pytest

import irkit
from irkit.core.checking.checker import RefinementChecker

FAST_MATH = ["none", "none", "fast", "nnan", "nsz", "reassoc", "arcp", "nnan,ninf", "contract"]
FLOAT_OPS = ["arith.addf", "arith.subf", "arith.mulf", "arith.divf", "arith.maxnumf", "math.powf"]
FLOAT_CONSTANTS = ["0.0", "-0.0", "1.0", "2.0", "3.0", "0x7F800000", "0x7FC00001"]


def program(seed):
    random = Random(seed)
    values = {"i8": ["%a", "%b"], "f32": ["%x", "%y"], "i1": ["%c"]}

    def pair(type):
        return ", ".join(random.choices(values[type][-3:], k=2))

    lines = []
    for number in range(12):
        fast = f"fastmath<{random.choice(FAST_MATH)}>"
        overflow = f"overflow<{random.choice(['none', 'nsw', 'nuw'])}>"
        wrapping = random.choice(["addi", "subi", "muli", "shli"])
        either = random.choice(["i8", "f32"])
        type, expression = random.choice(
            [
                ("i8", f"arith.constant {random.choice([0, 1, -1, 7, -128])} : i8"),
                ("i8", f"arith.{wrapping} {pair('i8')} {overflow} : i8"),
                ("i8", f"arith.fptosi {values['f32'][-1]} : f32 to i8"),
                ("f32", f"arith.constant {random.choice(FLOAT_CONSTANTS)} : f32"),
                ("f32", f"{random.choice(FLOAT_OPS)} {pair('f32')} {fast} : f32"),
                ("f32", f"{random.choice(FLOAT_OPS)} {pair('f32')} {fast} : f32"),
                ("i1", f"arith.cmpf {random.choice(['oeq', 'ult'])}, {pair('f32')} {fast} : f32"),
                (either, f"arith.select {values['i1'][-1]}, {pair(either)} : {either}"),
                (either, f"ub.poison : {either}"),
            ]
        )
        lines.append(f"%v{number} = {expression}")
        values[type].append(f"%v{number}")
    results = ", ".join(names[-1] for names in values.values())
    return f"""func.func @f(%a: i8, %b: i8, %x: f32, %y: f32, %c: i1) -> (i8, f32, i1) {{
      {" ".join(lines)}
      return {results} : i8, f32, i1
    }}"""


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize(
    "pipeline", ["optimize,reduce-strength,convert-to-llvm", "convert-to-llvm,optimize"]
)
def test_no_false_alarm(pipeline, seed):
    checker = RefinementChecker(inputs=16, seed=seed)
    assert irkit.PassManager(pipeline, instrumentation=[checker]).run(irkit.parse(program(seed)))
    # With an infinite constant under fast-math flags, no input may be left.
    assert all(reason.endswith("too extreme to bound") for reason in checker.skipped.values())
