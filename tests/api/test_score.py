from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

import blitzcam
from blitzcam import DeckError, Doubt, PhotoError, RulesError

PLAYERS = {"Anna": "green-pump", "Ben": "blue-plow"}
LEFT = {"Anna": 0, "Ben": 3}
CENTRE = {"green-pump": 12, "blue-plow": 7}
PILES = [("red", 10), ("blue", 9)]


def rows(scored):
    return [(each.name, each.deck, each.centre, each.blitz_left, each.points) for each in scored.players]


def flagged(scored):
    codes = [doubt.code for doubt in scored.warnings if doubt.needs_review]
    assert scored.needs_review == bool(codes)
    return codes


def notes(scored):
    return [doubt.code for doubt in scored.warnings if not doubt.needs_review]


def test_a_round_that_adds_up_has_no_warning(photo):
    backs = [photo("a.png", {"green-pump": 10, "blue-plow": 1}), photo("b.png", {"green-pump": 2, "blue-plow": 6})]
    blitz = photo("blitz.png", {"blue-plow": 3})
    scored = blitzcam.score(backs, piles=photo("piles.png", piles=PILES), blitz=blitz, players=PLAYERS)
    assert rows(scored) == [("Anna", "green-pump", 12, 0, 12), ("Ben", "blue-plow", 7, 3, 1)]
    assert scored.warnings == ()
    assert [each.role for each in scored.photos] == ["backs", "backs", "piles", "blitz"]
    assert photo.totals == [19, None]


def test_without_the_piles_the_total_is_unchecked_but_needs_no_review(photo):
    scored = blitzcam.score(photo("a.png", CENTRE), left=LEFT, players=PLAYERS)
    assert (flagged(scored), notes(scored)) == ([], ["unchecked-total"])


def test_a_photo_may_be_bytes_an_image_or_an_array(photo):
    path = photo("a.png", CENTRE)
    with Image.open(path) as image:
        for each in (Path(path), Path(path).read_bytes(), image, cv2.imread(path)):
            assert blitzcam.read(each).backs == CENTRE
            assert blitzcam.score(each).players[0].centre == blitzcam.score([each]).players[0].centre == 12


def test_without_players_each_deck_is_one(photo):
    blitz = photo("blitz.png", {"red-plow": 9})
    scored = blitzcam.score(photo("a.png", CENTRE), blitz=blitz, left={"BLUE": np.int64(3), "hat": 10})
    assert rows(scored) == [
        ("green-pump", "green-pump", 12, 0, 12),
        ("blue-plow", "blue-plow", 7, 3, 1),
        ("red-plow", "red-plow", 0, 9, -18),
        ("orange-hat", "orange-hat", 0, 10, -20),
    ]


def test_short_deck_names_are_settled_by_the_table(photo):
    scored = blitzcam.score(
        photo("a.png", CENTRE), players={"Anna": "PUMP", "Ben": "blue"}, left={"anna": 0, "plow": 3}
    )
    assert (rows(scored), flagged(scored)) == ([("Anna", "green-pump", 12, 0, 12), ("Ben", "blue-plow", 7, 3, 1)], [])


def test_read_takes_short_deck_names(photo):
    assert blitzcam.read(photo("a.png", CENTRE), decks=["plow", "pail"]).backs == {"blue-plow": 7, "unknown": 12}
    with pytest.raises(DeckError, match="blue-plow or red-plow"):
        blitzcam.read(photo("b.png", {"blue-plow": 1, "red-plow": 1}), decks="plow")


@pytest.mark.parametrize("height", [8, 10])
def test_backs_that_differ_from_the_piles_need_review(photo, height):
    piles = photo("piles.png", piles=[("red", 10), ("blue", height)])
    scored = blitzcam.score(photo("a.png", CENTRE), piles=piles, left=LEFT, players=PLAYERS)
    assert flagged(scored) == ["count-mismatch"]
    assert f"hold {10 + height} cards, but 19 backs" in scored.warnings[0].message


def test_more_piles_of_a_colour_than_players(photo):
    piles = photo("piles.png", piles=[("red", 10), ("red", 8), ("red", 1)])
    scored = blitzcam.score(photo("a.png", CENTRE), piles=piles, left=LEFT, players=PLAYERS)
    assert flagged(scored) == ["too-many-piles"]


def test_a_warning_says_which_photo_its_cards_are_in(photo):
    backs = [photo("a.png", CENTRE), photo("b.png", {"blue-plow": 1}, faces=1)]
    scored = blitzcam.score(backs, left=LEFT, players=PLAYERS)
    doubt = scored.warnings[0]
    assert flagged(scored) == ["face-among-backs"]
    assert doubt.photo == backs[1]
    assert [scored.photos[doubt.photo_index].table.cards[index].side for index in doubt.cards] == ["face"]


@pytest.mark.parametrize("code", ["cut-off", "no-cards"])
def test_some_warnings_of_a_reading_always_need_review_in_a_round(photo, code):
    backs = photo("a.png", CENTRE, warnings=[Doubt(code, "Look.", needs_review=False)])
    assert flagged(blitzcam.score(backs, left=LEFT, players=PLAYERS)) == [code]


@pytest.mark.parametrize("warnings", [[], [Doubt("unknown-deck", "Whose?", (19, 20))]])
def test_backs_of_another_deck_go_to_nobody_and_are_asked_about_once(photo, warnings):
    backs = photo("a.png", {**CENTRE, "red-plow": 2}, warnings=warnings)
    scored = blitzcam.score(backs, left=LEFT, players=PLAYERS)
    assert [score.centre for score in scored.players] == [12, 7]
    assert (flagged(scored), scored.warnings[0].cards) == (["unknown-deck"], (19, 20))


def test_missing_leftovers_count_as_none_and_need_review(photo):
    scored = blitzcam.score(photo("a.png", CENTRE), left={"Anna": 0}, players=PLAYERS)
    assert (scored.players[1].blitz_left, flagged(scored)) == (0, ["missing-leftovers"])
    assert "for Ben," in scored.warnings[0].message


def test_typed_leftovers_win_over_the_photo_and_its_doubts(photo):
    blitz = photo("blitz.png", {"blue-plow": 5}, warnings=[Doubt("blurred", "Hold still.")])
    scored = blitzcam.score(photo("a.png", CENTRE), blitz=blitz, left=LEFT, players=PLAYERS)
    assert (scored.players[1].blitz_left, flagged(scored)) == (3, [])
    assert flagged(blitzcam.score(photo("b.png", CENTRE), blitz=blitz, left={"Ben": 3}, players=PLAYERS)) == ["blurred"]


def test_typed_leftovers_do_not_hide_a_player_whose_deck_is_unknown(photo):
    blitz = photo("blitz.png", {"blue-plow": 3, "red-plow": 10})
    assert flagged(blitzcam.score(photo("a.png", CENTRE), blitz=blitz, left=LEFT, players=PLAYERS)) == ["unknown-deck"]


@pytest.mark.parametrize(("count", "code"), [(0, "several-blitzes"), (2, "no-blitz")])
def test_an_odd_ending_needs_review_only_if_the_camera_counted_it(photo, count, code):
    backs, blitz = photo("a.png", CENTRE), photo("blitz.png", dict.fromkeys(CENTRE, count))
    assert flagged(blitzcam.score(backs, blitz=blitz, players=PLAYERS)) == [code]
    typed = blitzcam.score(backs, left=dict.fromkeys(PLAYERS, count), players=PLAYERS)
    assert (flagged(typed), notes(typed)) == ([], [code, "unchecked-total"])


def test_an_impossible_count_is_doubted_not_refused(photo):
    scored = blitzcam.score(photo("a.png", CENTRE), blitz=photo("blitz.png", {"blue-plow": 11}), players=PLAYERS)
    assert flagged(scored) == ["impossible-score"]


def test_a_player_without_centre_cards_is_doubted_unless_the_piles_agree(photo):
    backs = photo("a.png", {"green-pump": 19})
    assert flagged(blitzcam.score(backs, left=LEFT, players=PLAYERS)) == ["no-centre-cards"]
    assert flagged(blitzcam.score(backs, piles=photo("piles.png", piles=PILES), left=LEFT, players=PLAYERS)) == []


def test_the_same_photo_counts_once_even_when_saved_again(photo):
    path = photo("a.png", CENTRE)
    smaller = cv2.imencode(".jpg", cv2.resize(cv2.imread(path), (200, 150)))[1].tobytes()
    scored = blitzcam.score([path, path, smaller], left=LEFT, players=PLAYERS)
    assert [score.centre for score in scored.players] == [12, 7]
    assert flagged(scored) == ["duplicate-photo"] * 2


def test_the_backs_given_again_as_leftovers(photo):
    path = photo("a.png", {"green-pump": 5, "blue-plow": 4})
    assert "duplicate-photo" in flagged(blitzcam.score(path, blitz=path, players=PLAYERS))


@pytest.mark.parametrize(("counts", "codes"), [((13, 6), ["similar-photos"]), ((9, 9), [])])
def test_a_second_shot_may_read_a_card_differently(photo, counts, codes):
    backs = [photo("a.png", CENTRE), photo("b.png", dict(zip(CENTRE, counts, strict=True)))]
    assert flagged(blitzcam.score(backs, left=LEFT, players=PLAYERS)) == codes


def test_a_second_shot_of_the_same_cards_is_doubted_unless_the_piles_agree(photo):
    backs = [photo("a.png", CENTRE), photo("b.png", CENTRE)]
    assert flagged(blitzcam.score(backs, left=LEFT, players=PLAYERS)) == ["similar-photos"]
    assert flagged(blitzcam.score(backs, piles=photo("p.png", piles=PILES * 2), left=LEFT, players=PLAYERS)) == []


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"left": {"Anna": 11}, "players": PLAYERS}, RulesError, "0 to 10"),
        ({"left": {"Anna": "3"}, "players": PLAYERS}, RulesError, "0 to 10"),
        ({"left": {"Cor": 1}, "players": PLAYERS}, RulesError, "No player is called 'Cor'"),
        ({"left": {"Cor": 1}}, RulesError, "No player is called 'Cor'"),
        ({"left": {"Ben": 1, "plow": 2}, "players": PLAYERS}, RulesError, "twice"),
        ({"players": ["Anna"]}, RulesError, "mapping"),
        ({"players": {"Anna": "green-pump", "ANNA": "blue-plow"}}, RulesError, "Two players"),
        ({"players": {"Anna": "green-pump", "Ben": "pump"}}, RulesError, "both have"),
        ({"players": {"Anna": "tractor"}}, DeckError, "tractor"),
        ({"players": {"Anna": "pail"}}, DeckError, "yellow-pail or green-pail"),
        ({"piles": b""}, PhotoError, "piles: the file is empty"),
    ],
)
def test_bad_input_names_its_cause(photo, arguments, error, cause):
    with pytest.raises(error, match=cause):
        blitzcam.score(photo("a.png", CENTRE), **arguments)


def test_a_round_needs_a_photo():
    with pytest.raises(PhotoError, match="at least one"):
        blitzcam.score([])


@pytest.mark.parametrize(
    ("backs", "back_doubts", "expected"),
    [
        (CENTRE, [], []),
        (CENTRE, [Doubt("unsure-card", "?", (0,))], ["unsure-card", "unsure-face"]),
        ({"green-pump": 12, "blue-plow": 6}, [], ["unsure-face", "count-mismatch"]),
    ],
)
def test_only_sure_backs_of_the_same_total_settle_a_doubtful_pile(photo, backs, back_doubts, expected):
    piles = photo("piles.png", piles=PILES, warnings=[Doubt("unsure-face", "?", (1,))])
    scored = blitzcam.score(photo("a.png", backs, warnings=back_doubts), piles=piles, left=LEFT, players=PLAYERS)
    assert flagged(scored) == expected
    assert photo.totals == [(19, 0.8)]
