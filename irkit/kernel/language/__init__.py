"""The names that kernels are written with. Importing them does not load the compiler."""

from irkit.kernel.language.arithmetic import *
from irkit.kernel.language.atomics import *
from irkit.kernel.language.markers import *
from irkit.kernel.language.memory import *
from irkit.kernel.language.planes import *
from irkit.kernel.language.positions import *
from irkit.kernel.language.types import *
from irkit.kernel.language.vectors import *
