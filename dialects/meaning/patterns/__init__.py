"""Canonical patterns, for every dialect whose ops inherit these meanings.

Each class has one pattern, which first turns away the common case: no constant operand, and
operands that have nothing to do with each other. A rewrite may make a result less poisonous,
never more, so a new op carries no flags unless they are proved. It must hold for an index of
32 bits as for one of 64.
"""

from irkit.dialects.meaning.patterns import bitwise as bitwise
from irkit.dialects.meaning.patterns import casts as casts
from irkit.dialects.meaning.patterns import comparisons as comparisons
from irkit.dialects.meaning.patterns import extrema as extrema
from irkit.dialects.meaning.patterns import floats as floats
from irkit.dialects.meaning.patterns import products as products
from irkit.dialects.meaning.patterns import selects as selects
from irkit.dialects.meaning.patterns import sums as sums
