"""Kernels written in Python."""

from irkit.kernel.language import *
