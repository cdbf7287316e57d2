"""Whose each played card is: by the row that lost it, by each deck's having it once, and by the arm."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.inference.logits import softmax
from blitzcam.vision.rounds.centre import Rise
from blitzcam.vision.rounds.fitted import Features, logits_of
from blitzcam.vision.rounds.probability import assignment, faintly, normalised
from blitzcam.vision.rounds.roles import CARRYING_S, RowCards, timeliness
from blitzcam.vision.rounds.seats import Seat
from blitzcam.vision.tracking.events import Millimetres

ARM_SIGMA_DEGREES = 24.0
"""Between an arm's heading and the direction to its seat. It comes from either shoulder, and is bent."""
WRONG_ARM = 0.03
EMPTY_SEAT = 0.02
"""The prior share of a side where no row is seen, if rows are seen at others."""
SAME_CARD_TWICE = 1e-4
"""The odds that a card is nobody's, which is left when it has been read more often than there are decks."""

_ROW_FEATURES = (
    "left_a_fixed_pile",
    "left_the_wood_pile",
    "was_in_hand",
    "left_just_before",
    "was_on_a_fixed_pile",
    "was_on_the_wood_pile",
    "shown_later",
    "fixed_pile_was_hidden",
    "wood_pile_was_hidden",
    "wood_pile_changed",
    "row_changed_meanwhile",
)


def owner_features(
    seats: Sequence[Seat], rows: Sequence[RowCards | None], rises: Sequence[Rise], places: Sequence[Millimetres]
) -> Features:
    """Each is (rises, seats). `rows` are by seat, and `places` by rise."""
    arms = np.array([_arm(rise, at, seats) for rise, at in zip(rises, places, strict=True)]).reshape(-1, len(seats))
    by_seat = [_row_features(row, rises) if row else {} for row in rows]
    features = {name: np.column_stack([each.get(name, arms[:, 0] * 0) for each in by_seat]) for name in _ROW_FEATURES}
    matches = faintly(np.maximum(features["left_a_fixed_pile"], features["left_the_wood_pile"]))
    unmatched = 1 - matches.max(axis=1, keepdims=True)
    # A row that is hidden, or only lies there, has no say against its player.
    unseen = (unmatched * normalised(arms)).sum(axis=0) + 1
    return features | {
        "left_the_row": matches,
        "left_no_row": unmatched,
        "unseen_share": np.log(unseen / (unseen + matches.sum(axis=0))) * (1 - matches) / 2,
        "no_row": np.array([row is None for row in rows]),
        "arm": np.log(arms) / 3,
        "arm_alone": np.log(arms) / 3 * unmatched,
    }


def _row_features(row: RowCards, rises: Sequence[Rise]) -> dict[str, Array]:
    since, by, landed_at = np.array([(rise.since, rise.by, rise.landed_at) for rise in rises]).reshape(-1, 3).T
    faces, fits = row.faces[:, [rise.card for rise in rises]], timeliness(row.last, row.until, since, by)
    fixed, wood = row.fixed[row.spot][:, None], row.wood[row.spot][:, None]
    first, last, until = row.first[:, None], row.last[:, None], row.until[:, None]
    left = faces * fits * (1 - 0.9 * row.built_on[:, None] * fixed)
    hidden = fits * np.minimum(np.minimum(until, by) - np.minimum(last, 1e9), 2) / 2
    by_top = (
        left * fixed,
        left * wood,
        left * (1 - fixed - wood),
        left * np.exp(-np.abs(landed_at - np.minimum(last, 1e9) - CARRYING_S / 2)),
        faces * (until < by) * fixed,
        faces * (until < by) * wood,
        # A card that is still read in a row a moment after it landed may only have been slow to be missed.
        faces * ((first > by) | (last > by + 0.3)) * (fixed + wood),
        hidden * fixed,
        hidden * wood,
        fits * wood * (until < by + CARRYING_S / 2),
        np.exp(-(((first - landed_at - 0.2) / 0.25) ** 2)) * (fixed + wood) * (1 - row.again[:, None]),
    )
    return {name: each.max(axis=0, initial=0) for name, each in zip(_ROW_FEATURES, by_top, strict=True)}


def owner_logits(features: Features, seats: Sequence[Seat]) -> Array:
    """(rises, seats) Each card by itself."""
    logits = logits_of("owner", features)
    vacant = np.array([not seat.is_taken for seat in seats])
    if not vacant.any() or not len(logits):
        return logits
    # How much is played from a side tells whether anyone sits there.
    shares = np.where(vacant, EMPTY_SEAT if sum(bool(seat.rows) for seat in seats) > 1 else 1.0, 1.0)
    for _ in range(4):
        played = softmax(logits + np.log(shares)).sum(axis=0)
        shares = np.where(vacant, np.clip((played / played.mean()) ** 2 * 4, 1e-4, 1), 1.0)
    return np.asarray(logits + np.log(shares))


def owners_of(rises: Sequence[Rise], logits: Array) -> Array:
    """(rises, seats) Cards of one colour and number have different owners."""
    alike = defaultdict(list)
    for index, rise in enumerate(rises):
        alike[rise.card].append(index)
    chances = softmax(logits) + 1e-9
    for indices in alike.values():
        if len(indices) > 1:
            spare = np.full((len(indices), 1), SAME_CARD_TWICE)
            joint = assignment(np.hstack([chances[indices], spare]))
            chances[indices] = joint[:, :-1] + joint[:, -1:] * chances[indices]
    return normalised(chances)


def _arm(rise: Rise, at: Millimetres, seats: Sequence[Seat]) -> Array:
    """The likelihood of each seat."""
    if not rise.top or not rise.top.reached:
        return np.ones(len(seats))
    headings = np.array(rise.top.reached.headings)
    towards = np.array([math.atan2(at[0] - seat.shoulder[0], seat.shoulder[1] - at[1]) for seat in seats])
    turns = towards[:, None] - np.arange(len(headings)) * math.tau / len(headings)
    closeness = np.exp((np.cos(turns) - 1) / math.radians(ARM_SIGMA_DEGREES) ** 2)
    return np.asarray(closeness @ headings + WRONG_ARM)
