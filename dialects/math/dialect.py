"""The dialect. Its ops carry arith's flags, and fold to arith's constants."""

from irkit.core import Dialect

math = Dialect("math", constants=("arith", "ub"))
