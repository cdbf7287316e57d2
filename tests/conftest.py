import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.register_profile("long", deadline=None, max_examples=1500, database=None, derandomize=False)
settings.load_profile("seeded")

if "PYTEST_XDIST_WORKER" in os.environ:
    # Each core has a process of its own already.
    for variable in ("BLITZCAM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(variable, "1")


def pytest_configure():
    gc.disable()


def pytest_collection_modifyitems(items):
    """The slowest come first, so that no core waits for them at the end."""
    items.sort(key=lambda item: item.path.name != "test_real_films.py")


def pytest_collection_finish():
    """Or each full collection of garbage would go through all that every test file imports, torch included."""
    gc.freeze()
    gc.enable()


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A data folder for this test alone, so that none reads or changes the user's games and decks."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("BLITZCAM_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    """The real photos and reference art, which can't be redistributed."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "real-photos").is_dir():
        pytest.skip("needs the real photos and reference art in ../shared")
    return folder
