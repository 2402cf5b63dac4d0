"""Running one op on many inputs: folded, interpreted and compiled."""

import numpy as np
import pytest

import irkit
from irkit.core import POISON, constant_value, parse_type
from irkit.core.builtin import DenseElementsAttr, FloatType, VectorType
from irkit.core.evaluation import from_bits, to_bits

COMPILED_LANES = 4


class Sample:
    """An op, and one column of bits for each operand.

    In `text` the operands are %a, %b and %c, and {0}, {1}... are their types and the results'.
    """

    def __init__(self, text, operand_types, result_types, columns):
        self.text = text
        self.operand_types = [parse_type(type) for type in operand_types]
        self.result_types = [parse_type(type) for type in result_types]
        self.columns = [[int(bits) for bits in column] for column in columns]
        self.count = len(self.columns[0])
        self.takes_vectors = not text.startswith("index.")

    def line(self, lanes):
        types = [shaped(type, lanes) for type in self.operand_types + self.result_types]
        return f"%r:{len(self.result_types)} = {self.text.format(*types)}"

    def with_constants(self):
        """One function on vectors, or else one for each row."""
        if self.takes_vectors:
            types = [shaped(type, self.count) for type in self.operand_types]
            constants = map(DenseElementsAttr.from_bits, self.columns, types)
            return irkit.parse(self._function(0, constants, self.count))
        functions = []
        for number, row in enumerate(zip(*self.columns, strict=True)):
            typed = zip(row, self.operand_types, strict=True)
            constants = [f"{type.normalize(bits)} : {type}" for bits, type in typed]
            functions.append(self._function(number, constants, None))
        return irkit.parse("".join(functions))

    def _function(self, number, constants, lanes):
        types = ", ".join(str(shaped(type, lanes)) for type in self.result_types)
        results = ", ".join(f"%r#{at}" for at in range(len(self.result_types)))
        lines = [f"%{'abc'[at]} = arith.constant {text}" for at, text in enumerate(constants)]
        lines += [self.line(lanes), f"return {results} : {types}"]
        return f"func.func @f{number}() -> ({types}) {{\n" + "\n".join(lines) + "\n}\n"

    def folded(self):
        """The values of each result."""
        module = self.with_constants()
        irkit.PassManager.parse("canonicalize").run(module)
        returns = [op for op in module.walk() if op.name == "func.return"]
        return self._by_result([list(map(constant_value, op.operands)) for op in returns])

    def interpreted(self):
        functions = irkit.interpret(self.with_constants(), allow_poison=True)
        rows = [functions[f"f{at}"]() for at in range(1 if self.takes_vectors else self.count)]
        columns = self._by_result(rows if len(self.result_types) > 1 else [[row] for row in rows])
        return [
            [-value if type(value) is bool else value for value in column] for column in columns
        ]

    def _by_result(self, rows):
        return list(map(list, rows[0] if self.takes_vectors else zip(*rows, strict=True)))

    def loop(self, name, lanes):
        """A function that applies the op to the rows of one array, and fills those of another."""
        word = shaped(parse_type("i64"), lanes)
        load, store = ("vector.load", "vector.store") if lanes else ("memref.load", "memref.store")
        place = f": memref<?x?xi64>, {word}" if lanes else ": memref<?x?xi64>"
        lines = []
        for at, type in enumerate(self.operand_types):
            lines.append(f"%in{at} = {load} %inputs[%row{at}, %at] {place}")
            lines += cast_lines(f"%in{at}", f"%{'abc'[at]}", type, lanes, to_word=False)
        lines.append(self.line(lanes))
        for at, type in enumerate(self.result_types):
            lines += cast_lines(f"%r#{at}", f"%out{at}", type, lanes, to_word=True)
            lines.append(f"{store} %out{at}, %outputs[%row{at}, %at] {place}")
        body = "\n".join(lines)
        return f"""
            func.func @{name}(%inputs: memref<?x?xi64>, %outputs: memref<?x?xi64>, %count: index) {{
              %row0 = index.constant 0
              %row1 = index.constant 1
              %row2 = index.constant 2
              %step = index.constant {lanes or 1}
              scf.for %at = %row0 to %count step %step {{
                {body}
              }}
              return
            }}"""

    def run(self, function):
        padding = -self.count % COMPILED_LANES
        inputs = np.array([each + each[:1] * padding for each in self.columns], dtype=np.uint64)
        outputs = np.zeros((len(self.result_types), inputs.shape[1]), dtype=np.uint64)
        function(inputs, outputs, inputs.shape[1])
        return [
            [from_bits(bits, type) for bits in row[: self.count].tolist()]
            for row, type in zip(outputs, self.result_types, strict=True)
        ]

    def keeping(self, rows):
        kept = Sample(self.text, [], [], [[column[at] for at in rows] for column in self.columns])
        kept.operand_types, kept.result_types = self.operand_types, self.result_types
        return kept

    def without_poison(self):
        """The rows that give no poison, and the interpreter's results for them."""
        results = self.interpreted()
        rows = [at for at, value in enumerate(results[0]) if value is not POISON]
        return self.keeping(rows), [[column[at] for at in rows] for column in results]

    def describe(self, row):
        operands = zip(self.columns, self.operand_types, strict=True)
        return f"{self.line(None)} of {[from_bits(bits[row], type) for bits, type in operands]}"


def shaped(type, lanes):
    return VectorType((lanes,), type) if lanes else type


def cast_lines(source, result, type, lanes, to_word):
    """The casts between a value of `type` and the i64 that holds its bits."""
    bits = parse_type(f"i{type.bit_width}")
    word, bits, value = (shaped(each, lanes) for each in (parse_type("i64"), bits, type))
    reinterpret = "bitcast" if str(type) != "index" else "index_cast"
    resize = "bitcast" if word is bits else "extui" if to_word else "trunci"
    if to_word:
        steps = [(reinterpret, value, bits), (resize, bits, word)]
    else:
        steps = [(resize, word, bits), (reinterpret, bits, value)]
    names = [source, f"{result}_bits", result]
    return [
        f"{names[at + 1]} = arith.{name} {names[at]} : {old} to {new}"
        for at, (name, old, new) in enumerate(steps)
    ]


@pytest.fixture(scope="session")
def sample():
    return Sample


@pytest.fixture(scope="session")
def compiled():
    """For each sample, its results from code on scalars and from code on vectors."""

    def run(samples, opt_level=2, pipeline=None):
        shapes = [[None, COMPILED_LANES] if each.takes_vectors else [None] for each in samples]
        loops = [
            each.loop(f"f{at}_{lanes}", lanes)
            for at, each in enumerate(samples)
            for lanes in shapes[at]
        ]
        module = irkit.parse("\n".join(loops))
        if pipeline:
            irkit.PassManager.parse(pipeline).run(module)
        functions = irkit.jit(module, opt_level=opt_level)
        return [
            [each.run(functions[f"f{at}_{lanes}"]) for lanes in shapes[at]]
            for at, each in enumerate(samples)
        ]

    return run


@pytest.fixture(scope="session")
def assert_same():
    """Compare the results of a sample. NaNs are all equal, and the two zeros are not."""

    def is_near(found, expected, type, ulps):
        if not isinstance(type, FloatType) or POISON in (found, expected):
            return found == expected
        if found != found or expected != expected:
            return found != found and expected != expected
        return abs(to_bits(found, type) - to_bits(expected, type)) <= ulps

    def check(each, found, expected, ulps=0):
        for type, column, wanted in zip(each.result_types, found, expected, strict=True):
            if not isinstance(type, FloatType) and column == wanted:
                continue
            for row, pair in enumerate(zip(column, wanted, strict=True)):
                assert is_near(*pair, type, ulps), f"{each.describe(row)}: {pair[0]}, not {pair[1]}"

    return check
