"""The cases that the page's copy must pass too.

In a case, `players` maps names to the size of their Blitz Pile, and a row is `[centre, blitz_left, points]`.
"""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blitzcam.game.doubts import Code, Doubt
from blitzcam.game.evidence import Count, Evidence, Piles, count_backs
from blitzcam.game.players import Player
from blitzcam.game.rules import Rules
from blitzcam.game.scoresheet import score_round

CASES = json.loads(Path(__file__).with_name("scoresheet_cases.json").read_text(encoding="utf-8"))
SEEN = {"backs": Count, "plays": Count, "leftovers": Count, "piles": Piles}


def evidence(players=None, rules=None, never_negative="", **parts):
    for part in SEEN.keys() & parts.keys():
        doubts = tuple(Doubt(Code(code), "") for code in parts[part].get("doubts", ()))
        parts[part] = SEEN[part](**{**parts[part], "doubts": doubts})
    dealt = players or {"A": 10, "B": 10}
    seated = [Player(name, blitz_pile=cards, never_negative=name in never_negative) for name, cards in dealt.items()]
    return Evidence(seated, rules=Rules(**rules or {}), **parts)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    sheet = score_round(evidence(**case["evidence"]))
    assert [[row.centre, row.blitz_left, row.points] for row in sheet.rows] == case["rows"]
    assert [doubt.code for doubt in sheet.warnings if doubt.needs_review] == case["flagged"]
    assert [doubt.code for doubt in sheet.warnings if not doubt.needs_review] == case["notes"]


@given(st.lists(st.tuples(st.integers(0, 42), st.integers(0, 3)), min_size=2, max_size=4), st.integers(-1, 1))
def test_a_counted_round_is_undoubted_only_if_it_is_possible_adds_up_and_has_one_blitz(counts, miscount):
    names, (centres, lefts) = "ABCD"[: len(counts)], zip(*counts, strict=True)
    backs, leftovers = (Count(dict(zip(names, cards, strict=True))) for cards in (centres, lefts))
    seen = Evidence([Player(name) for name in names], backs, piles=Piles(sum(centres) + miscount), leftovers=leftovers)
    usual = not miscount and lefts.count(0) == 1 and max(map(sum, counts)) <= 40
    assert (score_round(seen).warnings == ()) == usual


def test_backs_of_other_decks_are_nobodys_and_are_asked_about_once():
    players, backs = [Player("A", "green-pump"), Player("B")], {"green-pump": 4, "red-plow": 2, None: 1}
    for asked in ([], [Doubt(Code.UNKNOWN_DECK, "Whose?", needs_review=False)]):
        count = count_backs(backs, players, asked)
        assert (count.cards, count.unowned) == ({"A": 4}, 3)
        assert sorted(doubt.code for doubt in count.doubts if doubt.needs_review) == ["unknown-deck", "unowned-deck"]


def test_the_manual_explains_each_code_once():
    manual = (Path(__file__).parents[2] / "docs" / "warnings.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"^\| `([a-z-]+)` \|", manual, re.MULTILINE)) == sorted(Code)
