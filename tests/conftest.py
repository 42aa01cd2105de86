import gc
import os

os.environ["QT_QPA_PLATFORM"] = os.environ.get("PLAYGROUND_TEST_PLATFORM", "offscreen")
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"  # the tests already run in parallel

import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")

# The maths and the files, with every entry's steps painted and a few tests of the window.
QUICK = (
    "textbook/",
    "core/",
    "scenes/",
    "algorithms/test_contract.py::test_every_step_paints",
    "ui/test_left_panel.py",
)


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test reads or writes the user's settings and autosaves."""
    monkeypatch.setenv("PLAYGROUND_HOME", str(tmp_path / "home"))


def pytest_collection_modifyitems(items):
    for item in items:
        if any(f"tests/{part}" in item.nodeid for part in QUICK):
            item.add_marker("quick")


def pytest_collection_finish():
    gc.freeze()  # or each full collection would go through every module and every test
