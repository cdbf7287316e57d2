"""Tells the Dutch Piles from the players' own piles by where the stacks lie."""

from collections.abc import Sequence

import numpy as np

from blitzcam.vision.geometry import Array
from blitzcam.vision.stacks import FIRM_ODDS, Stack

# Distances are in card widths.
_ROW_STRAY, _ROW_GAP = 0.5, 2.5
_ROW_COSINE = float(np.cos(np.radians(25)))
_BESIDE_REACH, _IN_FRONT = 3.6, 0.9

_OWN_ROW_ODDS = 1.5
_OWN_GROUND_ODDS = 4.5
_CENTRE_ODDS = -2.8


def own_odds(stacks: Sequence[Stack]) -> Array:
    """For each stack, the log odds that it is a player's own rather than a Dutch Pile."""
    alone = np.array([stack.own_odds for stack in stacks])
    xy, along = np.array([stack.xy for stack in stacks]), np.array([stack.along for stack in stacks])
    face_up = np.array([stack.colour is not None for stack in stacks])
    if not face_up.any():
        return np.full(len(stacks), np.inf)
    firm, dutch_like = alone > FIRM_ODDS, alone < -1
    rows = [
        row for row in _rows(xy, along) if alone[row].clip(-2.5, 2.5).sum() > _OWN_ROW_ODDS and face_up[row].sum() >= 3
    ]
    rows = [row for row in rows if not _has_centre_on_both_sides(row, xy, along, dutch_like)]
    if not firm.any() and not (rows and dutch_like.sum() >= 1 and len(rows) >= 2):
        # Only the centre is in view, though a row of lone high cards makes that less than sure.
        odds = alone + _CENTRE_ODDS
        for row in rows:
            odds[row] = np.clip(odds[row], -0.5, -0.1)
        return odds
    in_row = np.zeros(len(stacks), bool)
    for row in rows:
        in_row[row] = True
    own = in_row | firm
    middle = xy[dutch_like & ~own].mean(axis=0) if (dutch_like & ~own).any() else xy.mean(axis=0)
    on_own_ground = np.zeros(len(stacks), bool)
    for j in np.flatnonzero(own):
        outward = along[j] * np.sign(along[j] @ (xy[j] - middle)) if in_row[j] else _unit(xy[j] - middle)
        offsets = xy - xy[j]
        near = np.linalg.norm(offsets, axis=1) < _BESIDE_REACH
        if in_row[j]:
            on_own_ground |= near & (offsets @ outward > -_IN_FRONT)
        else:
            # A lone mixed stack may be a misplay in the centre, so it speaks only against doubtful neighbours.
            on_own_ground |= near & (offsets @ outward > -_IN_FRONT) & ~dutch_like
    return np.asarray(alone + np.where(own | on_own_ground, _OWN_GROUND_ODDS, _CENTRE_ODDS / 2))


def _rows(xy: Array, along: Array) -> list[Array]:
    """Runs of three or more stacks side by side, as a player lays out Post Piles. No stack is in two."""
    runs = []
    for seed in range(len(xy)):
        direction = along[seed]
        for _ in range(2):
            offsets = xy - xy[seed]
            sideways, forward = offsets @ (direction[::-1] * (1, -1)), offsets @ direction
            cosines = along @ direction
            lined = np.flatnonzero(
                (np.abs(cosines) > _ROW_COSINE) & (np.abs(forward) < _ROW_STRAY + 0.08 * np.abs(sideways))
            )
            lined = np.union1d(lined, [seed])
            lined = lined[np.argsort(sideways[lined])]
            parts = np.split(lined, np.flatnonzero(np.diff(sideways[lined]) > _ROW_GAP) + 1)
            run = next(part for part in parts if seed in part)
            direction = _unit((along[run] * np.sign(cosines[run])[:, None]).sum(axis=0))
        runs.append(run)
    rows: list[Array] = []
    for run in sorted(runs, key=len, reverse=True):
        free = np.array([i for i in run if not any(i in row for row in rows)])
        if len(free) >= 3:
            rows.append(free)
    return rows


def _has_centre_on_both_sides(row: Array, xy: Array, along: Array, dutch_like: Array) -> bool:
    forward = (xy[dutch_like] - xy[row].mean(axis=0)) @ along[row[0]]
    return bool((forward > 1).sum() >= 2 and (forward < -1).sum() >= 2)


def _unit(vector: Array) -> Array:
    return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-6))
