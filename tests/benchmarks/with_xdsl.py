"""The stages of the benchmark, in xDSL."""

import io

from xdsl.builder import ImplicitBuilder
from xdsl.context import Context
from xdsl.dialects import arith, builtin, cf, func, scf
from xdsl.ir import Block
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.transforms.canonicalize import CanonicalizePass
from xdsl.transforms.common_subexpression_elimination import CommonSubexpressionElimination

CONTEXT = Context()
for dialect in (builtin.Builtin, arith.Arith, cf.Cf, func.Func, scf.Scf):
    CONTEXT.load_dialect(dialect)

PASSES = {"canonicalize": CanonicalizePass, "cse": CommonSubexpressionElimination}


def parse(text):
    return Parser(CONTEXT, text).parse_module()


def verify(module):
    module.verify()


def to_text(module):
    stream = io.StringIO()
    Printer(stream).print_op(module)
    return stream.getvalue()


def clone(module):
    return module.clone()


def count_ops(module):
    return sum(1 for _ in module.walk())


def run_pass(name, module):
    PASSES[name]().apply(CONTEXT, module)


def build(function_count, block_count, group_count):
    i32 = builtin.i32
    module = builtin.ModuleOp([])
    for number in range(function_count):
        function = func.FuncOp(f"f{number}", ([i32], [i32]))
        module.body.block.add_op(function)
        block = function.body.block
        for blocks_left in reversed(range(block_count)):
            with ImplicitBuilder(block):
                value = build_groups(block.args[0], group_count)
                if blocks_left:
                    block = Block(arg_types=[i32])
                    function.body.add_block(block)
                    cf.BranchOp(block, value)
                else:
                    func.ReturnOp(value)
    return module


def build_groups(value, group_count):
    for number in range(group_count):
        constant = arith.ConstantOp(builtin.IntegerAttr(number % 100, builtin.i32))
        total = arith.AddiOp(value, constant)
        product = arith.MuliOp(total, value)
        difference = arith.SubiOp(product, total)
        value = arith.XOrIOp(difference, product)
    return value
