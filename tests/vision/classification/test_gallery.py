from collections import Counter

import cv2
import numpy as np

import blitzcam
from blitzcam.datasets.art.backs import Back
from blitzcam.datasets.art.designs import TRAINING_DESIGNS, Design, invent
from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.vision.classification import gallery, taught
from blitzcam.vision.detection.refiner import Refiner


def test_a_shelf_of_decks_takes_no_card_and_is_embedded_once(studio, monkeypatch):
    made = studio(backs=[Back("mine", -1, np.array([40.0, 40, 210]), invent(TRAINING_DESIGNS + 1))])

    def photo(decks):
        cards = [PlayingCard(deck, "red", 1) for deck in decks]
        return made.shoot(layouts.scatter(made.rng, cards, 0.8), (1400, 1050), tilt=10).picture

    blitzcam.teach("mine", photo(["mine"] * 2))
    for number in range(40):
        blotches = np.random.default_rng(number).integers(256, size=(6, 5, 3), dtype=np.uint8)
        taught.keep(f"other {number}", [cv2.resize(blotches, taught.SPECIMEN_WH, interpolation=cv2.INTER_NEAREST)])
    decks = ["mine", "green-pump", "blue-plow"] * 4
    assert blitzcam.read(photo(decks)).backs == Counter(decks)

    gallery._taught_prototypes.cache_clear()
    monkeypatch.delattr(Refiner, "read_crops")
    assert sum(each.taught for each in gallery.load_gallery()) == 41


def test_either_half_of_a_landscape_is_its_decks(studio):
    blotches = cv2.resize(np.random.default_rng(0).uniform(0.5, 1.2, (26, 18)), (200, 288))[..., None]
    sky_to_sand = np.linspace([[350, 50, -110]], [[-130, 170, 310]], 288).clip(30, 190)
    picture = np.pad((sky_to_sand * blotches).astype(np.uint8), [(9, 9), (9, 9), (0, 0)], constant_values=255)
    blank = np.zeros(picture.shape[:2], np.uint8)
    made = studio(backs=[Back("mine", -1, np.zeros(3), Design(blank, blank, picture))])
    card = PlayingCard("mine", "red", 1)
    blitzcam.teach("mine", made.shoot(layouts.scatter(made.rng, [card] * 2, 1), (1400, 1050), 10, 0.5).picture)
    shot = made.shoot(layouts.ribbons(made.rng, [[card] * 5] * 4, (0.48, 0.55), face_up=False), (1400, 1050), 10)
    assert blitzcam.read(shot.picture).backs == {"mine": 20}
