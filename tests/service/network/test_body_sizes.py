import pytest
from starlette.responses import Response
from starlette.testclient import TestClient

from blitzcam.service.network.limits import Limiter, Limits

LIMITS = Limits(json_bytes=10, frames_bytes=20, upload_bytes=30, backup_bytes=40, recording_bytes=50)


@pytest.mark.parametrize(
    ("path", "most_bytes"),
    [
        ("/api/games", 10),
        ("/internal/video/game/session/frames", 20),
        ("/api/read", 30),
        ("/internal/decks/outlines", 30),
        ("/internal/backup", 40),
        ("/internal/video/game/recording", 20),
    ],
)
def test_each_kind_of_upload_has_its_own_limit(path, most_bytes):
    client = TestClient(Limiter(Response(), LIMITS))
    assert [client.post(path, content=bytes(most_bytes + more)).status_code for more in (0, 1)] == [200, 413]
