import pytest

import irkit
from irkit.core import Dialect, Op


def run_cell():
    class Tick(Op, dialect=Dialect("cell"), name="tick", syntax=""):
        pass


def test_ir_from_before_a_redefinition_is_refused():
    run_cell()
    old = irkit.parse("cell.tick")
    old.verify()
    run_cell()
    with pytest.raises(irkit.IRError, match="parse or build the IR again"):
        old.verify()
    irkit.parse(str(old)).verify()
