"""Follows the cards within one row, and tells its Blitz Pile, Post Piles and Wood Pile apart by their moves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from blitzcam.game.cards import COLOURS, DECK_SIZE, TOP_NUMBER
from blitzcam.vision.arrays import Array
from blitzcam.vision.inference.logits import softmax
from blitzcam.vision.rounds.centre import Rise
from blitzcam.vision.rounds.fitted import Features, chances_of, logits_of
from blitzcam.vision.rounds.growth import allowing_for_misreads
from blitzcam.vision.rounds.history import LASTING_S, Spot
from blitzcam.vision.rounds.probability import faintly, normalised
from blitzcam.vision.rounds.tops import Top

CARRYING_S = 1.5
"""The longest that a card usually takes from one pile to another."""
DAWDLING_S = 1.5
"""The mean of any time beyond that."""

TURNED_UP_ODDS = 10.0
"""That a card which turns up just as a top goes is that top, against its being any other card."""
LEAST_READING = 0.05
"""A card that a top is less likely than this to be was no reading of it. Wood Pile tops go at every moment."""

_NUMBERS = np.arange(DECK_SIZE) % TOP_NUMBER
_IS_BOY = np.repeat([colour in ("red", "blue") for colour in COLOURS], TOP_NUMBER)
_BUILDS = ((_NUMBERS[:, None] == _NUMBERS + 1) & (_IS_BOY[:, None] != _IS_BOY)).astype(float)
"""Whether the column's card may go on the row's, on a Post Pile."""


@dataclass(frozen=True)
class RowCards:
    """Arrays are by top, in order of time, and hold times or chances."""

    tops: tuple[Top, ...]
    spots: tuple[Spot, ...]
    spot: Array
    """Indices of `spots`."""
    faces: Array
    """(tops, 40)"""
    same: Array
    """(tops, tops) That two are one card."""
    since: Array
    first: Array
    last: Array
    """Infinity for one that still lay there when the play ended."""
    until: Array
    built_on: Array
    builds: Array
    founded: Array
    again: Array
    """It has lain at this spot before."""
    wood: Array
    """By spot."""
    fixed: Array
    """By spot: that it is a Post Pile or the Blitz Pile."""
    blitz: Array
    """By spot, and last for a Blitz Pile that is out of sight."""
    wood_features: Features
    blitz_features: Features


def timeliness(last: Array, until: Array, since: Array, by: Array) -> Array:
    """(departures, arrivals) How well a card's going, between two times, fits its arriving between two others."""
    late = np.maximum(since[None] - np.minimum(until, 1e9)[:, None] - CARRYING_S, 0)
    return np.asarray((last[:, None] < by[None]) * np.exp(-late / DAWDLING_S))


def follow_row(lain: dict[Spot, list[Top]], rises: Sequence[Rise], began_at: float, ended_at: float) -> RowCards:
    """`lain` has the faces at each spot in the player's own part of the table."""
    spots, laid_at = tuple(lain), np.array([tops[0].first for tops in lain.values()])
    dealt = np.array([sum(top.until < began_at for top in tops) for tops in lain.values()])
    lain = _without_the_deal(lain, began_at)
    pairs = sorted(((top, index) for index, spot in enumerate(spots) for top in lain[spot]), key=lambda p: p[0].first)
    tops, spot = tuple(top for top, _ in pairs), np.array([index for _, index in pairs], int)
    faces = allowing_for_misreads(np.array([top.belief for top in tops]))
    since, first, last, until, founded = np.array(
        [(t.shown.since, t.first, t.last, t.until, t.founded) for t in tops]
    ).T
    seconds = np.bincount(spot, np.minimum(last, ended_at) - first, len(spots))
    last = np.where(last > ended_at, math.inf, last)
    arrivals = np.array([(rise.since, rise.by) for rise in rises]).reshape(-1, 2)
    to_the_centre = timeliness(last, until, *arrivals.T)
    to_a_pile = timeliness(last, until, since, first) * (spot[:, None] != spot) * (first[:, None] < first)
    turned_up = np.hstack([to_a_pile, to_the_centre]), np.vstack([faces, np.eye(DECK_SIZE)[[r.card for r in rises]]])
    faces = _read_again(faces, *turned_up)
    same, here = np.minimum(faces @ faces.T, 1), spot[:, None] == spot
    earlier = np.triu(np.ones(same.shape, bool), 1)
    next_up = here & earlier & (np.cumsum(here & earlier, axis=1) == 1)
    built = (faces @ _BUILDS @ faces.T) * next_up * (1 - founded)
    # A card in a hand is on its way from a pile, or to one.
    lasting = seconds > 2 * LASTING_S
    moves = same * ~here * earlier * timeliness(last, until, since, first) * lasting[spot] * lasting[spot][:, None]
    played = (faces[:, [rise.card for rise in rises]] * to_the_centre).max(axis=1, initial=0)
    again, at_once = (same * here * earlier).max(axis=0), (same * next_up).max(axis=0)
    came, builds, follows = moves.max(axis=0), built.max(axis=0), next_up.any(axis=0) * faces.max(axis=1)
    went = np.max([played, moves.max(axis=1), built.max(axis=1), (same * next_up).max(axis=1)], axis=0)
    by_top = {
        "new": follows * (1 - faintly(np.maximum(again, came))) * (1 - builds),
        "came": came * (1 - again),
        "built": builds * (1 - again),
        "back_again": again * (1 - at_once),
        "found_again": at_once,
        "refilled": follows * founded * (1 - at_once),
        "played": played,
        "filled_a_gap": (moves * founded * (1 - again)).max(axis=1),
        "moved": moves.max(axis=1),
        "vanished": next_up.any(axis=1) * faces.max(axis=1) * (1 - faintly(went)),
    }
    features = {name: np.log1p(np.bincount(spot, each, len(spots))) / 2 for name, each in by_top.items()}
    features |= {
        "seconds_a_top": np.log1p(seconds / np.bincount(spot)) / 3,
        "seen_share": np.minimum(seconds / max(ended_at - began_at, 5), 1),
        "laid_in_the_play": np.clip((laid_at - began_at) / 2, 0, 1),
        "counted_out": np.minimum(dealt, 5) / 5,
        "stayed": np.minimum(np.bincount(spot, last == math.inf, len(spots)), 1.0),
    }
    wood = chances_of("wood_pile", features) * lasting
    fixed = (1 - wood) * lasting
    unseen = {
        "out_of_sight": 1.0,
        "fixed_piles": min(fixed.sum(), 7) / 4,
        "few_fixed_piles": np.clip(4 - fixed.sum(), 0, 1),
    }
    unseen["refilled_from_nowhere"] = np.log1p(fixed[spot] @ (by_top["refilled"] * (1 - faintly(came)))) / 2
    choices = {name: np.append(each, 0) for name, each in features.items()}
    choices |= {name: np.append(0 * wood, each) for name, each in unseen.items()}
    blitz = softmax(np.where([*lasting, True], logits_of("blitz_pile", choices), -np.inf))
    wood *= 1 - blitz[:-1]
    return RowCards(
        tops=tops,
        spots=spots,
        spot=spot,
        faces=faces,
        same=same,
        since=since,
        first=first,
        last=last,
        until=until,
        built_on=built.max(axis=1),
        builds=builds,
        founded=founded,
        again=again,
        wood=wood,
        fixed=(1 - wood) * lasting,
        blitz=blitz,
        wood_features=features,
        blitz_features=choices,
    )


def _read_again(faces: Array, timely: Array, arrived: Array) -> Array:
    """A top that was read as one of two cards is likelier the one that turned up elsewhere as it went.

    `timely` is (tops, arrivals), and `arrived` (arrivals, 40).
    """
    weights = faces * (1 + TURNED_UP_ODDS * (faces > LEAST_READING) * np.minimum((timely > 0.5) @ arrived, 1))
    return np.asarray(normalised(weights) * faces.sum(axis=1, keepdims=True))


def _without_the_deal(lain: dict[Spot, list[Top]], began_at: float) -> dict[Spot, list[Top]]:
    """Without the cards that were covered before the play, as those of a Blitz Pile that is counted out face up."""
    early = [(spot, top) for spot, tops in lain.items() for top in tops if top.first < began_at + CARRYING_S]

    def was_moved(top: Top, origin: Spot) -> bool:
        later = (
            other for spot, other in early if spot is not origin and top.last < other.first < top.until + CARRYING_S
        )
        return any(top.belief @ other.belief > 0.3 for other in later)

    covered = {spot: [t for t in tops if t.until < began_at and not was_moved(t, spot)] for spot, tops in lain.items()}
    # One or two were rather built on.
    return {
        spot: [t for t in tops if len(covered[spot]) < 3 or t not in covered[spot]] or tops[-1:]
        for spot, tops in lain.items()
    }
