import zipfile
from collections import Counter

import cv2
import numpy as np
import pytest

import blitzcam
from blitzcam.datasets.art.backs import Back
from blitzcam.datasets.art.designs import TRAINING_DESIGNS, invent
from blitzcam.datasets.art.library import Library, open_library
from blitzcam.datasets.evaluation.cache import cached_trial
from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.datasets.scenes.trials import trial
from blitzcam.decks import learn
from blitzcam.vision.classification import taught

INK_ON_WHITE, TO_THE_EDGE = TRAINING_DESIGNS + 1, TRAINING_DESIGNS + 2
INKS = {"Rød": (40, 40, 210), "sea/sky": (200, 110, 20), "also red": (45, 45, 205)}


def photo(studio, design, decks, showing=1, face_up=0, **options):
    backs = [Back(name, -1, np.array(ink, float), invent(design)) for name, ink in INKS.items()]
    made = studio(backs=backs, **options)
    cards = [PlayingCard(deck, "red", 1) for deck in decks]
    return made.shoot(layouts.scatter(made.rng, cards, showing, face_up), (1400, 1050), tilt=15).picture


def assert_known_or_asked_about(table, known, untaught):
    """Most untaught backs are listed as unknown, and every one of them is in a question."""
    others = {index for index, card in enumerate(table.cards) if card.deck not in known}
    assert {deck: table.backs[deck] for deck in known} == known
    assert table.backs["unknown"] > untaught / 2
    assert others <= {index for warning in table.warnings for index in warning.cards}
    assert len(others) <= untaught <= len(others) + sum(len(warning.places) for warning in table.warnings)


@pytest.mark.parametrize("design", [INK_ON_WHITE, TO_THE_EDGE])
def test_a_back_is_unknown_until_it_is_taught_and_again_once_forgotten(studio, design):
    decks = ["Rød", "sea/sky", "green-pump"] * 5 + ["Rød"]
    spread = photo(studio, design, decks, 0.65, surface="white", light="warm", seed=1)
    assert_known_or_asked_about(blitzcam.read(spread), {"green-pump": 5}, 11)
    for name in ("Rød", "sea/sky"):
        assert blitzcam.teach(name, photo(studio, design, [name] * 4)) == 4
    assert blitzcam.read(spread).backs == Counter(decks)
    blitzcam.forget("RØD")
    assert taught.taught_names() == ("sea/sky",)
    assert_known_or_asked_about(blitzcam.read(spread), {"sea/sky": 5, "green-pump": 5}, 6)


@pytest.mark.parametrize(
    ("decks", "face_up", "reason"),
    [
        (["also red"] * 3, 0, "too like 'Rød'"),
        (["green-pump"] * 3, 0, "too like 'green-pump'"),
        (["sea/sky", "red-carriage", "sea/sky"], 0, "aren't all alike"),
        (["sea/sky"] * 3, 1, "faces, not backs"),
    ],
)
def test_a_deck_that_cannot_be_learned_is_refused_with_the_reason(studio, decks, face_up, reason):
    blitzcam.teach("Rød", photo(studio, INK_ON_WHITE, ["Rød"] * 3))
    with pytest.raises(blitzcam.TeachingError, match=reason):
        blitzcam.teach("new", photo(studio, INK_ON_WHITE, decks, face_up=face_up, seed=2))
    assert taught.taught_names() == ("Rød",)


def test_a_deck_is_kept_as_pictures_and_taught_again_in_place(studio, home):
    for name, count in (("Rød", 3), ("rød", 2)):
        blitzcam.teach(name, photo(studio, TO_THE_EDGE, ["Rød"] * count), replace=True)
    (file,) = (home / "decks").iterdir()
    assert zipfile.ZipFile(file).namelist() == ["deck.json", "back-0.png", "back-1.png"]
    portrait = cv2.imdecode(np.frombuffer(taught.portrait("Rød"), np.uint8), cv2.IMREAD_COLOR)
    assert portrait.mean(axis=(0, 1)).argmax() == 2


def test_a_damaged_deck_is_left_alone_and_stops_nothing(home, caplog):
    taught.keep("whole", [np.zeros((384, 320, 3), np.uint8)])
    (home / "decks" / "damaged.zip").write_bytes(b"PK\x03\x04")
    content = bytearray(next(f for f in (home / "decks").iterdir() if f.stem != "damaged").read_bytes())
    content[content.index(b"PK\x01\x02") + 10] = 99
    (home / "decks" / "unknown-compression.zip").write_bytes(content)
    assert taught.taught_names() == ("whole",)
    assert "damaged.zip" in caplog.text
    assert (home / "decks" / "damaged.zip").exists()


def test_a_badly_blurred_photo_is_refused(studio):
    with pytest.raises(blitzcam.TeachingError, match="blurred"):
        blitzcam.teach("Rød", cv2.GaussianBlur(photo(studio, TO_THE_EDGE, ["Rød"] * 3), (0, 0), 12))


def test_a_sharp_photo_of_a_soft_design_is_not_refused_as_blurred():
    blitzcam.teach("soft", [trial("taught", 7, Library())["teach-new-blue"].picture])
    assert taught.taught_names() == ("soft",)


@pytest.mark.parametrize(("seed", "deck", "backs"), [(14027, "new-red", 2), (20041, "new-green", 4)])
def test_an_outline_round_two_cards_or_along_a_printed_frame_is_no_other_deck(shared, tmp_path, seed, deck, backs):
    folder = cached_trial(tmp_path, "taught", seed, open_library(shared, None, held_out=True))
    assert blitzcam.teach(deck, folder / f"teach-{deck}.jpg") == backs


@pytest.mark.parametrize("seed", [2168, 2210, 2544], ids=["like a face", "half sky", "black"])
def test_an_awkward_design_is_learned_and_found_again(shared, tmp_path, seed):
    folder = cached_trial(tmp_path, "teaching", seed, open_library(shared, None, held_out=True))
    assert learn("new", folder / "teach-new.jpg").found_again
