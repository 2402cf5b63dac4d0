"""A GPU for the tests: the interpreter behind a fake driver, and the real one if there is one."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))
import fake_driver
import rerouting

# The capability of the fake GPU, if it is one, and whether there are grid constants.
DEVICES = [
    pytest.param((90, True), id="sm_90"),
    pytest.param((80, False), id="sm_80-no-grid-constants"),
    pytest.param((None, True), id="hardware", marks=pytest.mark.gpu),
    pytest.param((None, False), id="hardware-no-grid-constants", marks=pytest.mark.gpu),
]


@pytest.fixture(autouse=True)
def skip_without_hardware(request):
    if request.node.get_closest_marker("gpu") and not rerouting.has_gpu():
        pytest.skip("there is no NVIDIA GPU")


@pytest.fixture(params=DEVICES)
def on_gpu(request, monkeypatch):
    """Launches on NumPy arrays run on a GPU. `kernel.interpret` is left as it is."""
    capability, grid_constants = request.param
    if capability:
        fake_driver.install(monkeypatch, capability)
    rerouting.reroute(monkeypatch, grid_constants)


@pytest.fixture
def fake_gpu(monkeypatch):
    return fake_driver.install(monkeypatch)
