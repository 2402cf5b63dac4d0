"""LLVM computes its checked and saturating intrinsics as their `evaluate` does."""

import itertools

import irkit

EDGES = [0, 1, -1, 12, 64, 127, -128]
PAIR = "!llvm.struct<(i8, i1)>"


def test_the_interpreter_agrees_with_llvm():
    bodies = {}
    for sign, name in itertools.product("su", ("add", "sub", "mul")):
        bodies[f"{sign}{name}_checked"] = f"""
            %pair = "llvm.intr.{sign}{name}.with.overflow"(%a, %b) : (i8, i8) -> {PAIR}
            %value = llvm.extractvalue %pair[0] : {PAIR}
            %flag = llvm.extractvalue %pair[1] : {PAIR}"""
        if name != "mul":
            bodies[f"{sign}{name}_saturating"] = f"""
                %value = llvm.intr.{sign}{name}.sat(%a, %b) : (i8, i8) -> i8
                %flag = arith.constant false"""
    functions = [
        f"""func.func @{name}(%a: i8, %b: i8) -> (i8, i1) {{ {body}
              return %value, %flag : i8, i1
            }}"""
        for name, body in bodies.items()
    ]
    module = irkit.parse("\n".join(functions))
    interpreted, compiled = irkit.interpret(module), irkit.jit(module)
    for name, lhs, rhs in itertools.product(bodies, EDGES, EDGES):
        assert interpreted[name](lhs, rhs) == compiled[name](lhs, rhs), (name, lhs, rhs)
