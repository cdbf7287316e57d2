"""Reads rendered Blitz Piles that were slid out once, and prints how many of those that it gives a number are wrong."""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from blitzcam.datasets.art.backs import stock_back
from blitzcam.datasets.art.library import Library, open_library
from blitzcam.datasets.art.pen import pick
from blitzcam.datasets.art.surfaces import SURFACES
from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.light import LIGHTS
from blitzcam.datasets.scenes.play import PlayingCard, play_round
from blitzcam.datasets.scenes.render import Setting
from blitzcam.datasets.scenes.trials import Studio
from blitzcam.game.cards import BLITZ_PILE_SIZE, STOCK_DECKS
from blitzcam.game.estimates import FEWEST_SLID_CARDS
from blitzcam.game.slid_answers import FEWEST_ALONE
from blitzcam.service.camera.frames import decoded, encoded
from blitzcam.vision import pipeline
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.tracking.spreads import stacks_in

_SHOWING = {"half": (0.4, 0.65), "wide": (0.55, 0.9), "careless": (0.15, 0.7)}
"""The least and the most share of each card that is in view, by the way that a pile is slid."""
_PILES = 6
_APART_WIDTHS = np.array([12.0, 3.0])


def staged(seed: int, library: Library) -> tuple[Frame, dict[str, tuple[str, int]]]:
    """With each deck's way and cards. In every other picture, the centre still lies face up beside them."""
    rng = np.random.default_rng([24, seed])
    decks = [STOCK_DECKS[index] for index in rng.permutation(len(STOCK_DECKS))[:_PILES]]
    setting = Setting(pick(rng, list(SURFACES)), pick(rng, LIGHTS))
    studio = Studio(rng, library, [stock_back(rng, library, deck) for deck in decks], setting)
    piles = {deck: (pick(rng, list(_SHOWING)), int(rng.integers(FEWEST_ALONE, BLITZ_PILE_SIZE + 1))) for deck in decks}
    layout = []
    for place, (deck, (way, cards)) in enumerate(piles.items()):
        row = [PlayingCard(deck, "red", 1)] * cards
        slid = layouts.ribbons(rng, [row], _SHOWING[way], face_up=False, lengthwise=False)
        layout += layouts.moved(slid, rng.normal(0, 0.05), _APART_WIDTHS * divmod(place, _PILES // 2))
    if seed % 2:
        centre = layouts.dutch_piles(rng, play_round(rng, decks, 50))
        depth = max(placed.xy[1] for placed in centre)
        layout += layouts.moved(centre, 0, np.array([_APART_WIDTHS[0] / 2, -depth - _APART_WIDTHS[1]]))
    shot = studio.shoot(layout, pick(rng, [(1920, 1080), (1920, 1080), (1280, 720)]), rng.uniform(0, 55))
    (frame,) = decoded([encoded(Frame(shot.picture, 0))])
    return frame, piles


def main() -> None:
    name = "python -m blitzcam.datasets.evaluation.service.blitz_piles"
    parser = argparse.ArgumentParser(prog=name, description=__doc__)
    parser.add_argument("--pictures", type=int, default=180)
    parser.add_argument("--first-seed", type=int, default=6000)
    parser.add_argument("--art", type=Path)
    options = parser.parse_args()
    library, tally = open_library(options.art, None, held_out=True), Counter[tuple[str, str]]()
    for seed in range(options.first_seed, options.first_seed + options.pictures):
        frame, piles = staged(seed, library)
        stacks = stacks_in(pipeline.read_table(frame.picture(), list(piles)), len(piles))
        rows = [stack for stack in stacks if stack.is_slid_out and stack.cards >= FEWEST_SLID_CARDS]
        for deck, (way, cards) in piles.items():
            tally[way, "piles"] += 1
            own = [row for row in rows if row.deck == deck]
            if len(own) == 1 and own[0].cards >= FEWEST_ALONE and not (own[0].fewer or own[0].more):
                tally.update({(way, "read"): 1, (way, "wrong"): int(own[0].cards != cards)})
    print("| Slid | Piles | Wrong, of those given a number |\n| --- | --- | --- |")
    for way in _SHOWING:
        print(f"| `{way}` | {tally[way, 'piles']} | {tally[way, 'wrong']} of {tally[way, 'read']} |")


if __name__ == "__main__":
    main()
