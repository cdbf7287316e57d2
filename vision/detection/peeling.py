"""Explains the print on a table by the pictures of known designs, one card after another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.detection.alignment import (
    AGREES,
    CARD_IN_TEMPLATE,
    TEMPLATE_WH,
    BackTemplate,
    Fit,
    agreement_of,
    align,
    best_shift,
    detail_of,
    on_template,
    pose_of,
)
from blitzcam.vision.detection.refiner import SAME_OUTLINE_LENGTHS
from blitzcam.vision.detection.votes import votes_for
from blitzcam.vision.geometry.quads import corner_distance, half_turn, project, rotation

LEAST_EXPLAINED_PX = 45
"""Chance explains nearly this much."""
PLAIN_EXPLAINED_PX = 300
"""And seldom this much."""

_MOST_VOTES = 300
"""That are aligned. It bounds the time."""
_KEYPOINT_PX = 9
"""The radius round a keypoint on which alignment starts."""
_PLAINLY_AGREES = 0.3
_LEAST_CLARITY = 0.1
"""Of a design's detail. If no fit explains as much, its deck is absent or its print is blurred away."""
_MINOR_SHARE = 0.12
"""Of the best fit of its design. One that explains less may be no card, so it hides nothing."""
_LONG_LENGTHS = 1.12
_ENDS = CARD_IN_TEMPLATE.reshape(2, 2, 2).mean(axis=1)
"""The middles of the short sides."""
_HALF_TURN = pose_of(half_turn(CARD_IN_TEMPLATE))


@dataclass(frozen=True)
class Guess:
    """Where a net saw a card, in the flattened table's pixels."""

    templates: Sequence[BackTemplate]
    quad: Array
    mask: Array
    from_mask: Array
    is_misshapen: bool


@dataclass(frozen=True)
class Peeled:
    fit: Fit
    explained_px: float
    """The detail that it explains and no better fit does."""
    share: float
    """That, beside the best fit of its design."""
    uncovered: Array
    """The template's pixels that no other fit lies on."""
    likeness: Array
    """For each template, what it would explain here, as a share of the best one's."""

    @property
    def quad(self) -> Array:
        return project(self.fit.pose, CARD_IN_TEMPLATE)


def peel(templates: Sequence[BackTemplate], bgr: Array, guesses: Sequence[Guess]) -> list[Peeled]:
    """`bgr` is the table from straight above, at the templates' scale."""
    table, taken, fits = detail_of(bgr), np.zeros(bgr.shape[:2], np.float32), []
    for fit in _fits(templates, bgr, table, guesses, taken):
        fits.append(fit)
        if _explained(fit) > PLAIN_EXPLAINED_PX:
            _claim(taken, fit.pose, cv2.dilate((fit.agreement > _PLAINLY_AGREES).astype(np.float32), np.ones((5, 5))))
    chosen = list(_best_first(fits, table.shape[:2]))
    best = {fit.template: explained for fit, explained in reversed(chosen)}
    chosen = [each for each in chosen if best[each[0].template] > _LEAST_CLARITY * each[0].template.energy.sum()]
    best = {template: max(explained, PLAIN_EXPLAINED_PX) for template, explained in best.items()}
    covers = [fit for fit, explained in chosen if explained > _MINOR_SHARE * best[fit.template]]
    peeled = []
    for fit, explained in chosen:
        uncovered = _uncovered(fit, covers)
        likeness = _likeness(templates, table, fit, uncovered)
        peeled.append(Peeled(fit, explained, explained / best[fit.template], uncovered, likeness))
    return peeled


def _fits(
    templates: Sequence[BackTemplate], bgr: Array, table: Array, guesses: Sequence[Guess], taken: Array
) -> Iterator[Fit]:
    """From the guesses, and then from votes wherever nothing has `taken` the print meanwhile."""
    for guess, start in ((each, pose) for each in guesses for pose in _poses(each)):
        starts = []
        for pose in (start, start @ _HALF_TURN):
            weights = cv2.warpPerspective(guess.mask, np.linalg.inv(pose) @ guess.from_mask, TEMPLATE_WH)
            starts += [(*best_shift(each, table, pose, weights), each, weights) for each in guess.templates]
        _, pose, template, weights = max(starts, key=lambda start: start[0])
        yield align(template, table, pose, weights)
    tried = 0
    for vote in votes_for(templates, bgr, (taken < 0.5).astype(np.uint8)):
        x, y = project(vote.pose, vote.points).clip(0, np.array(taken.shape[::-1]) - 1).astype(int).T
        if taken[y, x].mean() < 0.7:
            weights = np.zeros(TEMPLATE_WH[::-1], np.float32)
            for point in vote.points.astype(int).tolist():
                cv2.circle(weights, point, _KEYPOINT_PX, (1,), -1)
            yield align(vote.template, table, vote.pose, weights)
            if (tried := tried + 1) == _MOST_VOTES:
                return


def _poses(guess: Guess) -> Iterator[Array]:
    """A net often outlines a covered card too short or crosswise. Such a one is tried both ways, at its true size.

    An outline that is too long may be round two cards in a line, so one is tried at each of its ends.
    """
    if not guess.is_misshapen:
        yield pose_of(guess.quad)
        return
    cells = np.indices(guess.mask.shape)[::-1].reshape(2, -1)
    shown = project(guess.from_mask, cells @ guess.mask.ravel() / (guess.mask.sum() + 1e-6))
    for pose in (pose_of(guess.quad), pose_of(np.roll(guess.quad, 1, axis=0))):
        turn = rotation(np.arctan2(pose[1, 0] - pose[0, 1], pose[0, 0] + pose[1, 1]))
        is_long = np.linalg.norm(pose[:2, 1]) > _LONG_LENGTHS
        for fixed in (project(np.linalg.inv(pose), shown), *(_ENDS if is_long else ())):
            yield np.vstack([np.column_stack([turn, project(pose, fixed) - turn @ fixed]), (0, 0, 1)])


def _best_first(fits: Sequence[Fit], shape: tuple[int, ...]) -> Iterator[tuple[Fit, float]]:
    """Each claims the print that it explains. A fit's worth only falls, so only the best needs working out again."""
    claims, worth = np.zeros(shape, np.float32), np.array([_explained(fit) for fit in fits])
    quads = np.reshape([project(fit.pose, CARD_IN_TEMPLATE) for fit in fits], (-1, 4, 2))
    while worth.max(initial=0) > LEAST_EXPLAINED_PX:
        index = int(worth.argmax())
        fit = fits[index]
        worth[index] = explained = _explained(fit, 1 - on_template(claims, fit.pose))
        if explained > LEAST_EXPLAINED_PX and explained >= worth.max():
            _claim(claims, fit.pose, cv2.dilate((fit.agreement > AGREES).astype(np.float32), np.ones((5, 5))))
            # A design that is nearly the same upside down fits its card twice, and each fit explains a part.
            worth[corner_distance(quads, quads[index]) < SAME_OUTLINE_LENGTHS * TEMPLATE_WH[1]] = 0
            yield fit, explained


def _uncovered(fit: Fit, covers: Sequence[Fit]) -> Array:
    """Of two that overlap, the one that agrees better where they do is on top."""
    uncovered, middle = np.ones(TEMPLATE_WH[::-1], np.float32), np.append(CARD_IN_TEMPLATE.mean(axis=0), 1)
    for other in covers:
        if other is not fit and np.linalg.norm((other.pose - fit.pose) @ middle) < np.hypot(*TEMPLATE_WH):
            between = np.linalg.inv(other.pose) @ fit.pose
            overlap = on_template(np.ones_like(uncovered), between)
            if (on_template(other.agreement, between) - fit.agreement * overlap).sum() > 0:
                uncovered *= 1 - overlap
    return uncovered


def _likeness(templates: Sequence[BackTemplate], table: Array, fit: Fit, uncovered: Array) -> Array:
    """Another deck of the same design may have been taught the other way round, and outlined a little otherwise."""
    weights, scores = uncovered * (fit.agreement > -_PLAINLY_AGREES), []
    for template in templates:
        views = ((fit.pose, weights), (fit.pose @ _HALF_TURN, weights[::-1, ::-1]))
        explained = [(agreement_of(template, on_template(table, pose)).clip(min=0) * on).sum() for pose, on in views]
        scores.append(max(explained))
    return np.asarray(np.array(scores) / max(*scores, 1))


def _explained(fit: Fit, free: Array | float = 1) -> float:
    return float(((fit.agreement - AGREES).clip(min=0) * free).sum())


def _claim(claims: Array, pose: Array, own: Array) -> None:
    corners = project(pose, CARD_IN_TEMPLATE)
    x0, y0 = np.clip(corners.min(axis=0), 0, np.array(claims.shape[::-1]) - 1).astype(int)
    x1, y1 = np.clip(corners.max(axis=0) + 2, (x0 + 1, y0 + 1), claims.shape[::-1]).astype(int)
    mask = cv2.warpAffine(own, pose[:2] - [[0, 0, x0], [0, 0, y0]], (int(x1 - x0), int(y1 - y0)))
    np.maximum(claims[y0:y1, x0:x1], mask, out=claims[y0:y1, x0:x1])
