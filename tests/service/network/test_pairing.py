"""The television is only pretended: the test client opens no socket."""

from types import SimpleNamespace

import pytest

from blitzcam.service.network import pairing
from blitzcam.service.network.access import Access

TOKEN = "a-token-for-the-tests-only"
BROWSER = {"Accept": "text/html,*/*", "Origin": "http://192.0.2.1:7575"}


@pytest.fixture
def access(home):
    async def share(on):
        pass

    return Access(TOKEN, SimpleNamespace(folder=home, share=share))


@pytest.fixture
def computer(connect, access):
    return connect(access)


@pytest.fixture
def television(connect, access):
    client = connect(access, url="http://192.0.2.1:7575", address="192.0.2.2")
    client.headers.update(BROWSER)
    return client


def new_code(computer):
    return computer.post("/internal/pairing").json()["code"]


def typed(television, code):
    return television.post("/", data={"code": code}, follow_redirects=False)


def test_the_code_lets_one_television_in_to_the_scoreboard(computer, television):
    form = television.get("/", headers={"Accept-Language": "sv, nb-NO;q=0.9, en;q=0.8"})
    assert (form.status_code, "Skriv inn koden" in form.text, "<script" in form.text) == (401, True, False)
    assert television.get("/static/css/pairing.css").status_code == 200
    code = new_code(computer)
    assert {television.request(method, "/internal/pairing").status_code for method in ("GET", "POST")} == {401}
    assert computer.get("/internal/pairing").json() == {"code": code}
    assert typed(television, f"{code[:3]} {code[3:]}").headers["location"] == "/#/board"
    assert television.get("/internal/games").status_code == 200
    television.cookies.clear()
    assert (typed(television, code).status_code, computer.get("/internal/pairing").json()) == (401, {"code": None})


def test_a_code_allows_few_tries_and_a_slip_of_the_finger_is_not_one(computer, television):
    for wrong_tries, status in (pairing.MOST_TRIES, 401), (pairing.MOST_TRIES - 1, 303):
        code = new_code(computer)
        assert all("isn't the code" in typed(television, slip).text for slip in ("", "123", "blå", code + "0"))
        answers = [typed(television, f"{(int(code) + 1) % 10**6:06}") for _ in range(wrong_tries)]
        assert ("Get a new one" in answers[-1].text, typed(television, code).status_code) == (status == 401, status)


def test_a_code_ends_with_its_time_its_successor_or_the_switch(computer, television, access, monkeypatch):
    assert typed(television, "000000").status_code == 401
    digits = iter(range(3))
    monkeypatch.setattr(pairing, "randbelow", lambda _: next(digits))
    replaced, expired = new_code(computer), new_code(computer)
    assert typed(television, replaced).status_code == 401
    access.pairing.made_at -= pairing.LIFETIME_S
    assert typed(television, expired).status_code == 401
    switched_off = new_code(computer)
    computer.put("/internal/sharing", json={"on": False})
    assert (typed(television, switched_off).status_code, computer.post("/internal/pairing").status_code) == (403, 409)
    computer.put("/internal/sharing", json={"on": True})
    assert (typed(television, switched_off).status_code, len(television.cookies)) == (401, 0)
