"""Which questions are open. The page must pass the same cases."""

import json
from pathlib import Path

import pytest

CASES = json.loads(Path(__file__).with_name("question_cases.json").read_text())
ANNA, BEN = "green-pump", "blue-plow"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_save_is_held_up_by_the_open_questions_alone(reviewing, photo, case):
    """Anna has two backs on the photo, the first of them `a0`, and Ben has one."""
    if "piles" in case:
        reviewing.upload(photo(piles=[("red", case["piles"])]))
    reviewing.upload(photo({ANNA: 2, BEN: 1, "stars": case.get("unowned", 0)}))
    key, players = list(reviewing.review["photos"])[-1], dict(zip("ab", reviewing.ids.values(), strict=True))
    questions = [{**each, "photo": key, "mark": each.get("mark") and f"{key}-0"} for each in case.get("questions", ())]
    reviewing.correct(
        questions={f"q{index}": each for index, each in enumerate(questions)},
        centre={players[player]: cards for player, cards in case.get("centre", {}).items()},
        blitz_left={players["a"]: 0, players["b"]: 1},
    )
    assert reviewing.save().json()["doubts"] == case["open"]
