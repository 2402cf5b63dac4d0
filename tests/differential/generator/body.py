"""The text of one function as it is written, and the values that are in scope there."""

import contextlib
import itertools
import re
from dataclasses import dataclass

from generator.types import I1, MemRef, Number, literal, random_number


@dataclass(frozen=True)
class Value:
    name: str
    type: Number | MemRef

    def __str__(self):
        return self.name


def listed(items):
    return ", ".join(map(str, items))


def types_of(values):
    return listed(value.type for value in values)


def typed(values):
    return f"{listed(values)} : {types_of(values)}" if values else ""


def declared(values):
    return listed(f"{value}: {value.type}" for value in values)


class Body:
    """A value that is offered is never poison, and any later statement in its scope may use it."""

    def __init__(self, unit, write_statement):
        self.unit = unit
        self.random = unit.random
        self.lines = []
        self.offered = []
        self.unused = set()
        self.depth = 0
        # False inside `scf.parallel`, whose trips have no order.
        self.may_write = True
        # What ends the innermost scope, such as the release of its memory.
        self.cleanups = []
        self._write_statement = write_statement
        self._in_scope = []
        self._repeatable = []
        self._numbers = itertools.count()

    def chance(self, probability):
        return self.random.random() < probability

    def write(self, text):
        self.lines.append("  " * (self.depth + 1) + text)

    def statements(self, most):
        for _ in range(self.random.randint((most + 1) // 2, most)):
            self._write_statement(self)

    # Defining values

    def fresh(self, type):
        return Value(f"%v{next(self._numbers)}", type)

    def fresh_all(self, types):
        return [self.fresh(type) for type in types]

    def label(self):
        return f"^b{next(self._numbers)}"

    def offer(self, *values):
        self.offered += values
        self.unused.update(values)
        self._in_scope += [value.name for value in values]

    def temporary(self, text, type):
        """A value for the caller alone, so it may be poison."""
        value = self.fresh(type)
        self.write(f"{value} = {text}")
        self._in_scope.append(value.name)
        return value

    def define(self, text, type):
        """An offered value, whose op is defined wherever its operands are in scope."""
        value = self.temporary(text, type)
        self.offer(value)
        self._repeatable.append((text, type))
        return value

    def repeat(self):
        """Compute again what was computed before, perhaps on one path only."""
        in_scope = set(self._in_scope)
        possible = [
            (text, type)
            for text, type in self._repeatable[-12:]
            if in_scope.issuperset(re.findall(r"%\w+", text))
        ]
        if possible:
            self.define(*self.random.choice(possible))

    def assign(self, results, text):
        """Start an op with any number of results, which the caller offers when it has ended."""
        self.write(f"{listed(results)} = {text}" if results else text)

    def constant(self, number, type):
        """`number` fills a vector, and a list gives each lane."""
        if isinstance(number, list):
            text = f"dense<[{listed(literal(lane, type) for lane in number)}]> : {type}"
        elif type.lanes:
            text = f"dense<{literal(number, type)}> : {type}"
        else:
            text = literal(number, type) + ("" if type == I1 else f" : {type}")
        return self.temporary(f"arith.constant {text}", type)

    def random_constant(self, type):
        if type.lanes and self.chance(0.6):
            lanes = [random_number(self.random, type) for _ in range(type.lanes)]
            return self.constant(lanes, type)
        return self.constant(random_number(self.random, type), type)

    def binary(self, name, lhs, rhs):
        """A temporary. `rhs` may be a Python number, as in `compare`."""
        return self.temporary(f"{name} {lhs}, {self._like(lhs, rhs)} : {lhs.type}", lhs.type)

    def compare(self, predicate, lhs, rhs):
        name = "arith.cmpf" if lhs.type.is_float else "arith.cmpi"
        text = f"{name} {predicate}, {lhs}, {self._like(lhs, rhs)} : {lhs.type}"
        return self.temporary(text, lhs.type.condition)

    def select(self, condition, chosen, other):
        types = types_of([condition, chosen] if condition.type.lanes else [chosen])
        text = f"arith.select {condition}, {chosen}, {self._like(chosen, other)} : {types}"
        return self.temporary(text, chosen.type)

    def cast(self, name, value, type):
        return self.temporary(f"{name} {value} : {value.type} to {type}", type)

    def _like(self, value, other):
        return other if isinstance(other, Value) else self.constant(other, value.type)

    # Using values

    def choose(self, accepts):
        """An offered value of a type that is accepted, or None. Unused ones are preferred."""
        candidates = [value for value in self.offered if accepts(value.type)]
        unused = [value for value in candidates if value in self.unused]
        if not candidates:
            return None
        chosen = self.random.choice(unused[-3:] if unused and self.chance(0.7) else candidates)
        self.unused.discard(chosen)
        return chosen

    # Scopes

    @contextlib.contextmanager
    def scope(self, values=()):
        """A block in which `values` are offered too. End it with `leave`."""
        offered, in_scope, cleanups = len(self.offered), len(self._in_scope), self.cleanups
        self.cleanups = []
        self.depth += 1
        self.offer(*values)
        yield
        self.depth -= 1
        del self.offered[offered:], self._in_scope[in_scope:]
        self.cleanups = cleanups

    def leave(self, terminator):
        for line in [*self.cleanups, terminator]:
            self.write(line)
