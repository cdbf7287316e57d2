"""The tally of checked rounds, and what follows when a sure one proves wrong."""

import pytest

from blitzcam import Doubt
from blitzcam.vision.rounds.results import VideoQuestion

from .scripted import Camera

SURE = {"backs": (9, 7), "left": (0, 2)}
DOUBTED = SURE | {"warnings": [Doubt("unsure-deal", "")], "questions": [VideoQuestion("centre", ("B",), counts=(7, 8))]}


@pytest.fixture
def trust(client):
    return lambda: tuple(client.get("/internal/trust").json().values())


@pytest.mark.parametrize(("answer", "tally"), [(7, (1, 1)), (8, (1, 0)), ("stands", (0, 0)), ("too-late", (0, 0))])
def test_an_answer_counts_either_way_and_a_flagged_mistake_costs_no_trust(camera, script, tell, trust, answer, tally):
    script.ends(**DOUBTED)
    camera("follow").send()
    tell("Ben", "centre", answer)
    assert trust() == (*tally, False)


def test_after_a_sure_round_proves_wrong_rounds_are_provisional_until_one_is_right(
    client, game, camera, script, last_review, marks, tell, trust
):
    follow = camera("follow")
    script.ends(**SURE)
    follow.send()
    assert (trust(), marks()) == ((0, 0, False), [])
    (reviewing := last_review()).type("centre", Ben=8)
    reviewing.save()
    assert trust() == (1, 0, True)

    rematch = client.post(f"/internal/games/{game['id']}/rematch").json()
    script.ends(**SURE)
    Camera(client, rematch, "follow").send()
    assert len(client.get(f"/internal/games/{rematch['id']}").json()["provisional"]) == 4

    script.ends(**SURE)
    follow.send(times=[101])
    tell("Anna", "centre", 9)
    assert (trust(), len(marks())) == ((1, 0, True), 3)
    tell("Ben", "centre", 7)
    script.ends(**SURE)
    follow.send(times=[102])
    assert (trust(), [each[1] for each in marks()]) == ((2, 1, False), ["blitz_left"] * 2)
