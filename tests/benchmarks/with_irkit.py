"""The stages of the benchmark, in irkit."""

import irkit
from irkit.core.builtin import i32
from irkit.dialects import arith, cf, func


def parse(text):
    return irkit.parse(text)


def verify(module):
    module.verify()


def to_text(module):
    return str(module)


def clone(module):
    return module.clone()


def count_ops(module):
    return sum(1 for _ in module.walk())


def run_pass(name, module):
    irkit.PassManager(name, verify=False).run(module)


def build(function_count, block_count, group_count):
    module = irkit.Module.build()
    with module.block:
        for number in range(function_count):
            function = func.Func.build(f"f{number}", [i32], [i32])
            block = function.body.entry
            for blocks_left in reversed(range(block_count)):
                with block:
                    value = build_groups(block.arguments[0], group_count)
                    if blocks_left:
                        block = function.body.add_block([i32])
                        cf.Br(block, [value])
                    else:
                        func.Return([value])
    return module


def build_groups(value, group_count):
    for number in range(group_count):
        constant = arith.Constant.build(number % 100, i32)
        total = arith.AddI(value, constant)
        product = arith.MulI(total, value)
        difference = arith.SubI(product, total)
        value = arith.XOrI(difference, product)
    return value
