from collections import Counter
from itertools import pairwise

import cv2
import numpy as np
import pytest
from PIL import ImageFont

from blitzcam.datasets.art import numerals
from blitzcam.datasets.art.backs import stock_back
from blitzcam.datasets.art.collages import collage_design
from blitzcam.datasets.art.designs import TRAINING_DESIGNS
from blitzcam.datasets.art.drawings import DRAWINGS
from blitzcam.datasets.art.layered import TRAINING_LAYERED
from blitzcam.datasets.art.library import Library, open_library
from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.camera import aim
from blitzcam.datasets.scenes.play import play_round
from blitzcam.datasets.scenes.practice import practice_scene
from blitzcam.datasets.scenes.render import Setting, paint
from blitzcam.datasets.scenes.trials import trial
from blitzcam.game.cards import DECK_SIZE, PACKS, STOCK_DECKS
from blitzcam.game.errors import BlitzcamError
from blitzcam.vision.geometry.quads import CARD_ASPECT, card_length, contains, is_convex, shared_area, squeeze

DECKS = PACKS["original"]


@pytest.mark.parametrize("players", [2, 4, 12])
def test_a_simulated_round_is_legal(players):
    played = play_round(np.random.default_rng(players), STOCK_DECKS[:players], 50)
    assert len(played.centre) == len(set(played.centre)) == 50
    for pile in played.piles:
        assert [card.number for card in pile] == list(range(1, len(pile) + 1))
        assert len({card.colour for card in pile}) == 1
    played_by = Counter(card.deck for card in played.centre)
    assert all(played_by[deck] + len(hand) == DECK_SIZE for deck, hand in played.unplayed.items())


def test_a_seed_gives_the_same_scene_and_another_seed_another():
    first, again, other = (trial("leftovers", seed, Library())["blitz"] for seed in (1, 1, 2))
    assert np.array_equal(first.picture, again.picture)
    assert first.labels == again.labels != other.labels


def test_a_rounds_two_photos_hold_the_same_cards():
    shots = trial("round", 3, Library())
    assert sum(label.number for label in shots["piles"].labels if label.dutch) == len(shots["backs"].labels)
    for label in shots["backs"].labels:
        assert label.required
        assert is_convex(np.array(label.corners))
        assert contains(np.array(label.corners), np.array(label.at))


def test_a_covered_trial_hides_a_card():
    assert not all(label.required for label in trial("covered", 0, Library())["backs"].labels)


def test_scattered_cards_show_as_much_as_was_asked():
    rng = np.random.default_rng(0)
    layout = layouts.scatter(rng, play_round(rng, DECKS, 60).centre, 0.5)
    camera = aim(rng, np.concatenate([placed.corners() for placed in layout]), (1000, 750), 10, 0.9)
    backs = [stock_back(rng, Library(), deck) for deck in DECKS]
    painting = paint(rng, Library(), layout, backs, camera, Setting("white", "even"))
    shown = np.bincount(painting.owners.ravel())[1:] * CARD_ASPECT / card_length(painting.quads) ** 2
    assert 0.45 < shown.min() < 0.7


def test_training_sees_only_its_own_designs():
    patterns = [back.pattern for seed in range(6) for back in practice_scene(seed, Library()).backs]
    assert len(DRAWINGS) + TRAINING_DESIGNS <= max(patterns) < len(DRAWINGS) + TRAINING_DESIGNS + TRAINING_LAYERED


def test_a_tight_row_shows_three_tenths_of_each_back():
    corners = np.array([label.corners for label in trial("tight", 0, Library(), tilt=0)["backs"].labels], float)
    covered = [shared_area(lower, upper) for lower, upper in pairwise(corners)]
    assert 0.66 < np.median(covered) < 0.74


def test_a_trial_can_be_taken_at_any_tilt():
    squeezes = [
        np.median(
            [squeeze(np.array(label.corners)) for label in trial("leftovers", 1, Library(), tilt)["blitz"].labels]
        )
        for tilt in (0, 60)
    ]
    assert squeezes == pytest.approx([1, 2], abs=0.25)


def test_a_teaching_photo_shows_whole_backs_of_one_deck_or_the_deck_as_it_lies():
    deck, cards = (trial("teaching", seed, Library())["teach-new"].labels for seed in (0, 1))
    assert {(label.deck, label.required) for label in cards} == {("new", True)}
    assert (len(deck), deck[-1].deck, deck[-1].required) == (40, "new", True)


def test_training_and_evaluation_share_no_table_or_hand(shared):
    training, held_out = (open_library(shared, None, held_out=flag) for flag in (False, True))
    assert held_out.tables
    assert held_out.hands
    assert not set(training.tables + training.hands) & set(held_out.tables + held_out.hands)


def test_other_pictures_are_printed_on_trainings_backs_and_never_in_a_trial(tmp_path):
    magenta = np.full((60, 60, 4), (255, 0, 255, 255), np.uint8)
    for folder in ("photos", "things", "clip-art"):
        (tmp_path / folder).mkdir()
        cv2.imwrite(str(tmp_path / folder / "a.png"), magenta)
    library = open_library(tmp_path, None, held_out=False)
    pictures = [each.picture for number in range(20) if (each := collage_design(number, library)).picture is not None]
    assert sum((picture == magenta[0, 0, :3]).all(axis=2).any() for picture in pictures) > 3
    with_them, without = (trial("leftovers", 1, each)["blitz"].picture for each in (library, Library()))
    assert np.array_equal(with_them, without)


def test_a_font_that_lacks_a_numeral_is_named(tmp_path):
    (font := tmp_path / "signs.ttf").write_bytes(ImageFont.load_default().font_bytes)
    with pytest.raises(BlitzcamError, match=r"signs\.ttf: this font has no"):
        numerals._typeset(font, " ", 1)
