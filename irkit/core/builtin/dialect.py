"""The object that the builtin ops, types and attributes belong to."""

from irkit.core.define.dialect import Dialect

builtin = Dialect("builtin")
