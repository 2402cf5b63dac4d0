"""Compiles a Python function to a `cube.kernel`.

The function is run symbolically, statement by statement. What is known at compile time is held
as the Python object itself; `values.py` has what stands for the rest.
"""

from irkit.kernel.frontend.translation import translate

__all__ = ["translate"]
