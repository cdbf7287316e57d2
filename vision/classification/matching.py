"""Gives each back the probability of being each known deck's, or nobody's.

Each back is first judged alone. The clear ones then show which decks are in play and how each looks in this light,
and all are judged again with that knowledge. Last, each is compared with the others' pixels.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.classification.gallery import Prototype, best_cosines
from blitzcam.vision.detection.peeling import PLAIN_EXPLAINED_PX
from blitzcam.vision.detection.refiner import SAME_INK, Detection
from blitzcam.vision.inference.calibration import Features, fitted_logits
from blitzcam.vision.inference.logits import CERTAIN_LOGIT, softmax

SAME_DESIGN_COSINE = 0.8
"""Between embeddings. Real cards needn't be as close as rendered ones, so a closer match only tells decks apart."""

_NEAR_COSINE = 0.15
"""A back that falls short of that by this much no longer speaks for a deck."""
_INK_DEGREES_OF_FREEDOM = 8.0
"""Of the Student's t that inks follow: glare and shade give it long tails."""
_LEAST_INK_SIGMA = 0.02
"""In CIELAB / 100: the error of even the clearest ink."""
_GALLERY_WEIGHT_BACKS = 0.5
"""The gallery's ink counts as this many backs in the photo."""
_ENOUGH_BACKS = 3.0
"""This many clear backs of a deck settle its ink, and that it is in play."""
_FULL_SPREAD_BACKS = 30
"""Among this many, every deck in play has several."""
_UNNAMED_DECK_LOGIT = -5.0
"""The prior against a deck that nobody at the table named: a stray card from the box is rare, but happens."""
_USUAL_TAUGHT_DECKS = 4
"""As in the trials that the weights are fitted on."""
_MOST_TAUGHT_CONTENDERS = 24
"""Twice the players of a game. It bounds a reading's time."""
_ALIKE_PICTURES = 0.75
"""Of what the best picture explains. One design in another ink explains about this much."""
_NEARLY_ALL = (0.6, 0.85)
_STACK_CARDS = (3, 7)
"""Over this range, neighbours that are all one deck's cease to be chance."""
_FAINT_PRINT = (0.2, 0.3)
"""Of a drawing, in view by the refiner's guess. Under this range there may be none."""
_ROUNDS = 2
"""Of judging in context. A third changes nothing."""


@dataclass(frozen=True)
class Matches:
    probabilities: Array
    """(backs, gallery + 1); the last column is for a deck that isn't known."""
    cosines: Array
    """(backs, gallery): how alike the designs are, 1 at most."""
    ink_gaps: Array
    """(backs, gallery), in CIELAB / 100, from each deck's ink in this light."""
    features: dict[str, Features]
    """By model, each with a column for each contending deck and one for the unknown."""


def match_decks(
    backs: Sequence[Detection],
    gallery: Sequence[Prototype],
    on_table: Collection[str] | None,
    prints: Array | None = None,
) -> Matches:
    """Decks that aren't on the table still compete, so that a stray card isn't given to the nearest player.

    `prints` is the backs' `print_likeness`.
    """
    shape = (len(backs), len(gallery))
    probabilities, ink_gaps = np.zeros((len(backs), len(gallery) + 1)), np.ones(shape)
    if not backs:
        return Matches(probabilities, np.zeros(shape), ink_gaps, {})
    cosines = best_cosines(np.array([back.embedding for back in backs]), gallery)
    named = np.array([on_table is None or each.deck in on_table for each in gallery])
    taught = np.array([each.taught for each in gallery])
    inks = np.array([back.ink_lab for back in backs])[:, None] - [each.ink_lab for each in gallery]
    likeness = np.where(taught, cosines.clip(max=SAME_DESIGN_COSINE) - np.linalg.norm(inks, axis=2), -np.inf)
    columns = np.flatnonzero(~taught | (named & (on_table is not None)) | _likest(likeness))
    # A shelf of decks holds one that is like any card, but no more of them are in play for that.
    rarity = np.log(max(1, taught.sum() / _USUAL_TAUGHT_DECKS)) * taught * (on_table is None or ~named)
    near = _among(backs, [gallery[i] for i in columns.tolist()], on_table, cosines[:, columns], rarity[columns])
    near = near if prints is None else _by_print(near, backs, prints, taught[columns])
    probabilities[:, [*columns, -1]], ink_gaps[:, columns] = _less_shared_doubt(near.probabilities), near.ink_gaps
    return Matches(probabilities, cosines, ink_gaps, near.features)


def _by_print(matches: Matches, backs: Sequence[Detection], prints: Array, taught: Array) -> Matches:
    """The nets may take half a plow for half a carriage, but it repeats the pixels of the other plows.

    It only moves belief among the known decks, since the last column's backs needn't be alike.
    """
    chances = matches.probabilities + 1e-12
    known = np.arange(chances.shape[1]) < chances.shape[1] - 1
    likeness = (prints[..., None] * chances).max(axis=1)
    expected = np.average(likeness, axis=1, weights=chances * known + 1e-24, keepdims=True)
    repeats, stock = (likeness - expected) * known, (chances[:, :-1] @ ~taught)[:, None]
    # On a bare margin the nets see a shadow's edge as print. In a ribbon its neighbours speak for it.
    faint = np.interp([[1 if back.is_swept else back.ink_visibility] for back in backs], _FAINT_PRINT, (1, 0))
    features = {
        "chance": np.log(chances),
        "chance, if faint": np.log(chances).clip(min=-CERTAIN_LOGIT) * faint * stock,
        "print": repeats,
        "print, if stock": repeats * stock,
    }
    probabilities = softmax(fitted_logits("deck by print", features))
    return replace(matches, probabilities=probabilities, features=matches.features | {"deck by print": features})


def _likest(likeness: Array) -> Array:
    """Of the (backs, decks), the decks that come nearest to being some back's best."""
    behind = (likeness.max(axis=1, keepdims=True).clip(min=-9) - likeness).min(axis=0)
    return np.isin(np.arange(len(behind)), np.argsort(behind, kind="stable")[:_MOST_TAUGHT_CONTENDERS])


def _among(
    backs: Sequence[Detection],
    gallery: Sequence[Prototype],
    on_table: Collection[str] | None,
    cosines: Array,
    rarity: Array,
) -> Matches:
    """`rarity` is each deck's log odds against being in play, which the backs that speak for it share."""
    shape = cosines.shape
    embeddings, inks = np.array([back.embedding for back in backs]), _whole_inks(backs, gallery)
    sigmas, clarity = np.array([(back.ink_sigma, back.ink_visibility) for back in backs]).T
    clarity = clarity.clip(0, 1)[:, None]
    peers = embeddings @ embeddings.T - np.eye(len(backs))
    centres = np.broadcast_to([each.ink_lab for each in gallery], (*shape, 3))
    spreads = np.broadcast_to([each.spread for each in gallery], (*shape, 3, 3))
    named = np.array([on_table is None or each.deck in on_table for each in gallery])

    gaps = (SAME_DESIGN_COSINE - cosines).clip(min=0)
    behind = cosines.max(axis=1, keepdims=True) - cosines
    design = {"design, squared": gaps**2, "design, beside the best": behind * clarity}
    at_first = {
        "design": gaps,
        "design, if clear": gaps * clarity,
        "taught": np.array([each.taught for each in gallery]),
        "ink": _ink_costs(inks, sigmas, centres, spreads),
    }
    unlike = _unlike_pictures(backs, gallery)
    unknown = {"unknown": np.ones_like(clarity), "unknown, if clear": clarity}
    alone = _columns(shape, design | at_first, unknown) | unlike
    prior = np.append(_UNNAMED_DECK_LOGIT * ~named, 0)
    probabilities = softmax(fitted_logits("deck alone", alone) + prior - np.append(rarity, 0))
    # One back of a new design may pass for a known deck's, but then the others that are like it don't.
    likes = (peers > SAME_DESIGN_COSINE) + np.eye(len(backs))
    speaks = (1 - np.maximum(gaps, likes @ gaps / likes.sum(axis=1, keepdims=True)) / _NEAR_COSINE).clip(min=0)
    for _ in range(_ROUNDS):
        weights = probabilities[:, :-1] * speaks
        others = weights.sum(axis=0) - weights
        sums = (weights[..., None] * inks).sum(axis=0) - weights[..., None] * inks
        lit = (sums + centres * _GALLERY_WEIGHT_BACKS) / (others[..., None] + _GALLERY_WEIGHT_BACKS)
        settled = np.minimum(others / _ENOUGH_BACKS, 1)
        narrowed = spreads / (1 + _ENOUGH_BACKS * settled)[..., None, None]
        nearest_peer = (peers[..., None] * (weights > 0.5)).max(axis=1)
        # Only likely strangers count, or seventy small doubts would add up to a deck and then feed on each other.
        strangers = (peers > SAME_DESIGN_COSINE) @ (2 * probabilities[:, -1:] - 1).clip(min=0)
        ink_gaps = np.linalg.norm(inks - lit, axis=2)
        fits = (1 - gaps / _NEAR_COSINE).clip(min=0) * (1 - ink_gaps / SAME_INK).clip(min=0)
        context = {
            "ink": _ink_costs(inks, sigmas, lit, narrowed),
            "ink, if clear": ink_gaps.clip(max=2 * SAME_INK) * clarity,
            **_ribbon_features(backs, weights),
            "fits its peers": fits * settled,
            "design of peers": (SAME_DESIGN_COSINE - np.maximum(cosines, nearest_peer)).clip(min=0),
            "absent": (1 - settled) ** 2 * min(1, len(backs) / _FULL_SPREAD_BACKS) * (on_table is None or ~named),
        }
        lone = {"unknown, if alone": 1 - np.minimum(strangers / _ENOUGH_BACKS, 1)}
        together = _columns(shape, design | context, unknown | lone) | unlike
        shared = np.pad(rarity / (1 + others), ((0, 0), (0, 1)))
        probabilities = softmax(fitted_logits("deck", together) + prior - shared)
    return Matches(probabilities, cosines, ink_gaps, {"deck alone": alone, "deck": together})


def _whole_inks(backs: Sequence[Detection], gallery: Sequence[Prototype]) -> Array:
    """(backs, gallery, 3): the whole card's ink, if each back showed the part of each design that suits it best."""
    inks = np.array([back.ink_lab for back in backs])
    gaps = [np.linalg.norm(inks[:, None] - each.ink_lab - each.part_inks, axis=2) for each in gallery]
    return np.stack([inks - each.part_inks[gap.argmin(axis=1)] for each, gap in zip(gallery, gaps, strict=True)], 1)


def _ribbon_features(backs: Sequence[Detection], weights: Array) -> dict[str, Array]:
    """From 0 to 1. A long ribbon in one ink is a player's stack, and the clear backs in that ink show whose.

    In any ribbon, a strip of bare paper has only its neighbours to go by.
    """
    decks, beside, inks = np.zeros_like(weights), np.zeros_like(weights), np.array([back.ink_lab for back in backs])
    clarity = np.array([back.ink_visibility for back in backs]).clip(0.01, 1)
    ribbons = np.array([back.sweep.ribbon if back.sweep and back.sweep.peak else -1 for back in backs])
    for own in (ribbons == number for number in np.unique(ribbons[ribbons >= 0])):
        same_ink = np.linalg.norm(inks - inks[np.argmax(own * clarity)], axis=1) < 1.5 * SAME_INK
        one_ink = np.interp(np.average(same_ink[own], weights=clarity[own]), _NEARLY_ALL, (0, 1))
        shares = np.average(weights, axis=0, weights=same_ink * (clarity / clarity[same_ink].max()) ** 6)
        whose = np.interp(shares / (shares.sum() + 0.05), _NEARLY_ALL, (0, 1))
        decks[own] = one_ink * whose * np.interp(own.sum(), _STACK_CARDS, (0, 1))
        beside[own] = np.average(weights[own], axis=0, weights=clarity[own] ** 2) ** 2
    return {"of its ribbon": decks, "of its ribbon, if faint": beside * (1 - clarity[:, None]) ** 3}


def _unlike_pictures(backs: Sequence[Detection], gallery: Sequence[Prototype]) -> dict[str, Array]:
    """Where a taught picture fits a back, that speaks against every deck whose own doesn't.

    It says little against one that wasn't tried unless the ink agrees too, since a design comes in several.
    """
    unlike, inks = np.zeros((len(backs), len(gallery) + 1)), {each.deck: each.ink_lab for each in gallery}
    for row, back in zip(unlike, backs, strict=True):
        if (match := back.picture) and (fitting := [d for d in inks if match.likeness.get(d, 0) > _ALIKE_PICTURES]):
            untried = _ALIKE_PICTURES * min(float(np.linalg.norm(back.ink_lab - inks[d])) for d in fitting) / SAME_INK
            likeness = np.array([*(match.likeness.get(each.deck, untried) for each in gallery), untried])
            row[:] = (_ALIKE_PICTURES - likeness).clip(0, 0.5) * min(match.explained_px / PLAIN_EXPLAINED_PX, 1)
    return {"picture": unlike}


def _less_shared_doubt(probabilities: Array) -> Array:
    """That all of a deck's backs are an unknown twin's is one doubt, not one a card, and changes nobody's count."""
    likeliest, kept = probabilities.argmax(axis=1), probabilities.copy()
    for deck in np.flatnonzero(np.bincount(likeliest, minlength=kept.shape[1])[:-1] >= _ENOUGH_BACKS):
        own = likeliest == deck
        kept[own, -1] = (kept[own, -1] - np.median(kept[own, -1])).clip(min=0)
    return np.asarray(kept / kept.sum(axis=1, keepdims=True))


def _ink_costs(inks: Array, sigmas: Array, centres: Array, spreads: Array) -> Array:
    """(backs, gallery): minus the log likelihood, but for a factor that the fit finds."""
    noise = ((sigmas[:, None, None, None] / 2) ** 2 + _LEAST_INK_SIGMA**2) * np.eye(3)
    gaps = inks - centres
    squares = (gaps * np.linalg.solve(spreads + noise, gaps[..., None])[..., 0]).sum(axis=-1)
    return np.asarray(np.log1p(squares / _INK_DEGREES_OF_FREEDOM))


def _columns(shape: tuple[int, int], of_decks: Features, of_unknown: Features) -> dict[str, Array]:
    """The decks' features are 0 in the last column, and the unknown deck's in all the others."""
    columns = {name: np.zeros((shape[0], shape[1] + 1)) for name in (*of_decks, *of_unknown)}
    for features, where in ((of_decks, np.s_[:, :-1]), (of_unknown, np.s_[:, -1:])):
        for name, values in features.items():
            columns[name][where] = values
    return columns
