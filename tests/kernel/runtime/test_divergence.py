"""A barrier that only some units reach is reported at its place."""

import pytest

import irkit
import irkit.kernel as ik


def test_the_cpu_names_the_line_and_column_of_a_divergent_barrier():
    def half_wait():
        if ik.UNIT_POS < 4:
            ik.sync_cube()

    line = half_wait.__code__.co_firstlineno + 2
    with pytest.raises(irkit.IRError, match=f"test_divergence.py:{line}:13: error: only some"):
        ik.kernel(half_wait)[1, 8]()
