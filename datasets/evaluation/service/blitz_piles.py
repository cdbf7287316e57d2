"""Reads rendered Blitz Piles that are slid out twice, and prints how often each slide leaves a wrong number."""

import argparse
from collections import Counter
from collections.abc import Sequence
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
from blitzcam.game.estimates import Estimate, Part
from blitzcam.game.showing import ShownStack
from blitzcam.game.slid_answers import FEWEST_ALONE, SLID_ANEW_MM, Counted, answers_in, is_row
from blitzcam.service.camera.frames import decoded, encoded
from blitzcam.vision import pipeline
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.tracking.spreads import stacks_in

_SHOWING = {"half": (0.4, 0.65), "wide": (0.55, 0.9), "careless": (0.15, 0.7)}
"""The least and the most share of each card that is in view, by the way that a pile is slid."""
_PILES = 6
_APART_WIDTHS = np.array([12.0, 3.0])


def staged(seed: int, library: Library) -> tuple[list[Frame], dict[str, tuple[str, int]]]:
    """With each deck's way and cards. On every other table, the centre still lies face up beside them."""
    rng = np.random.default_rng([24, seed])
    decks = [STOCK_DECKS[index] for index in rng.permutation(len(STOCK_DECKS))[:_PILES]]
    setting = Setting(pick(rng, list(SURFACES)), pick(rng, LIGHTS))
    studio = Studio(rng, library, [stock_back(rng, library, deck) for deck in decks], setting)
    piles = {deck: (pick(rng, list(_SHOWING)), int(rng.integers(FEWEST_ALONE, BLITZ_PILE_SIZE + 1))) for deck in decks}
    size_wh, tilt, frames = pick(rng, [(1920, 1080), (1920, 1080), (1280, 720)]), rng.uniform(0, 55), []
    for _ in range(2):
        layout = []
        for place, (deck, (way, cards)) in enumerate(piles.items()):
            row = [PlayingCard(deck, "red", 1)] * cards
            slid = layouts.ribbons(rng, [row], _SHOWING[way], face_up=False, lengthwise=False)
            layout += layouts.moved(slid, rng.normal(0, 0.05), _APART_WIDTHS * divmod(place, _PILES // 2))
        if seed % 2:
            centre = layouts.dutch_piles(rng, play_round(rng, decks, 50))
            depth = max(placed.xy[1] for placed in centre)
            layout += layouts.moved(centre, 0, np.array([_APART_WIDTHS[0] / 2, -depth - _APART_WIDTHS[1]]))
        frames.append(encoded(Frame(studio.shoot(layout, size_wh, tilt).picture, 0)))
    return list(decoded(frames)), piles


def _after(rows: Sequence[ShownStack], pile: Estimate, x_mm: float) -> tuple[Estimate, int | None]:
    """With the number that the rows settle, if they do."""
    estimates: dict[Part, Estimate] = {"centre": Estimate(0, 0, 0, "sure"), "blitz_left": pile}
    counted = Counted("", estimates, 0, None, False, True, (), has_no_stack=True)
    told = answers_in(rows[0], (x_mm, 0), counted) if len(rows) == 1 else None
    return (told[0].estimate, told[0].cards) if told else (pile, None)


def main() -> None:
    name = "python -m blitzcam.datasets.evaluation.service.blitz_piles"
    parser = argparse.ArgumentParser(prog=name, description=__doc__)
    parser.add_argument("--tables", type=int, default=90)
    parser.add_argument("--first-seed", type=int, default=6000)
    parser.add_argument("--art", type=Path)
    options = parser.parse_args()
    library, tally = open_library(options.art, None, held_out=True), Counter[tuple[str, str]]()
    for seed in range(options.first_seed, options.first_seed + options.tables):
        frames, piles = staged(seed, library)
        stills = [stacks_in(pipeline.read_table(frame.picture(), list(piles)), len(piles)) for frame in frames]
        for deck, (way, cards) in piles.items():
            first, second = ([each for each in still if each.deck == deck and is_row(each)] for still in stills)
            pile, _ = _after(first, Estimate(None, 0, BLITZ_PILE_SIZE, "asked"), 0)
            _, settled = _after(second, pile, 2 * SLID_ANEW_MM)
            outcomes = {
                "Piles": True,
                "Given a number by one slide": pile.by_its_row is not None,
                "Wrong": pile.by_its_row not in (None, cards),
                "Outside the range": not pile.least <= cards <= pile.most,
                "Settled by two": settled is not None,
                "Settled wrong": settled not in (None, cards),
            }
            tally.update({(way, name): int(outcomes[name]) for name in outcomes})
    print("| Slid |", " | ".join(outcomes), "|\n|" + " --- |" * (len(outcomes) + 1))
    for way in _SHOWING:
        print(f"| `{way}` |", " | ".join(str(tally[way, name]) for name in outcomes), "|")


if __name__ == "__main__":
    main()
