"""Chains of random views, taken in NumPy too. Each number is a constant or an operand at random."""

import math
import random

import numpy as np
import pytest

import irkit
from irkit.core.builtin import MemRefType, i64, index
from irkit.dialects import arith, func, memref

SHAPE = (4, 6, 6)
COUNT = math.prod(SHAPE)
CHAINS = 40


class Chain:
    """Builds views of a memref that holds 0, 1, 2, ..., and keeps `array` equal to the last."""

    def __init__(self, seed, value, zero):
        self.random = random.Random(seed)
        self.value = value
        self.zero = zero
        self.array = np.arange(COUNT).reshape(SHAPE)

    def operand(self, number):
        constant = arith.Constant.build(number, index)
        # Adding the parameter that is 0 hides the number from the optimizer.
        return self.random.choice([constant, arith.AddI(constant, self.zero)]).result

    def entries(self, numbers):
        return [self.operand(n) if self.random.random() < 0.3 else n for n in numbers]

    def typed(self, geometry):
        shape = memref.as_extents(geometry.sizes)
        return MemRefType(shape, i64, geometry.layout if self.value.type.layout else None)

    def subview(self):
        starts = [self.random.randrange((size + 1) // 2) for size in self.array.shape]
        steps = [self.random.choice([1, 1, 2]) for _ in starts]
        sliced = self.array[tuple(slice(a, None, b) for a, b in zip(starts, steps, strict=True))]
        sizes = self.entries(sliced.shape)
        every = range(len(sizes))
        # mlir-opt can crash on a slice that leaves out only some of its axes of size 1.
        kept = self.random.choice([every, [axis for axis in every if sizes[axis] != 1]]) or every
        view = memref.SubView.build(
            self.value, self.entries(starts), sizes, self.entries(steps), kept
        )
        self.value = view.result
        self.array = sliced.reshape([sliced.shape[axis] for axis in kept])

    def forget(self):
        type = self.value.type
        numbers = memref.Geometry.of(type).numbers
        fewer = [self.random.choice([number, memref.DYNAMIC]) for number in numbers]
        geometry = memref.Geometry.from_numbers(fewer)
        loose = MemRefType(memref.as_extents(geometry.sizes), i64, geometry.layout)
        self.value = memref.Cast(self.value, loose).result

    def expand(self):
        type = self.value.type
        axis = self.random.randrange(type.rank)
        size = self.array.shape[axis]
        factor = self.random.choice([n for n in range(1, size + 1) if size % n == 0])
        shape = [*self.array.shape[:axis], size // factor, factor, *self.array.shape[axis + 1 :]]
        stated = [*type.shape[:axis], type.shape[axis] and size // factor, factor]
        stated += type.shape[axis + 1 :]
        groups = [[a] for a in range(axis)] + [[axis, axis + 1]]
        groups += [[a] for a in range(axis + 2, len(shape))]
        geometry = memref.Geometry.of(type).expanded(groups, memref.as_numbers(stated))
        sizes = [known or self.operand(n) for known, n in zip(stated, shape, strict=True)]
        view = memref.ExpandShape.build(self.value, self.typed(geometry), groups, sizes)
        self.value, self.array = view.result, self.array.reshape(shape)

    def collapse(self):
        shape, strides = self.array.shape, self.array.strides
        mergeable = [
            axis
            for axis in range(len(shape) - 1)
            # NumPy gives an axis of size 1 any stride, so that says nothing about the memref.
            if 1 not in shape[axis : axis + 2]
            and strides[axis] == strides[axis + 1] * shape[axis + 1]
        ]
        if not mergeable:
            return
        axis = self.random.choice(mergeable)
        groups = [[a] for a in range(axis)] + [[axis, axis + 1]]
        groups += [[a] for a in range(axis + 2, len(shape))]
        geometry = memref.Geometry.of(self.value.type).collapsed(groups)
        self.value = memref.CollapseShape(self.value, self.typed(geometry), groups).result
        self.array = self.array.reshape(*shape[:axis], -1, *shape[axis + 2 :])

    def transpose(self):
        outputs = memref.ExtractStridedMetadata(self.value).outputs
        buffer, old = outputs[0], memref.Geometry.from_numbers(outputs[1:])
        unknown = memref.Geometry.from_numbers([memref.DYNAMIC] * (len(outputs) - 1))
        type = MemRefType((None,) * self.array.ndim, i64, unknown.layout)
        view = memref.ReinterpretCast.build(
            buffer, type, old.offset, old.sizes[::-1], old.strides[::-1]
        )
        self.value, self.array = view.result, self.array.T

    def flat_copy(self):
        copy = memref.Alloc(MemRefType(self.array.shape, i64))
        memref.Copy(self.value, copy)
        flat = MemRefType((self.array.size,), i64)
        return memref.Cast(memref.CollapseShape(copy, flat, [range(self.array.ndim)]), FLAT)


FLAT = MemRefType((None,), i64)
GRID = MemRefType(SHAPE, i64)
STEPS = [Chain.subview, Chain.subview, Chain.forget, Chain.expand, Chain.collapse, Chain.transpose]


@pytest.fixture(scope="module")
def chains():
    """The text of the functions `@chain<n>`, and the elements that each must return."""
    module, expected = irkit.parse(""), []
    for seed in range(CHAINS):
        with module.regions[0].entry:
            function = func.Func.build(f"chain{seed}", [GRID, index], [FLAT])
        with function.body.entry:
            chain = Chain(seed, *function.arguments)
            for step in chain.random.choices(STEPS, k=5):
                step(chain)
            func.Return([chain.flat_copy()])
        expected.append(chain.array.ravel().tolist())
    return str(module), expected


def test_views_agree_with_numpy(chains, program):
    text, expected = chains
    functions, grid = program(text), np.arange(COUNT).reshape(SHAPE)
    assert [functions[f"chain{n}"](grid, 0).tolist() for n in range(CHAINS)] == expected


def test_mlir_accepts_the_types_before_and_after_canonicalize(chains, assert_mlir_round_trip):
    module = irkit.parse(chains[0])
    assert_mlir_round_trip(str(module))
    irkit.PassManager.parse("canonicalize").run(module)
    assert_mlir_round_trip(str(module))


def test_views_agree_with_mlir_runner(chains, run_in_mlir):
    text, expected = chains
    calls = "".join(
        f"""%flat{n} = func.call @chain{n}(%grid, %c0) : ({GRID}, index) -> {FLAT}
            func.call @show(%flat{n}) : ({FLAT}) -> ()
        """
        for n in range(CHAINS)
    )
    driver = f"""
        memref.global @grid : {GRID} = dense<{np.arange(COUNT).reshape(SHAPE).tolist()}>
        func.func @show(%flat: {FLAT}) {{
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %length = memref.dim %flat, %c0 : {FLAT}
          scf.for %i = %c0 to %length step %c1 {{
            %x = memref.load %flat[%i] : {FLAT}
            vector.print %x : i64
          }}
          return
        }}
        func.func @main() {{
          %c0 = arith.constant 0 : index
          %grid = memref.get_global @grid : {GRID}
          {calls}
          return
        }}"""
    printed = run_in_mlir(text.removesuffix("}") + driver + "}")
    assert list(map(int, printed.split())) == [x for elements in expected for x in elements]
