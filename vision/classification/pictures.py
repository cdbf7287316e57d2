"""Checks the nets' backs against the pictures of the taught decks, and adds the backs that only those find."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.classification.gallery import load_gallery
from blitzcam.vision.classification.matching import match_decks
from blitzcam.vision.classification.taught import CARD_IN_SPECIMEN, TaughtDeck, taught_decks
from blitzcam.vision.detection.alignment import (
    AGREES,
    BLACK_LEVELS,
    CARD_IN_TEMPLATE,
    TEMPLATE_WH,
    BackTemplate,
    Fit,
    on_template,
)
from blitzcam.vision.detection.detect import Detections
from blitzcam.vision.detection.detector import WORKING_CARD_PX
from blitzcam.vision.detection.peeling import LEAST_EXPLAINED_PX, PLAIN_EXPLAINED_PX, Guess, Peeled, peel
from blitzcam.vision.detection.refiner import CELL_TO_CROP, WHOLE_SHARE, Candidate, Detection, PictureMatch
from blitzcam.vision.detection.scales import detect_at_scale
from blitzcam.vision.detection.suppression import misfits_of, outline_features, suppress
from blitzcam.vision.detection.votes import votes_for
from blitzcam.vision.geometry.crops import CARD_CROP_WH, CARD_IN_CROP, MASK_STRIDE, cut
from blitzcam.vision.geometry.plane import Plane, fit_plane
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.geometry.quads import (
    CARD_QUAD,
    card_length,
    contains,
    corner_distance,
    homography,
    project,
    share_outside,
)
from blitzcam.vision.inference.calibration import fitted_logits
from blitzcam.vision.inference.logits import sigmoid

_MOST_DECKS = 8
"""As many as play at one table."""
_IN_PLAY_BACKS = 0.5
"""How many backs the nets must give to a taught deck, or to none, before any picture is tried."""
_SURE_LOGIT = 3.0
_FEWEST_CARDS = 3
"""With fewer, the nets may be blind to the design."""
_MARGIN_WIDTHS = 2.0
"""Of table round the cards that are known, in which more are looked for."""
_MOST_WIDTHS = 16
"""From the middle of the cards. It bounds the time."""
_PLAIN_SHARE = 0.4
_MOST_VIEWS = 3
_WRONG_PLANE_MISFIT = 0.07
_WRONG_SIZE_MISFIT = 0.14
"""Logs of an outline's stretch: of most fits on a plane that is a little off, and of one that is no card's."""
_VOTING_PX = 1100
"""The long side of a photo in which the nets found nothing."""
_LEAST_VOTE = 1.5
_EXACT_SIGMA_LENGTHS = 0.015
_COVERED_AGREEMENT = -0.2
_BEST_EXCUSED = 0.7
"""Of the print that a design's best fit lacks: mostly detail that is too fine for this photo, so no fit has it."""
_MASK_WH = (CARD_CROP_WH[0] // MASK_STRIDE, CARD_CROP_WH[1] // MASK_STRIDE)


@dataclass(frozen=True)
class _View:
    """A part of the table from straight above, at the templates' scale."""

    plane: Plane
    from_photo: Array
    bgr: Array

    def to_photo(self, points: Array) -> Array:
        return project(np.linalg.inv(self.from_photo), points)


def check_pictures(found: Detections, decks: Collection[str] | None) -> Detections:
    backs = [each for each in found.kept if not each.detection.is_face]
    gallery = load_gallery()
    matches = match_decks([each.detection for each in backs], gallery, decks)
    owners = matches.probabilities[:, :-1] + matches.probabilities[:, -1:] * (matches.cosines.clip(min=0) ** 4)
    weights = sigmoid(np.array([each.logit for each in backs])) @ owners
    shelf = {each.name: each for each in taught_decks() if decks is None or each.name in decks}
    columns = [i for i in np.argsort(-weights, kind="stable") if gallery[i].deck in shelf][:_MOST_DECKS]
    sure = [each.detection for each in found.kept if each.logit > _SURE_LOGIT]
    strangers = matches.probabilities[[each.logit > 0 for each in backs], -1].sum()
    if not columns or (len(sure) >= _FEWEST_CARDS and weights[columns].sum() + strangers < _IN_PLAY_BACKS):
        return found
    templates = {gallery[i].deck: _template(shelf[gallery[i].deck]) for i in columns}
    ordered, stock = list(templates.values()), 1 - matches.probabilities[:, [*columns, -1]].sum(axis=1)
    guesses = [
        (back.detection, [ordered[i] for i in np.flatnonzero(row >= row.max() / 4)[:2]])
        for back, row, other in zip(backs, owners[:, columns], stock, strict=True)
        if other < 0.99 or back.logit < _SURE_LOGIT
    ]
    # Suppression may have dropped a whole card for two short outlines on it.
    whole = [each for each in found.refined if each.is_whole and each.card_logit > _SURE_LOGIT]
    guesses += [
        (each, under[0])
        for each in whole
        if not any(each.has_outline(back.detection.quad) for back in backs)
        and (under := [own for guess, own in guesses if guess.shows(each.point)])
    ]
    foreign = [each for each in sure if not any(each is guess for guess, _ in guesses)]
    return _with_fits(found, templates, guesses, foreign)


def _with_fits(
    found: Detections,
    templates: Mapping[str, BackTemplate],
    guesses: Sequence[tuple[Detection, Sequence[BackTemplate]]],
    foreign: Sequence[Detection],
) -> Detections:
    pyramid = found.pyramid
    ordered, known = list(templates.values()), [each.detection.quad for each in found.kept if each.logit > 0]
    searches: list[tuple[_View, list[Peeled]]] = []
    if found.plane and known:
        searches += _searches(pyramid, found.plane, known, ordered, guesses, is_fitted=bool(found.legible))
    if sum(_is_plain(each) for _, peeled in searches[-1:] for each in peeled) < _FEWEST_CARDS:
        for quad in _voted_outline(pyramid, ordered):
            searches += _searches(pyramid, fit_plane(quad[None]), [quad, *known], ordered, guesses, is_fitted=True)
    view, peeled = max(searches, key=lambda search: _explained_px(*search), default=(None, []))
    if not view or not peeled:
        return found
    plain = view.to_photo(_true_to_size(peeled))
    # The nets may have taken patches of one card's design for smaller cards.
    refutes = len(plain) > 0 and view.plane.misfit(plain).min() > _WRONG_SIZE_MISFIT
    # A lattice fits at any size, so the backs of stock decks keep their say.
    quads = np.array([*plain, *(each.quad for each in foreign if not each.is_face)])
    plane = fit_plane(quads) if len(plain) >= _FEWEST_CARDS or refutes else view.plane
    fitted = [each.as_detected(found.refined) for each in _detections(found, view, peeled, templates, foreign)]
    outlines = np.array([each.quad for each in fitted])
    passes = found.passes or [detect_at_scale(pyramid, WORKING_CARD_PX / float(np.median(card_length(outlines))))]
    refined = [*fitted, *found.refined]
    kept, ink = suppress(refined, plane, passes[0])
    legible = {
        deck: _legible(template, max((each.explained_px for each in peeled if each.likeness[i] > 0.8), default=0))
        for i, (deck, template) in enumerate(templates.items())
    }
    return replace(found, passes=passes, refined=refined, plane=plane, kept=kept, ink=ink, legible=legible)


def _legible(template: BackTemplate, explained_px: float) -> Array:
    """What its best back explains, shared out over the cells of a refiner's mask by the design's strong detail."""
    strong = (cv2.GaussianBlur(template.energy, (0, 0), 3) - 0.3).clip(min=0)
    cells = cut(strong, homography(CARD_IN_CROP, CARD_IN_TEMPLATE) @ CELL_TO_CROP, _MASK_WH, 2)
    return np.asarray(cells * explained_px / (cells.sum() + 1e-6))


def _searches(
    pyramid: Pyramid,
    plane: Plane,
    known: Sequence[Array],
    templates: Sequence[BackTemplate],
    guesses: Sequence[tuple[Detection, Sequence[BackTemplate]]],
    *,
    is_fitted: bool = False,
) -> Iterator[tuple[_View, list[Peeled]]]:
    """Another follows while the fits show that the plane was wrong, or that the cards go on beyond the view.

    A plane that `is_fitted` comes from a picture, and so can tell which of the nets' outlines are misshapen.
    """
    quads = known
    for _ in range(_MOST_VIEWS):
        view = _view(pyramid, plane, np.array(quads))
        starts = [
            Guess(
                own,
                project(view.from_photo, each.quad),
                each.mask,
                view.from_photo @ each.from_mask,
                is_misshapen=is_fitted and bool(plane.misfit(each.quad) > _WRONG_SIZE_MISFIT),
            )
            for each, own in guesses
        ]
        peeled = peel(templates, view.bgr, starts)
        yield view, peeled
        plain = np.array([each.quad for each in peeled if _is_plain(each)])
        if not len(plain):
            return
        margin = min(plain.min(), (view.bgr.shape[1::-1] - plain).min()) / TEMPLATE_WH[0]
        fitted = view.to_photo(plain)
        if np.percentile(plane.misfit(fitted), 75) < _WRONG_PLANE_MISFIT and margin > _MARGIN_WIDTHS / 4:
            return
        plane, quads, is_fitted = fit_plane(view.to_photo(_true_to_size(peeled))), [*fitted, *known], True


def _explained_px(view: _View, peeled: Sequence[Peeled]) -> float:
    """A fit that may stretch explains more, so it counts for less, by the area that it may have gained."""
    misfits = view.plane.misfit(view.to_photo(np.reshape([each.quad for each in peeled], (-1, 4, 2))))
    return float(np.exp(-2 * misfits) @ [each.explained_px for each in peeled])


def _true_to_size(peeled: Sequence[Peeled]) -> Array:
    """Outlines. A fine lattice fits a covered card at any length, so whole ones are preferred."""
    plain = [each for each in peeled if _is_plain(each)]
    whole = [each for each in plain if each.uncovered.mean() > WHOLE_SHARE]
    return np.reshape([each.quad for each in (whole if len(whole) >= _FEWEST_CARDS else plain)], (-1, 4, 2))


def _is_plain(peeled: Peeled) -> bool:
    """Enough of it shows to give its size."""
    return peeled.explained_px > PLAIN_EXPLAINED_PX and peeled.share > _PLAIN_SHARE


@lru_cache(maxsize=2 * _MOST_DECKS)
def _template(deck: TaughtDeck) -> BackTemplate:
    return BackTemplate(cut(deck.specimens[0], homography(CARD_IN_TEMPLATE, CARD_IN_SPECIMEN), TEMPLATE_WH, 4))


def _voted_outline(pyramid: Pyramid, templates: Sequence[BackTemplate]) -> list[Array]:
    scale = min(_VOTING_PX / max(pyramid.size), 1)
    votes = votes_for(templates, pyramid.resized(scale), None)[:1]
    return [project(vote.pose, CARD_IN_TEMPLATE) / scale for vote in votes if vote.weight > _LEAST_VOTE]


def _view(pyramid: Pyramid, plane: Plane, quads: Array) -> _View:
    corners = plane.flatten(quads).reshape(-1, 2)
    middle = np.median(corners, axis=0)
    low, high = np.clip(
        [corners.min(axis=0) - _MARGIN_WIDTHS, corners.max(axis=0) + _MARGIN_WIDTHS],
        middle - _MOST_WIDTHS,
        middle + _MOST_WIDTHS,
    )
    from_photo = np.array([[1, 0, -low[0]], [0, 1, -low[1]], [0, 0, 1 / TEMPLATE_WH[0]]]) @ plane.to_table
    card = project(np.linalg.inv(plane.to_table), CARD_QUAD + middle)
    width, height = ((high - low) * TEMPLATE_WH[0]).astype(int).tolist()
    return _View(plane, from_photo, pyramid.straightened(card, project(from_photo, card), (width, height)))


def _detections(
    found: Detections, view: _View, peeled: Sequence[Peeled], decks: Collection[str], foreign: Sequence[Detection]
) -> list[Detection]:
    """What the refiner makes of each fit, with the fit's own outline and visible part."""
    to_photos = [np.linalg.inv(view.from_photo) @ each.fit.pose for each in peeled]
    candidates = [
        Candidate(project(to_photo, _deepest(each)), project(to_photo, CARD_IN_TEMPLATE), 0)
        for each, to_photo in zip(peeled, to_photos, strict=True)
    ]
    hidden, detections = np.zeros(view.bgr.shape[:2], np.float32), []
    for other in foreign:
        to_view = view.from_photo @ other.from_mask
        np.maximum(hidden, cv2.warpPerspective(other.mask, to_view, hidden.shape[::-1]), out=hidden)
    seen = found.refiner.predict(found.pyramid, candidates)
    finds = [each for each in found.refined if not (each.picture or each.is_face)]
    finds = [*compress(finds, fitted_logits("outline", outline_features(finds, misfits_of(finds, view.plane))) > 0)]
    points, quads = np.reshape([f.point for f in finds], (-1, 2)), np.reshape([f.quad for f in finds], (-1, 4, 2))
    blurred_away: dict[BackTemplate, float] = {}
    lights = defaultdict[BackTemplate, list[tuple[Array, Array]]](list)
    for each, to_photo, candidate, detection in zip(peeled, to_photos, candidates, seen, strict=True):
        agreement, to_template = each.fit.agreement, np.linalg.inv(to_photo) @ detection.from_mask
        bare = each.uncovered * (1 - cut(hidden, each.fit.pose, TEMPLATE_WH) * (agreement < AGREES))
        by_net = cv2.warpPerspective(detection.mask, to_template, TEMPLATE_WH)
        # Plain colour or a lattice agrees with its like on the next card too.
        agrees = (agreement > _COVERED_AGREEMENT) * (1 - _shown_by_others(finds, candidate.quad, to_photo))
        own, expected = bare * np.maximum(agrees, by_net), bare * np.maximum(by_net, 0.1)
        printed = (expected * each.fit.template.energy).sum() + LEAST_EXPLAINED_PX
        unexplained = float((expected * -agreement.clip(max=0)).sum() / printed)
        light, better = _light_on(each.fit, view.bgr, own), lights[each.fit.template]
        _, beside = min(better, key=lambda lit: math.dist(lit[0], candidate.point), default=(None, light))
        better.append((candidate.point, light))
        fitted = replace(
            detection.taken_as(face_up=False),
            quad=candidate.quad,
            outside=share_outside(candidate.quad, found.pyramid.size),
            corner_sigma=_EXACT_SIGMA_LENGTHS,
            mask=cut(own.astype(np.float32), to_template, detection.mask.shape[::-1], 2),
        )
        match = PictureMatch(
            explained_px=each.explained_px,
            share=each.share,
            unexplained=max(unexplained - blurred_away.setdefault(each.fit.template, unexplained * _BEST_EXCUSED), 0),
            off_colour=float(np.abs(light - beside).max()),
            net_visibility=detection.visibility,
            net_gap=_gap(detection.quad, candidate.quad),
            likeness=dict(zip(decks, each.likeness.tolist(), strict=True)),
            is_found_by_nets=fitted.has_outline(quads[fitted.mask_at(points) > 0.5]),
        )
        detections.append(replace(fitted, picture=match))
    return detections


def _shown_by_others(finds: Sequence[Detection], quad: Array, to_photo: Array) -> Array:
    """In the template: where the nets are sure of a card with another outline."""
    shown = np.zeros(TEMPLATE_WH[::-1], np.float32)
    for find in finds:
        if contains(quad, find.point) and not find.has_outline(quad):
            to_template = np.linalg.inv(to_photo) @ find.from_mask
            np.maximum(shown, cv2.warpPerspective(find.mask, to_template, TEMPLATE_WH), out=shown)
    return shown


def _gap(seen: Array, fit: Array) -> float:
    """In card lengths. The refiner may take a strip's width for its length, or settle anywhere between the two."""
    turns = np.linspace(-1, 1, 33)[:, None, None]
    turned = np.where(turns > 0, np.roll(fit, 1, axis=0), np.roll(fit, -1, axis=0))
    return float(corner_distance(fit + np.abs(turns) * (turned - fit), seen).min() / card_length(fit))


def _light_on(fit: Fit, bgr: Array, own: Array) -> Array:
    """In logs of each channel, beside its picture. Detail alone can't tell a margin's inner edge from its outer one."""
    seen, expected = (
        np.tensordot(own + 1e-3, each + BLACK_LEVELS, 2) for each in (on_template(bgr, fit.pose), fit.template.bgr)
    )
    return np.asarray(np.log(seen / expected))


def _deepest(peeled: Peeled) -> Array:
    """In the template: the middle of the print that shows, where the refiner expects its marker."""
    shown = peeled.uncovered * (peeled.fit.agreement.clip(min=0) + 0.05 * (peeled.fit.agreement > _COVERED_AGREEMENT))
    depth = cv2.GaussianBlur(shown.astype(np.float32), (0, 0), 9, borderType=cv2.BORDER_CONSTANT)
    return np.array(cv2.minMaxLoc(depth * (peeled.uncovered + 0.01))[3], float)
