"""How a simulated tracker errs in a single reading."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Self

from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.datasets.video.simulation.script import Millimetres, Person, Pose
from blitzcam.game.cards import COLOURS, DECK_SIZE, TOP_NUMBER
from blitzcam.vision.rounds.probability import sigmoid
from blitzcam.vision.tracking.events import Belief

HEADINGS = 24
PEEPING_MM = 2.5
"""A lower card that is shifted by this much shows its colour."""


@dataclass(frozen=True)
class Noise:
    """Each is the chance of a fault, at each occasion for it, except where a unit is named."""

    reading_s: float = 0.1
    """How long a card must lie in plain view to be read."""
    misread: float = 0.004
    vague: float = 0.03
    glimpse: float = 0.015
    """A face is read wrongly while a hand is still over a part of it."""
    wrong_change: float = 0.003
    lost_place: float = 0.004
    passing: float = 0.03
    hovering: float = 0.4
    """The share of the time for which a hovering hand hides a pile."""
    no_arm: float = 0.1
    wrong_arm: float = 0.06
    missed_landing: float = 0.002
    false_landing: float = 0.15
    """As an arm passes over a stack. Most are faint."""
    landing_doubt: float = 0.025
    """The usual odds against a true landing."""
    missed_change: float = 0.012
    """A card lies just like its twin below."""
    unsettled: float = 0.06
    """The same card is read as if it had changed somewhat."""
    fidgeting: float = 0.04
    """In a pause, the sorter's hand hovers over a stack or squares it up."""
    phantom: float = 0.25
    """In a round, a pattern on a shirt or a cloth is taken for a back."""
    missed_lifting: float = 0.15
    gap: float = 0.05
    """In a round."""

    @classmethod
    def none(cls) -> Self:
        """What arms hide is still hidden."""
        return cls(**dict.fromkeys(vars(cls()), 0.0) | {"reading_s": 0.04})

    @classmethod
    def drawn(cls, rng: Random) -> Self:
        """From half to twice the usual faults, as tables and cameras differ. Sorters differ more."""
        spreads = {"false_landing": 3, "landing_doubt": 5, "missed_change": 10, "unsettled": 3}
        return cls(**{name: usual * spreads.get(name, 2) ** rng.uniform(-1, 1) for name, usual in vars(cls()).items()})


def belief_in(rng: Random, noise: Noise, lying: tuple[PlayingCard, Pose], decks: Sequence[str]) -> Belief:
    card, pose = lying
    draw = rng.random()
    sure = rng.uniform(0.01, 0.3) if draw < noise.misread else rng.uniform(0.3, 0.9)
    sure = sure if draw < noise.misread + noise.vague else 1 - 10 ** rng.uniform(-5, -2)
    if not pose.face_up:
        other = rng.choice([deck for deck in (*decks, None) if deck != card.deck])
        return Belief((0.0,) * DECK_SIZE, {card.deck: sure, other: 1 - sure})
    colour = COLOURS.index(card.colour)
    faces = [0.0] * DECK_SIZE
    faces[colour * TOP_NUMBER + card.number - 1] = sure
    faces[colour * TOP_NUMBER + (card.number + rng.randrange(TOP_NUMBER - 1)) % TOP_NUMBER] = 1 - sure
    return Belief(tuple(faces), {})


def under_of(rng: Random, cards: Sequence[tuple[PlayingCard, Pose]]) -> tuple[float, ...]:
    under = [0.03] * (len(COLOURS) + 1)
    for card, pose in cards[-4:-1]:
        if math.dist(pose.at, cards[-1][1].at) > PEEPING_MM:
            under[COLOURS.index(card.colour) if pose.face_up else -1] = rng.uniform(0.4, 1)
    return tuple(under)


def landing_of(rng: Random, noise: Noise, *, real: bool, neat: bool = False) -> float:
    """A `neat` card lies just like its twin, and its landing is the harder to see too."""
    logit = rng.gauss(-math.log(noise.landing_doubt + 1e-3) - 1.5 * neat, 1.4) if real else rng.gauss(-1.4, 1.4)
    return max(sigmoid(logit), 0.03)


def change_of(rng: Random, noise: Noise, *, moved: bool, neat: bool) -> float:
    if neat or (not moved and rng.random() < noise.unsettled):
        return rng.random() ** 3
    return 1.0 if moved != (rng.random() < noise.wrong_change) else 0.005


def heading_of(rng: Random, noise: Noise, seats: Sequence[Person], seat: int, at: Millimetres) -> tuple[float, ...]:
    def lobe(of: Person, weight: float) -> list[float]:
        radians = math.atan2(at[0] - of.at[0], of.at[1] - at[1]) + rng.gauss(0, 0.28)
        return [weight * math.exp(12 * math.cos(radians - math.tau * step / HEADINGS)) for step in range(HEADINGS)]

    right = max(0, rng.uniform(-0.25, 0.5)) if rng.random() < noise.wrong_arm else min(1, rng.uniform(0.6, 2))
    weights = [a + b for a, b in zip(lobe(seats[seat], right), lobe(rng.choice(seats), 1 - right), strict=True)]
    total = sum(weights)
    return tuple(weight / total for weight in weights)
