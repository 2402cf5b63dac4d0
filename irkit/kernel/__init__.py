"""Kernels written in Python. Importing this does not load the compiler."""

from irkit.kernel.decorator import Kernel as Kernel
from irkit.kernel.decorator import kernel as kernel
from irkit.kernel.language import *
