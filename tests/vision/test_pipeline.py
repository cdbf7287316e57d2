"""Whole reads of rendered pictures with the shipped nets."""

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

import blitzcam
from blitzcam.datasets.art.library import open_library
from blitzcam.datasets.evaluation.cache import cached_trial
from blitzcam.datasets.evaluation.grading import grade
from blitzcam.datasets.labels import read_labels
from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.layouts import Placed
from blitzcam.datasets.scenes.light import compress, sharpen
from blitzcam.datasets.scenes.play import PlayedRound, PlayingCard, play_round
from blitzcam.game.cards import COLOURS, STOCK_DECKS
from blitzcam.game.doubts import Code
from blitzcam.vision.doubts import tables
from blitzcam.vision.doubts.questions import Uncertainty
from blitzcam.vision.geometry.quads import card_length, contains, corner_distance, is_convex
from blitzcam.vision.io.picture import open_picture
from blitzcam.vision.pipeline import read_backs

SIZE = (1600, 1200)


def pile(colour, height):
    return [PlayingCard("green-pump", colour, number) for number in range(1, height + 1)]


def every_height(studio):
    played = PlayedRound([pile(COLOURS[height % 4], height) for height in range(1, 11)], {})
    return layouts.dutch_piles(studio.rng, played)


def spread(studio, count=30):
    return layouts.rows(studio.rng, play_round(studio.rng, studio.decks, count).piles, 0.6)


def codes(result):
    return {warning.code for warning in result.warnings if warning.needs_review}


def truth(shot):
    return Counter(label.deck for label in shot.labels)


@pytest.fixture(scope="module")
def centre(studio):
    made = studio()
    return made.shoot(every_height(made), SIZE, tilt=20)


@pytest.fixture(scope="module")
def backs(studio):
    made = studio()
    return made.shoot(spread(made), SIZE, tilt=15)


@pytest.mark.parametrize(
    "view", [lambda p: p, np.rot90, lambda p: p[::-1, ::-1], np.fliplr], ids=["upright", "90", "180", "mirrored"]
)
def test_every_height_is_read_however_the_picture_lies(centre, view):
    table = blitzcam.read(np.ascontiguousarray(view(centre.picture)))
    assert sorted((p.height, p.colour) for p in table.piles) == [(n, COLOURS[n % 4]) for n in range(1, 11)]
    assert table.centre_cards == 55
    assert not table.needs_review


@pytest.mark.parametrize(("light", "surface"), [("warm", "white"), ("cool", "dark wood"), ("uneven", "checked cloth")])
def test_colours_and_decks_are_the_same_in_any_light(studio, light, surface):
    made = studio(light=light, surface=surface, seed=1)
    piles, backs = made.shoot(every_height(made), SIZE, tilt=25), made.shoot(spread(made), SIZE, tilt=25)
    assert grade(blitzcam.read(piles.picture), piles.labels).piles == []
    assert blitzcam.read(backs.picture).backs == truth(backs)


def test_untidy_piles_and_piles_that_touch_are_all_in_the_centre(studio):
    made = studio(seed=2)
    untidy = [layouts.moved(layouts.stack(made.rng, pile(c, 9), 1.1), 0, (2.6 * i, 0)) for i, c in enumerate(COLOURS)]
    touching = [Placed(pile(c, 5)[-1], True, np.array([0.95 * i, 2.8]), 0) for i, c in enumerate(COLOURS * 2)]
    shot = made.shoot([*(card for cards in untidy for card in cards), *touching], SIZE, tilt=30)
    assert sorted(each.height for each in blitzcam.read(shot.picture).piles) == [5] * 8 + [9] * 4


def test_under_purple_light_the_decks_are_right(studio):
    made = studio(light="purple", seed=1)
    shot = made.shoot(spread(made), SIZE, tilt=20)
    assert blitzcam.read(shot.picture).backs == truth(shot)


@pytest.mark.parametrize("height_px", [30, 60])
def test_an_orange_date_stamp_is_no_card(backs, height_px):
    stamped = np.vstack([backs.picture, *[backs.picture[:-41:-1], backs.picture[-40:]] * 2])
    cv2.putText(stamped, "2026/12/24 19:08", (700, 1310), cv2.FONT_HERSHEY_SIMPLEX, height_px / 22, (20, 130, 255), 4)
    assert blitzcam.read(stamped).backs == truth(backs)


def test_a_photo_with_dozens_of_doubts_gets_one_sentence(studio):
    made = studio(seed=6)
    layout = layouts.scatter(made.rng, play_round(made.rng, made.decks, 140).centre, 0.06)
    doubts = blitzcam.read(made.shoot(layout, SIZE, tilt=20).picture).warnings
    assert [each.message[:19] for each in doubts if each.code == "maybe-missed"] == ["Too much is unclear"]
    assert not any(each.places or each.code == "unsure-card" for each in doubts)


def test_all_twelve_decks_are_told_apart(studio):
    made = studio(STOCK_DECKS)
    cards = [PlayingCard(deck, "red", 1) for deck in STOCK_DECKS] * 2
    assert blitzcam.read(made.shoot(layouts.scatter(made.rng, cards, 0.7), SIZE).picture).backs == dict.fromkeys(
        STOCK_DECKS, 2
    )


def test_outlines_go_clockwise_from_a_short_side_and_include_the_hidden_part(backs):
    table = blitzcam.read(backs.picture)
    assert (table.backs, table.piles, table.needs_review) == (truth(backs), (), False)
    true_quads = np.array([label.corners for label in backs.labels])
    for card in table.cards:
        quad = np.array(card.corners)
        assert is_convex(quad)
        assert contains(quad, np.array(card.at))
        assert corner_distance(true_quads, quad).min() < 0.15 * card_length(quad)


def test_a_steep_view_is_read(studio):
    made = studio(seed=2)
    shot = made.shoot(every_height(made), SIZE, tilt=50)
    assert grade(blitzcam.read(shot.picture), shot.labels).piles == []


def test_a_card_that_fills_the_frame_is_read(studio):
    shot = studio().shoot([Placed(PlayingCard("green-pump", "blue", 6), True, np.zeros(2), 0)], (900, 1300), tilt=0)
    assert [(card.colour, card.number) for card in blitzcam.read(shot.picture).cards] == [("blue", 6)]


def test_a_face_that_is_mostly_beyond_the_edge_is_read_and_asked_about(studio):
    cards = [
        Placed(PlayingCard("green-pump", "red", 8), True, np.array([x, y]), 0) for x, y in ((-2, -1), (0, 1), (2, -1))
    ]
    shot = studio().shoot(cards, SIZE, tilt=0)
    corners = np.array(max((label.corners for label in shot.labels), key=lambda quad: quad[0][1]))
    top, bottom = corners[:, 1].min(), corners[:, 1].max()
    table = blitzcam.read(np.ascontiguousarray(shot.picture[: round(top + 0.4 * (bottom - top))]))
    assert [card.number for card in table.cards] == [8, 8, 8]
    assert "cut-off" in codes(table)


def test_something_at_the_edge_is_asked_about_unless_the_piles_had_no_card_more(studio, monkeypatch):
    made = studio()
    shot = made.shoot(spread(made, 12), SIZE, tilt=0)
    monkeypatch.setattr(tables, "_beyond_the_edge", lambda _: [Uncertainty(Code.CUT_OFF, 0.5, place=(0, 0))])
    for total, is_asked in (None, True), (len(shot.labels) + 1, True), (len(shot.labels), False):
        (table,) = read_backs([open_picture(shot.picture)], total=total)
        assert ("cut-off" in codes(table)) == is_asked


def test_small_cards_in_a_large_photo_are_found(backs):
    scale = 64 / np.median(card_length(np.array([label.corners for label in backs.labels])))
    small = cv2.resize(backs.picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    large = cv2.copyMakeBorder(small, 900, 1400, 700, 2300, cv2.BORDER_CONSTANT, value=(90, 120, 150))
    assert blitzcam.read(large).backs == truth(backs)


def test_ligretto_faces_are_read(studio):
    made = studio(ligretto=True)
    shot = made.shoot(every_height(made), SIZE, tilt=20)
    assert grade(blitzcam.read(shot.picture), shot.labels).piles == []


def test_a_turned_ten_counts_as_ten(studio):
    made = studio(seed=3)
    played = PlayedRound([pile("red", 10), pile("blue", 3), pile("green", 5), pile("yellow", 2)], {})
    shot = made.shoot(layouts.dutch_piles(made.rng, played, turned_tens=1), SIZE, tilt=20)
    assert blitzcam.read(shot.picture).centre_cards == 20


def test_the_players_own_piles_are_left_out(studio):
    made = studio(seed=4)
    shot = made.shoot(layouts.whole_table(made.rng, play_round(made.rng, made.decks, 40, 9)), (2400, 1800), tilt=15)
    assert grade(blitzcam.read(shot.picture), shot.labels).piles == []


def test_a_back_of_a_deck_that_was_not_named_goes_to_nobody(studio):
    made = studio(["green-pump", "blue-pump", "red-carriage"])
    shot = made.shoot(spread(made, 18), SIZE, tilt=10)
    table, counts = blitzcam.read(shot.picture, decks=["green-pump", "red-carriage"]), truth(shot)
    counts["unknown"] = counts.pop("blue-pump")
    assert table.backs == counts
    assert "unknown-deck" in codes(table)


def test_other_games_and_clutter_are_not_cards(studio):
    made = studio(things=10, hands=1)
    far_away = Placed(PlayingCard("green-pump", "red", 1), True, np.zeros(2), 0)
    shot = made.shoot([far_away, replace(far_away, xy=np.array([12.0, 9.0]))], SIZE, tilt=0)
    for label in shot.labels:
        cv2.fillPoly(shot.picture, [np.array(label.corners)], (90, 120, 150))
    table = blitzcam.read(shot.picture)
    assert (table.cards, codes(table)) == ((), {"no-cards"})


@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 900, 3), (600, 800, 3)])
def test_a_blank_picture_of_any_shape_has_no_cards(shape):
    assert "no-cards" in codes(blitzcam.read(np.full(shape, (60, 130, 200), np.uint8)))


def glare(picture):
    spot = cv2.circle(np.zeros_like(picture), (800, 600), 260, (255, 255, 255), -1)
    return cv2.add(cv2.convertScaleAbs(picture, alpha=0.8), cv2.GaussianBlur(spot, (0, 0), 60) // 2)


SPOILED = {
    "greyscale": lambda p: cv2.cvtColor(cv2.cvtColor(p, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR),
    "too-dark": lambda p: p // 9,
    "blurred": lambda p: cv2.GaussianBlur(p, (0, 0), 6),
    "small-cards": lambda p: cv2.resize(p, None, fx=0.17, fy=0.17, interpolation=cv2.INTER_AREA),
    "cut-off": lambda p: np.ascontiguousarray(p[: len(p) // 2, : p.shape[1] // 2]),
}


@pytest.mark.parametrize("code", SPOILED)
@pytest.mark.parametrize("scene", ["centre", "backs"])
def test_a_spoiled_photo_says_what_to_change(request, scene, code):
    assert code in codes(blitzcam.read(SPOILED[code](request.getfixturevalue(scene).picture)))


def test_glare_is_named(backs):
    assert "glare" in codes(blitzcam.read(glare(backs.picture)))


@pytest.mark.parametrize("gain", [0.88, 1])
def test_a_bright_photo_that_a_messenger_shrank_has_no_glare(backs, gain):
    slope = np.linspace(0.75, 1.25, SIZE[0])[:, None]
    small = cv2.resize((backs.picture * slope * gain).clip(0, 255).astype(np.uint8), (1024, 768))
    assert "glare" not in codes(blitzcam.read(compress(sharpen(small, 1, 0.6), 70)))


def test_a_face_among_the_backs_and_a_covered_back_need_review(studio):
    made = studio(seed=5)
    played = play_round(made.rng, made.decks, 24)
    piles = made.shoot(layouts.dutch_piles(made.rng, played), SIZE, tilt=10).picture
    layout, left = layouts.rows(made.rng, played.piles, 0.65), dict(zip(made.decks, (0, 1, 2, 3), strict=True))

    def score(cards):
        return codes(blitzcam.score(made.shoot(cards, SIZE, tilt=10).picture, piles=piles, left=left))

    assert score(layout) == set()
    assert "count-mismatch" in score([replace(layout[1], card=layout[0].card), *layout[1:]])
    assert "face-among-backs" in score([*layout[:-1], replace(layout[-1], face_up=True)])


def test_a_poorly_outlined_back_that_the_total_vouches_for_is_looked_at_again(shared, tmp_path):
    folder = cached_trial(tmp_path, "mixed", 21115, open_library(shared, None, held_out=True))
    result = blitzcam.score(folder / "backs.jpg", piles=folder / "piles.jpg")
    truth = Counter(label.deck for label in read_labels(folder)["backs.jpg"])
    assert {player.deck: player.centre for player in result.players} == truth


def test_with_no_total_a_back_that_the_first_pass_missed_without_a_trace_is_found(shared, tmp_path):
    folder = cached_trial(tmp_path, "mixed", 2197, open_library(shared, None, held_out=True))
    assert blitzcam.read(folder / "backs.jpg").backs == Counter(each.deck for each in read_labels(folder)["backs.jpg"])
