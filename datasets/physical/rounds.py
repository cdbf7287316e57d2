"""The photos of one round, as a folder in the label format."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from blitzcam.datasets.labels import Label, write_labels
from blitzcam.datasets.physical import prints
from blitzcam.datasets.physical.photograph import TracedRoom
from blitzcam.datasets.physical.table import piled, slid_out
from blitzcam.game.cards import COLOURS, PACKS, TOP_NUMBER

_SEED_SPACE = 9
_TAUGHT_ONE_IN = 3
"""Rounds played with another game's backs."""
_SIZES_WH = {"backs": (1440, 1080), "piles": (800, 600), "teach": (480, 360)}
"""As small as leaves the cards about 100 pixels long, since every pixel costs time."""
_UNPLACED = (0, 0)


def write_round(folder: Path, seed: int, art: Path, fonts: Sequence[Path]) -> None:
    """`piles.jpg` and `backs.jpg`, and a `teach-DECK.jpg` for each deck that isn't a stock one."""
    rng, taught = np.random.default_rng([_SEED_SPACE, seed]), seed % _TAUGHT_ONE_IN == _TAUGHT_ONE_IN - 1
    font, hue = fonts[seed % len(fonts)], rng.random()
    if taught:
        backs = {f"new-{i}": prints.other_back(rng, (hue + i / 3) % 1) for i in range(3)}
    else:
        backs = {deck: prints.stock_back(art, deck) for deck in list(PACKS.values())[rng.integers(len(PACKS))]}

    def print_of(label: Label) -> Image.Image:
        if label.colour and label.number:
            return prints.face(art, font, label.colour, label.number)
        return backs[str(label.deck)]

    heights = rng.integers(1, TOP_NUMBER + 1, rng.integers(6, 10)).tolist()
    faces = [
        [Label(_UNPLACED, "face", COLOURS[pile % len(COLOURS)], n, dutch=n == height) for n in range(1, height + 1)]
        for pile, height in enumerate(heights)
    ]
    owners = [[Label(_UNPLACED, "back", deck=deck) for deck in rng.choice(list(backs), n).tolist()] for n in heights]
    tables = {"piles": piled(rng, faces), "backs": slid_out(rng, owners, rng.uniform(0.38, 0.65))}
    for deck in backs if taught else ():
        tables[f"teach-{deck}"] = piled(rng, [[Label(_UNPLACED, "back", deck=deck)]] * int(rng.integers(1, 4)))
    room, labels = TracedRoom(rng, print_of), {}
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        part = name.partition("-")[0]
        tilt = rng.uniform(0, 20 if part == "teach" else 45)
        picture, labels[f"{name}.jpg"] = room.photograph(table, _SIZES_WH[part], tilt)
        picture.save(folder / f"{name}.jpg", quality=90)
    write_labels(folder, labels)
