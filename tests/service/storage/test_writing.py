import sys
from subprocess import PIPE, Popen

import pytest

from blitzcam.service.storage.writing import replacing, write_whole

resource = pytest.importorskip("resource", reason="Windows can't limit the size of a file")


def test_a_write_that_runs_out_of_room_leaves_the_old_file_and_no_other(tmp_path):
    write_whole(tmp_path / "kept", b"old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            write_whole(tmp_path / "kept", b"new" * 10)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_what_a_killed_writer_left_goes_at_the_next_write_but_not_while_it_lives(tmp_path):
    stalled = f"""
from pathlib import Path
from {write_whole.__module__} import replacing
with replacing(Path("first")) as partial:
    partial.write_text("half")
    input("writing\\n")
"""
    with Popen([sys.executable, "-P", "-c", stalled], cwd=tmp_path, stdin=PIPE, stdout=PIPE) as writer:
        writer.stdout.readline()
        write_whole(tmp_path / "second", b"")
        assert [file.read_text() for file in tmp_path.glob("*.partial")] == ["half"]
        writer.kill()
    write_whole(tmp_path / "second", b"")
    assert list(tmp_path.iterdir()) == [tmp_path / "second"]


@pytest.mark.parametrize(("private", "mode"), [(False, 0o640), (True, 0o600)])
def test_a_replaced_file_keeps_its_permissions_unless_it_is_a_secret(tmp_path, private, mode):
    (file := tmp_path / "kept").touch()
    file.chmod(0o640)
    with replacing(file, private) as partial:
        assert partial.stat().st_mode & 0o777 == 0o600
    assert file.stat().st_mode & 0o777 == mode
