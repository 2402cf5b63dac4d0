"""The dialect itself."""

from irkit.core import Dialect

cf = Dialect("cf", constants=["arith"])
