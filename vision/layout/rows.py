"""Tells the Dutch Piles from the players' own piles by where the stacks lie.

One fitted model weighs each row at the table's edge as a player's seat, and another each stack, given the seats.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.inference.calibration import Features, fitted_logits
from blitzcam.vision.inference.logits import sigmoid
from blitzcam.vision.layout.stacks import FIRM_LOGIT, Stack

_ROW_STRAY_WIDTHS = 0.5
"""How far a Post Pile may lie out of line with its neighbour."""
_ROW_GAP_WIDTHS = 2.5
"""Between the middles of two stacks in a row: room for a place that has just been emptied."""
_ROW_COSINE = float(np.cos(np.radians(25)))
"""A player lays Post Piles about parallel."""
_BESIDE_WIDTHS = 3.6
"""From a row, within which its player's Wood Pile and stock lie."""
_DEEP_WIDTHS = 0.9
"""On either side of a row's line. What lies further is in front of the row, or behind it."""
_MOST_IN_A_ROW = 7
"""Face up: five Post Piles, a Blitz Pile and a Wood Pile."""
_MOST_BEHIND = 3
"""Stacks: a Blitz Pile, a Wood Pile and a stock."""
_SURE_SEAT_LOGIT = 9.0
"""More says nothing more."""


@dataclass(frozen=True)
class EdgeRow:
    """Stacks side by side at the edge of the table, facing its middle."""

    members: Array
    ground: Array
    """For each stack, whether it lies in the row, beside it or behind it."""
    distance: float
    pitch: float
    looks: float
    """The log odds that it is a player's, from its stacks' looks alone."""


def own_logits(stacks: Sequence[Stack]) -> Array:
    """For each stack, the log odds that it is a player's own rather than a Dutch Pile."""
    if all(stack.colour is None for stack in stacks):
        return np.full(len(stacks), np.inf)
    return fitted_logits("own", own_features(stacks))


def own_features(stacks: Sequence[Stack]) -> Features:
    looks, xy, rows = _looks(stacks), np.array([stack.xy for stack in stacks]), edge_rows(stacks)
    features = seat_features(stacks, rows)
    # A lone row of tidy piles may be either, though the rendered ones that the weights are fitted on seldom are tidy.
    support = np.maximum(features["other players"], np.maximum(features["stock"], features["mixed"])) > 0.5
    seats = fitted_logits("seat", features).clip(-_SURE_SEAT_LOGIT, _SURE_SEAT_LOGIT * support)
    seat = np.where(_grounds(stacks, rows), seats[:, None], -np.inf).max(axis=0, initial=-_SURE_SEAT_LOGIT)
    seated = sigmoid(seat)
    others = 1 - np.eye(len(stacks))
    central = (1 - seated) * sigmoid(-looks) * others
    offsets = xy - xy[:, None]
    gaps = np.linalg.norm(offsets, axis=2)
    near = central * (gaps < 2 * _BESIDE_WIDTHS)
    # The directions to a stack's neighbours cancel out where they lie all round it.
    pull = np.linalg.norm(((near / (gaps + 1e-6))[..., None] * offsets).sum(axis=1), axis=1) / (near.sum(axis=1) + 1e-6)
    rim, mixed, players = (pull - 0.5).clip(min=0), looks > FIRM_LOGIT, seated.max()
    return {
        "bias": np.ones(len(stacks)),
        "face down": np.array([stack.colour is None for stack in stacks]) * sigmoid(looks),
        "at a seat": seat,
        # Real players square up their Dutch Piles more than rendered ones, so this counts only among players' rows.
        "at the rim": rim * sigmoid(looks) * players,
        "mixed, at the rim": rim * mixed * (1 - players),
        "far from the piles": 1 - (central * (gaps < _BESIDE_WIDTHS)).max(axis=1),
        "beside a player's own": (mixed * others * (gaps < _ROW_GAP_WIDTHS)).max(axis=1) * pull,
    }


def seat_features(stacks: Sequence[Stack], rows: Sequence[EdgeRow]) -> Features:
    """A tidy centre has rows too, so a row's shape and place count only as far as other players are in view."""
    looks, distance, pitch = np.reshape([(row.looks, row.distance, row.pitch) for row in rows], (-1, 3)).T
    others = sigmoid(looks - FIRM_LOGIT / 2) * (1 - np.eye(len(rows)))
    players, stocks = others.sum(axis=1).clip(max=1), [s.colour is None and s.own_logit > 0 for s in stacks]
    reach = others @ distance / (others.sum(axis=1) + 1e-6)
    return {
        "bias": np.ones(len(rows)),
        "looks": looks.clip(max=2 * FIRM_LOGIT),
        "looks, if alone": looks.clip(-FIRM_LOGIT, 0) * (1 - players),
        "stock": (_grounds(stacks, rows) & stocks).any(axis=1),
        "other players": players,
        "mixed": (_grounds(stacks, rows) & (_looks(stacks) > FIRM_LOGIT)).any(axis=1),
        "close-set": players * (_ROW_GAP_WIDTHS - 0.5 - pitch).clip(0, 0.6),
        "nearer than they": players * (1 - distance / (reach + 1e-6)).clip(0, 0.6),
    }


def edge_rows(stacks: Sequence[Stack]) -> list[EdgeRow]:
    looks, xy, along = _looks(stacks), np.array([s.xy for s in stacks]), np.array([s.along for s in stacks])
    face_up, middle = np.array([stack.colour is not None for stack in stacks]), np.average(xy, 0, sigmoid(-looks))
    runs = [run for run in _runs(xy, along) if 3 <= face_up[run].sum() <= _MOST_IN_A_ROW]
    return [row for run in runs if (row := _edge_row(run, xy, along, looks, middle))]


def _grounds(stacks: Sequence[Stack], rows: Sequence[EdgeRow]) -> Array:
    return np.reshape([row.ground for row in rows], (-1, len(stacks))).astype(bool)


def _looks(stacks: Sequence[Stack]) -> Array:
    return np.array([stack.own_logit for stack in stacks])


def _edge_row(run: Array, xy: Array, along: Array, looks: Array, middle: Array) -> EdgeRow | None:
    """None if more lies behind the run than one player's other piles."""
    centre = xy[run].mean(axis=0)
    direction = _unit((along[run] * np.sign(along[run] @ along[run[0]])[:, None]).sum(axis=0))
    outward = direction * (1 if direction @ (centre - middle) > 0 else -1)
    forward, sideways = (xy - centre) @ outward, (xy - centre) @ (outward[::-1] * (1, -1))
    behind = (forward > _DEEP_WIDTHS) & (np.abs(sideways) < np.abs(sideways[run]).max() + 0.5)
    if behind.sum() > _MOST_BEHIND:
        return None
    offsets = xy[:, None] - xy[run]
    ground = ((np.linalg.norm(offsets, axis=2) < _BESIDE_WIDTHS) & (offsets @ outward > -_DEEP_WIDTHS)).any(axis=1)
    # A Blitz or Wood Pile can look like a Dutch Pile, so no one stack may clear a row.
    logit = looks[run].clip(-1.6, 2.5).sum() + looks[behind].clip(-1, 1).sum()
    pitch = float(np.median(np.diff(np.sort(sideways[run]))))
    return EdgeRow(run, ground, float(outward @ (centre - middle)), pitch, float(logit))


def _runs(xy: Array, along: Array) -> list[Array]:
    """Runs of three or more stacks side by side, as a player lays out Post Piles. No stack is in two."""
    runs = []
    for seed in range(len(xy)):
        direction = along[seed]
        for _ in range(2):
            offsets = xy - xy[seed]
            sideways, forward = offsets @ (direction[::-1] * (1, -1)), offsets @ direction
            cosines = along @ direction
            lined = np.flatnonzero(
                (np.abs(cosines) > _ROW_COSINE) & (np.abs(forward) < _ROW_STRAY_WIDTHS + 0.08 * np.abs(sideways))
            )
            lined = np.union1d(lined, [seed])
            lined = lined[np.argsort(sideways[lined])]
            parts = np.split(lined, np.flatnonzero(np.diff(sideways[lined]) > _ROW_GAP_WIDTHS) + 1)
            run = next(part for part in parts if seed in part)
            direction = _unit((along[run] * np.sign(cosines[run])[:, None]).sum(axis=0))
        runs.append(run)
    rows: list[Array] = []
    for run in sorted(runs, key=len, reverse=True):
        free = np.array([i for i in run if not any(i in row for row in rows)])
        if len(free) >= 3:
            rows.append(free)
    return rows


def _unit(vector: Array) -> Array:
    return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-6))
