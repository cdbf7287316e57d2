"""A place before and after something hid its card, for the net that tells the bare table from an arm."""

import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.pen import pick
from blitzcam.datasets.sketches.errands import Hand, LyingCard, Path, Plan, SpritePose
from blitzcam.datasets.sketches.landings import STACK_DESIGNS, Sketcher, through_camera
from blitzcam.datasets.sketches.sprites import Props
from blitzcam.vision.arrays import Array

_AFTERS = 7
_HIDING_SHARE = 0.45
"""Of where the card lay. With more of it under an arm, nobody could be sure that it has gone."""


def removals(rng: Generator, props: Props) -> tuple[Array, Array]:
    """Patches, of which the first has a card in the middle; and for each of the others, whether that is bare table."""
    times, radians = np.arange(_AFTERS + 1.0), pick(rng, [rng.normal(0, 0.2), rng.uniform(0, np.pi)])
    along = np.exp(1j * (radians + pick(rng, [0, rng.uniform(0, np.pi)])))
    spots = [
        0j,
        *(along * turn * rng.uniform(*span) for turn, span in ((1, (0.8, 1.5)), (-1, (0.8, 1.5)), (1j, (1.1, 2)))),
    ]
    plan, gone = Plan([_hand(rng, times) for _ in range(pick(rng, [1, 1, 2]))]), rng.random(len(times)) < 0.55
    for time in times:
        for index, spot in enumerate(spots):
            if not time or not index or rng.random() < 0.3:
                cards = 0 if (gone[int(time)] and time if not index else rng.random() < 0.4) else rng.integers(1, 4)
                spreads = [0.08] * (cards - 1) + [0.1 if time or index else 0.02] * bool(cards)
                poses = [
                    SpritePose(spot + complex(*rng.normal(0, s, 2)), 0, radians + rng.normal(0, 0.2)) for s in spreads
                ]
                plan.stacks.append((time - 0.5, index, [LyingCard(int(rng.integers(STACK_DESIGNS)), p) for p in poses]))
    studio = Sketcher(rng, props, plan, face_share=0.65)
    pictures, _ = studio.film(times)
    return through_camera(rng, pictures), (gone & (studio.hidden_shares(times) < _HIDING_SHARE))[1:]


def _hand(rng: Generator, times: Array) -> Hand:
    side, keys = np.exp(2j * np.pi * rng.random()), []
    for time in times:
        # Beyond the middle it is the forearm or the sleeve that hides the card.
        reach = pick(rng, [rng.uniform(-4, 0), rng.uniform(-1.5, 0.5), rng.uniform(0, 1.5), 4])
        reach = reach if time else pick(rng, [rng.uniform(0.3, 1.5), 4])
        pose = SpritePose(side * complex(reach, rng.normal(0, 0.45)), rng.uniform(0, 0.3), 0)
        keys += [(time - 0.3, pose), (time + 0.3, pose)]
    return Hand(side * 4, side * 9, Path(keys), False)
