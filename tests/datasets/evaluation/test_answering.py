"""The truthful answerer, on a row of six cards whose reading is dictated."""

import shutil

import pytest

from blitzcam.datasets.evaluation.answering import answer
from blitzcam.service.review.state import Review

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="the page's code needs Node")

SEATS = {"anna": "green-pump", "ben": "blue-plow"}


def back(place):
    x = 200 * place
    return {"at": (x + 28, 41), "corners": ((x, 0), (x + 57, 0), (x + 57, 82), (x, 82))}


def case(marked, doubted):
    """Anna has six cards. `marked` are the places of her marks, and `doubted` those that are asked about."""
    photo = {"kind": "backs", "size": (2000, 1500), "order": 1, "digest": ""}
    marks = {f"m{i}": {**back(place), "photo": "p", "side": "back", "owner": "anna"} for i, place in enumerate(marked)}
    questions = {f"q{at}": {"photo": "p", "code": "maybe-missed", "place": back(at)["at"]} for at in doubted}
    asked = {key: {**question, "deck": SEATS["anna"]} for key, question in questions.items()}
    review = Review.model_validate({"seats": SEATS, "photos": {"p": photo}, "marks": marks, "questions": asked})
    cards = [{**back(place), "deck": SEATS["anna"]} for place in range(6)]
    return {"review": review.model_dump(mode="json"), "truth": {"p": {"size": photo["size"], "cards": cards}}}


def test_it_corrects_what_it_is_asked_about_and_nothing_else():
    cases = [case(range(5), [5]), case([*range(6), 2], [2]), case(range(5), [0]), case(range(2), range(2, 6))]
    rounds = answer(cases, counts_when_offered=False)
    assert [(each.exact_before, each.questions, each.corrections, each.exact) for each in rounds] == [
        (False, 1, 1, True),
        (False, 1, 1, True),
        (False, 1, 0, False),
        (False, 4, 4, True),
    ]


def test_it_counts_by_hand_past_three_questions():
    (counted,) = answer([case(range(2), range(2, 6))], counts_when_offered=True)
    assert (counted.questions, counted.counted, counted.exact) == (1, 1, True)
