"""Carries the history over when the table's coordinates change."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.history import SAME_SPOT_MM, History, PlaceHistory
from blitzcam.vision.tracking.events import CameraLost, Emptied, PlaneFitted, Showed

MOST_PAIRS_TRIED = 24
"""Of look-alike cards before and after. The surest few are enough to find the move."""
MOST_SCALING = 1.3
"""Both sets of coordinates are in card widths, so a move hardly scales them."""


def refit(history: History, fitted: PlaneFitted) -> None:
    history.view = fitted.view
    if known := [number for number in fitted.places if number in history.lying]:
        old, new = [history.lying[number].at for number in known], [fitted.places[number] for number in known]
        history.move(_affine(np.array(old), np.array(new)), fitted.places)


def find_again(history: History, lost: CameraLost, shown: Sequence[Showed]) -> list[Showed]:
    """Gives the old places the numbers of the new ones that show their cards, and empties the rest.

    `shown` has the first look at each new place. They come back as looks after the camera was lost.
    """
    old = list(history.lying.values())
    alike = sorted(((_likeness(place, look), i, j) for i, place in enumerate(old) for j, look in enumerate(shown)))
    pairs = [(i, j) for likeness, i, j in alike[-MOST_PAIRS_TRIED:] if likeness > 0.5]
    before = np.array([complex(*place.at) for place in old])
    after = np.array([complex(*look.at) for look in shown])
    moves = [(1 + 0j, 0j), *((1 + 0j, after[j] - before[i]) for i, j in pairs)]
    for (i, j), (k, m) in ((one, other) for one in pairs for other in pairs if one[0] < other[0]):
        turn = (after[j] - after[m]) / (before[i] - before[k] or 1)
        if 1 / MOST_SCALING < abs(turn) < MOST_SCALING:
            moves.append((turn, after[j] - turn * before[i]))
    turn, shift = max(
        moves, key=lambda m: sum(abs(before[i] * m[0] + m[1] - after[j]) < SAME_SPOT_MM for i, j in pairs)
    )
    history.move(np.array([[turn.real, turn.imag], [-turn.imag, turn.real], [shift.real, shift.imag]]), {})
    history.lying, looks = {}, []
    for look in shown:
        place = min(old, key=lambda place: math.dist(place.at, look.at), default=None)
        if place and math.dist(place.at, look.at) < SAME_SPOT_MM:
            old.remove(place)
            place.number, history.lying[look.place] = look.place, place
            look = replace(look, changed=0.5 if look.card.backs else 1.0)
        looks.append(replace(look, since=lost.since))
    for place in old:
        # It may be under an arm, and is then known by its card when it shows.
        place.number = -1
        history.empty(place, Emptied(lost.time, -1, lost.since))
    return looks


def _likeness(place: PlaceHistory, look: Showed) -> float:
    backs = place.top.shown.card.backs
    faces = float(place.top.belief[:-1] @ np.array(look.card.faces))
    return faces + sum(chance * backs.get(deck, 0) for deck, chance in look.card.backs.items())


def _affine(old: Array, new: Array) -> Array:
    """The least change from staying put that fits the points, however few they are."""
    middle = old.mean(axis=0)
    centred, shift = old - middle, new - old
    linear = np.linalg.solve(centred.T @ centred + SAME_SPOT_MM**2 * np.eye(2), centred.T @ shift)
    return np.vstack([np.eye(2) + linear, shift.mean(axis=0) - middle @ linear])
