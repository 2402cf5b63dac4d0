from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.parametrize("name", ["syntax.mlir", "canonicalize.mlir"])
def test_round_trip_through_mlir(name, assert_mlir_round_trip):
    assert_mlir_round_trip((HERE / name).read_text())


def test_mlir_refuses_what_irkit_refuses(mlir_opt):
    for case in (HERE / "errors.mlir").read_text().split("// -----"):
        with pytest.raises(AssertionError, match="error:"):
            mlir_opt(case)
