"""`cf.assert`."""

from irkit.core import Op, Operand, Replacement, canonical, constant_value, prop
from irkit.core.builtin import I1
from irkit.core.evaluation import Abort
from irkit.dialects.cf.dialect import cf


class FailedAssertion(Abort):
    """Stops the interpreter where native code would abort."""


# It lists no effects: it may not return, so no other effect may move across it.
class Assert(Op, dialect=cf, name="assert", syntax="{condition}, {message}"):
    """Ends the program with `message` unless `condition` holds."""

    condition: Operand[I1]
    message: str = prop(name="msg")

    def evaluate(self, condition: int) -> None:
        if not condition:
            raise FailedAssertion(f"assertion failed: {self.message}")


@canonical
def erase_true_assertion(op: Assert) -> Replacement:
    return () if constant_value(op.condition) == -1 else None
