"""Renders the sample round from the project's own drawings: `python -m blitzcam.datasets.sample FOLDER`."""

import sys
from pathlib import Path

import cv2
import numpy as np

from blitzcam.datasets.art.backs import stock_back
from blitzcam.datasets.art.library import Library
from blitzcam.datasets.labels import write_labels
from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.play import play_round
from blitzcam.datasets.scenes.render import Setting
from blitzcam.datasets.scenes.trials import Studio
from blitzcam.game.cards import PACKS

_BLITZ_LEFT = (0, 3, 6, 2)


def write_sample(folder: Path) -> None:
    rng, library = np.random.default_rng(4), Library()
    backs = [stock_back(rng, library, deck) for deck in PACKS["original"]]
    studio = Studio(rng, library, backs, Setting("dark wood", "even"))
    played = play_round(rng, studio.decks, 46, most_piles=9)
    leftovers = [hand[:left] for hand, left in zip(played.unplayed.values(), _BLITZ_LEFT, strict=True)]
    shots = {
        "piles.jpg": studio.shoot(layouts.dutch_piles(rng, played), (1400, 1050), tilt=18),
        "backs.jpg": studio.shoot(layouts.rows(rng, played.piles, 0.68), (1600, 1200), tilt=14),
        "blitz.jpg": studio.shoot(layouts.rows(rng, leftovers, 0.68), (1200, 900), tilt=18),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, shot in shots.items():
        (folder / name).write_bytes(cv2.imencode(".jpg", shot.picture, [cv2.IMWRITE_JPEG_QUALITY, 82])[1].tobytes())
    write_labels(folder, {name: shot.labels for name, shot in shots.items()})


if __name__ == "__main__":
    write_sample(Path(sys.argv[1]))
