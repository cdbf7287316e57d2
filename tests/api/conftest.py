import pytest

from blitzcam.cli.main import main
from tests.dictated import Photos


@pytest.fixture
def photo(tmp_path, monkeypatch):
    """Makes a file of that name, whose reading is dictated."""
    photos = Photos(monkeypatch)

    def make(name, backs=None, piles=(), faces=0, warnings=()):
        (tmp_path / name).write_bytes(photos(backs, piles, [("red", 10)] * faces, warnings))
        return str(tmp_path / name)

    make.totals = photos.totals
    return make


@pytest.fixture
def run(capsys):
    def call(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return call
