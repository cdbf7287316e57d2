"""Tells the Dutch Piles from the players' own piles by where the stacks lie."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.layout.stacks import FIRM_LOGIT, Stack

_ROW_STRAY_WIDTHS = 0.5
"""How far a Post Pile may lie out of line with its neighbour."""
_ROW_GAP_WIDTHS = 2.5
"""Between the middles of two stacks in a row: room for a place that has just been emptied."""
_ROW_COSINE = float(np.cos(np.radians(25)))
"""A player lays Post Piles about parallel."""
_BESIDE_WIDTHS = 3.6
"""From a row, within which its player's Wood Pile and stock lie."""
_IN_FRONT_WIDTHS = 0.9
"""Towards the centre from a row: nothing of the player's lies further."""
_BEHIND_WIDTHS = 1.0
"""Away from the centre: what lies further is behind the row."""
_MOST_BEHIND = 3
"""Stacks: a Blitz Pile, a Wood Pile and a stock."""

_OWN_ROW_LOGIT = 1.5
"""The sum over a row's stacks from which it is a player's wherever it lies."""
_SEATED_ROW_LOGIT = -3.0
"""Likewise for a row as far out as the other players'."""
_OWN_GROUND_LOGIT = 4.5
"""Added, for being a player's own, to a stack in or beside such a row."""
_CENTRE_LOGIT = -2.8
"""Added to a face-up stack in the centre."""
_FACE_DOWN_CENTRE_LOGIT = -1.4
"""Added to a face-down one there, which may also be a stock that was put down."""
_DUTCH_LIKE_LOGIT = -1.0
"""Stacks under this by their looks alone mark where the centre is."""


@dataclass(frozen=True)
class _Row:
    """Stacks side by side at the edge of the table, facing its middle."""

    members: Array
    outward: Array
    distance: float
    logit: float


def own_logits(stacks: Sequence[Stack]) -> Array:
    """For each stack, the log odds that it is a player's own rather than a Dutch Pile."""
    alone = np.array([stack.own_logit for stack in stacks])
    xy, along = np.array([stack.xy for stack in stacks]), np.array([stack.along for stack in stacks])
    face_up = np.array([stack.colour is not None for stack in stacks])
    if not face_up.any():
        return np.full(len(stacks), np.inf)
    in_centre = np.where(face_up, _CENTRE_LOGIT, _FACE_DOWN_CENTRE_LOGIT)
    firm, dutch_like = alone > FIRM_LOGIT, alone < _DUTCH_LIKE_LOGIT
    middle = np.median(xy[dutch_like], axis=0) if dutch_like.any() else xy.mean(axis=0)
    runs = [run for run in _runs(xy, along) if face_up[run].sum() >= 3]
    rows = [row for run in runs if (row := _edge_row(run, xy, along, alone, middle))]
    seats = [row for row in rows if row.logit > _OWN_ROW_LOGIT]
    if firm.sum() + len(seats) < 2 or not (firm.any() or dutch_like.any()):
        # Only the centre is in view, though a mixed stack or a row of lone high cards makes that less than sure.
        logit = alone + in_centre
        logit[face_up] = logit[face_up].clip(max=-0.1)
        for row in seats:
            logit[row.members] = np.clip(logit[row.members], -0.5, -0.1)
        return np.asarray(logit)
    # Players sit about equally far from the centre, so a row as far out as the plain ones is a player's too.
    reach = float(np.median([row.distance for row in seats])) if seats else np.inf
    seats = [r for r in rows if r.logit > _OWN_ROW_LOGIT or (r.logit > _SEATED_ROW_LOGIT and r.distance > 0.8 * reach)]
    own = firm.copy()
    for row in seats:
        offsets = xy[:, None] - xy[row.members]
        beside = (np.linalg.norm(offsets, axis=2) < _BESIDE_WIDTHS) & (offsets @ row.outward > -_IN_FRONT_WIDTHS)
        own |= beside.any(axis=1)
    for j in np.flatnonzero(firm):
        # A mixed stack outside any row may be a misplay in the centre, so it speaks only against doubtful neighbours.
        offsets = xy - xy[j]
        beside = (np.linalg.norm(offsets, axis=1) < _BESIDE_WIDTHS) & (
            offsets @ _unit(xy[j] - middle) > -_IN_FRONT_WIDTHS
        )
        own |= beside & (alone > 0.5)
    inner = np.linalg.norm(xy - middle, axis=1) < reach - _IN_FRONT_WIDTHS
    return np.asarray(alone + np.where(own, _OWN_GROUND_LOGIT, np.where(inner, in_centre * 0.75, 0)))


def _edge_row(run: Array, xy: Array, along: Array, alone: Array, middle: Array) -> _Row | None:
    """None if more lies behind the run than one player's other piles."""
    centre = xy[run].mean(axis=0)
    direction = _unit((along[run] * np.sign(along[run] @ along[run[0]])[:, None]).sum(axis=0))
    outward = direction * (1 if direction @ (centre - middle) > 0 else -1)
    forward, sideways = (xy - centre) @ outward, np.abs((xy - centre) @ (outward[::-1] * (1, -1)))
    behind = (forward > _BEHIND_WIDTHS) & (sideways < sideways[run].max() + 0.5)
    if behind.sum() > _MOST_BEHIND:
        return None
    # A Blitz or Wood Pile can look like a Dutch Pile, so no one stack may clear a row.
    logit = alone[run].clip(-1.6, 2.5).sum() + alone[behind].clip(-1, 1).sum()
    return _Row(run, outward, float(outward @ (centre - middle)), float(logit))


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
