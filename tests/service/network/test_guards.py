"""Other devices are only pretended: the test client opens no socket."""

import re
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from blitzcam.service.app import STATIC
from blitzcam.service.network.access import Access, kept_token
from blitzcam.service.network.qr import qr_lines

COMPUTER, PHONE, TOKEN = "192.0.2.1", "192.0.2.2", "a-token-for-the-tests-only"
JOIN_URL = f"http://{COMPUTER}:7575/?token={TOKEN}"
PATHS = ["/", "/static/js/main.js", "/api/health", "/openapi.json", "/internal/games", "/internal/join.png", "/none"]


@pytest.fixture
def shared_access(monkeypatch, home):
    monkeypatch.setattr("blitzcam.service.network.access.lan_addresses", lambda: (COMPUTER, "192.0.2.77"))
    return Access(TOKEN, SimpleNamespace(folder=home, url="http://{}:7575/".format))


@pytest.fixture
def phone(connect, shared_access):
    return connect(shared_access, url=f"http://{COMPUTER}:7575", address=PHONE)


def test_without_the_token_another_device_is_served_nothing(phone):
    pretences = [{}, {"X-Forwarded-For": "127.0.0.1"}, {"Host": "localhost:7575"}, {"Cookie": "blitzcam-http=guess"}]
    assert {phone.get(path, headers=headers).status_code for path in PATHS for headers in pretences} == {401}
    assert {phone.get("/", params={"token": token}).status_code for token in ("", "guess", "blå", TOKEN[:-1])} == {401}


def test_the_token_is_exchanged_for_a_cookie(phone):
    response = phone.get(JOIN_URL, follow_redirects=False)
    assert (response.status_code, response.headers["location"]) == (303, "/")
    assert "HttpOnly" in response.headers["set-cookie"]
    assert phone.get("/internal/games").status_code == 200


def test_a_phone_is_noticed_but_cannot_work_the_switch(phone, connect, shared_access):
    computer = connect(shared_access)
    phone.get("/")
    assert computer.get("/internal/sharing").json()["connected"] is False
    phone.get(JOIN_URL)
    seen = [device.get("/internal/sharing").json() for device in (computer, phone)]
    assert [(each["connected"], each["switchable"]) for each in seen] == [(True, True), (True, False)]
    assert phone.put("/internal/sharing", json={"on": False}).json()["code"] == "not-this-computer"
    shared_access.token = None
    assert phone.get("/").json()["code"] == "not-shared"


def test_the_home_screen_gets_its_icons_without_cookies_and_starts_with_the_token(phone):
    assert phone.get("/internal/manifest.webmanifest").status_code == 401
    manifest = phone.get("/internal/manifest.webmanifest", headers={"Authorization": f"Bearer {TOKEN}"}).json()
    assert manifest["start_url"] == f"/?token={TOKEN}"
    for icon in (*manifest["icons"], {"src": "/static/icon-180.png", "sizes": "180x180"}):
        height, width = cv2.imdecode(np.frombuffer(phone.get(icon["src"]).content, np.uint8), 0).shape
        assert f"{width}x{height}" == icon["sizes"]


def test_a_program_gives_the_token_as_a_bearer(phone):
    assert phone.get("/internal/games", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200


@pytest.mark.parametrize("address", ["127.0.0.1", "::1", "::ffff:127.0.0.1", COMPUTER])
def test_this_computer_needs_no_token(connect, shared_access, address):
    assert connect(shared_access, url=f"http://{COMPUTER}:7575", address=address).get("/").status_code == 200


def test_without_lan_no_token_lets_another_device_in(connect):
    assert connect(address=PHONE).get("/?token=", headers={"Authorization": "Bearer "}).status_code == 403


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "LOCALHOST:7575"}, 200),
        ({"Host": "[::1]:7575"}, 200),
        ({"Origin": "http://127.0.0.1:7575"}, 200),
        ({"Host": "site.example:7575"}, 403),
        ({"Host": "localhost.site.example"}, 403),
        ({"Host": "localhost:7575@site.example"}, 403),
        ({"Host": ""}, 403),
        ({"Origin": "http://site.example"}, 403),
        ({"Origin": "http://127.0.0.1:8000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers, status):
    assert client.get("/internal/games", headers=headers).status_code == status


@pytest.mark.parametrize("path", ["/static/%2e%2e/app.py", "/static/%00", "/static/" + "a" * 5000, "/static/js"])
def test_only_the_pages_own_files_are_served(client, path):
    assert client.get(path).status_code in (400, 404)


def test_the_page_can_load_nothing_from_elsewhere(client):
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]
    texts = [file.read_text() for file in STATIC.rglob("*") if file.suffix in (".js", ".css", ".html")]
    namespaces = {f"http://www.w3.org/{name}" for name in ("2000/svg", "1999/xhtml", "1998/Math/MathML")}
    assert {url for text in texts for url in re.findall(r"https?://[\w./]+", text)} == namespaces


def test_both_qr_codes_hold_the_address_with_the_token(connect, shared_access):
    png = connect(shared_access).get("/internal/join.png").content
    rows = [re.sub(r"\x1b\[[\d;]+m", "", line) for line in qr_lines(JOIN_URL)]
    printed = np.array([[255 * (cell not in dark) for cell in row] for row in rows for dark in ("▀█", "▄█")], np.uint8)
    for picture in cv2.imdecode(np.frombuffer(png, np.uint8), 0), printed.repeat(8, 0).repeat(8, 1):
        assert cv2.QRCodeDetector().detectAndDecode(picture)[0] == JOIN_URL


def test_the_code_can_hold_another_of_this_computers_addresses_and_no_other(connect, shared_access):
    client = connect(shared_access)
    for asked, held in [("192.0.2.77", "192.0.2.77"), ("site.example", COMPUTER)]:
        png = client.get("/internal/join.png", params={"address": asked}).content
        text = cv2.QRCodeDetector().detectAndDecode(cv2.imdecode(np.frombuffer(png, np.uint8), 0))[0]
        assert text == JOIN_URL.replace(COMPUTER, held)


def test_the_token_is_kept_privately_and_replaced_if_damaged(home):
    token = kept_token(home)
    assert kept_token(home) == token
    assert (home / "access-token").stat().st_mode & 0o077 == 0
    (home / "access-token").write_bytes(b"\xff")
    assert kept_token(home) not in (token, "")
