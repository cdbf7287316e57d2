"""The Dutch Piles among a picture's cards."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from blitzcam.game.piles import DutchPile
from blitzcam.vision.arrays import Array
from blitzcam.vision.classification.classify import Classified, Hypothesis
from blitzcam.vision.geometry.plane import fit_plane
from blitzcam.vision.geometry.quads import contains
from blitzcam.vision.inference.calibration import Features, fitted_logits
from blitzcam.vision.inference.logits import logit_of, sigmoid
from blitzcam.vision.layout.rows import own_logits
from blitzcam.vision.layout.stacks import Stack, find_stacks
from blitzcam.vision.table import Card

_LEFT_OUT_SHARE = 0.15
"""Of a top card: with more than this outside the frame, a higher card may lie beyond it."""
_UNCOVERED_SHARE = 0.55
"""Of a card: one that shows more is the top of something."""
_SLID_CARDS = 3
"""So many faces show from under a top card only if the stack was slid out."""
_SURE_LOGIT = 5.0
"""More than this, for a card's presence, says nothing more."""
_SURE_OWNER_LOGIT = 9.0
"""Likewise for whose a stack is: its looks and its place both plainly agree."""
_CLOSE_LOGIT = 3.0
"""A closer call on whose a stack is keeps its own odds. The trials hold too few for the fitted model to learn them."""


@dataclass(frozen=True)
class Layout:
    """Cards are indices into the listed ones."""

    piles: tuple[DutchPile, ...]
    stacks: Sequence[Stack]
    """The players' own too."""
    dutch: tuple[int, ...]
    """The top cards of the Dutch Piles, with the ones that are cut off or unreadable."""
    features: Features
    missed: tuple[Hypothesis, ...]
    """Unlisted faces that would top a stack."""
    ribbons: tuple[tuple[int, ...], ...] = ()
    """The cards of each stack that was slid out face up, and can be no Dutch Pile."""

    @property
    def tops(self) -> list[int]:
        return [stack.top for stack in self.stacks]

    @property
    def risks(self) -> Array:
        """For each of `tops`, the probability that it is wrongly taken for a Dutch Pile's, or wrongly not."""
        margins = np.asarray(self.features["margin"])
        close = sigmoid(-margins) * (margins < _CLOSE_LOGIT)
        return np.asarray(np.maximum(sigmoid(-fitted_logits("stack", self.features)), close))


def find_dutch_piles(evidence: Classified) -> Layout:
    cards = evidence.cards
    if not cards:
        return Layout((), (), (), dict.fromkeys(("bias", "margin"), np.zeros(0)), ())
    detections = [each.detection for each in cards]
    firm = sorted(detections, key=lambda each: each.corner_sigma)[: max(3, len(cards) * 2 // 3)]
    stacks = find_stacks([each.card for each in cards], detections, fit_plane(np.array([each.quad for each in firm])))
    ribbons = _ribbons(cards, stacks)
    slid = [any(stack.top in ribbon for ribbon in ribbons) for stack in stacks]
    own = np.where(slid, _SURE_OWNER_LOGIT, own_logits(stacks))
    dutch = [stack for stack, logit in zip(stacks, own, strict=True) if logit < 0]
    piles = tuple(
        DutchPile(stack.colour, stack.height, stack.top)
        for stack in dutch
        if stack.height and detections[stack.top].outside <= _LEFT_OUT_SHARE
    )
    missed = tuple(each for each in evidence.hypotheses if not each.listed and _would_top(each, cards))
    return Layout(piles, stacks, tuple(stack.top for stack in dutch), _features(stacks, own, cards), missed, ribbons)


def _ribbons(cards: Sequence[Hypothesis], stacks: Sequence[Stack]) -> tuple[tuple[int, ...], ...]:
    ribbons: dict[int, list[int]] = defaultdict(list)
    for index, each in enumerate(cards):
        if each.detection.sweep and each.detection.is_swept and each.card.side == "face":
            ribbons[each.detection.sweep.ribbon].append(index)
    # A stack that was slid sideways hides its numerals, so the sweep finds none, and those that are read are guesses.
    tall = [[stack.top, *stack.below] for stack in stacks if len(stack.below) >= _SLID_CARDS]
    unswept = [own for own in tall if not any(cards[index].detection.sweep for index in own)]
    return tuple(
        tuple(own)
        for own in (*ribbons.values(), *unswept)
        if not _is_one_colour([cards[index].card for index in own])
        or not (own in unswept or runs_on([n for index in own if (n := cards[index].card.number)]))
    )


def _is_one_colour(slid: Sequence[Card]) -> bool:
    """As a Dutch Pile that has slipped is, with one colour misread at the most."""
    return len(slid) - max(Counter(card.colour for card in slid).values()) <= 1


def runs_on(numbers: Sequence[int]) -> bool:
    """As a Dutch Pile's or a Post Pile's do, though two may be hidden."""
    return max(numbers, default=0) - min(numbers, default=0) <= len(numbers) + 1


def _would_top(face: Hypothesis, cards: Sequence[Hypothesis]) -> bool:
    middle = face.detection.quad.mean(axis=0)
    uncovered = face.detection.visibility > _UNCOVERED_SHARE
    return face.card.side == "face" and (uncovered or not any(contains(c.detection.quad, middle) for c in cards))


def _features(stacks: Sequence[Stack], own: Array, cards: Sequence[Hypothesis]) -> Features:
    tops, dutch = [cards[stack.top] for stack in stacks], own < 0
    return {
        "bias": np.ones(len(stacks)),
        "margin": np.abs(own).clip(max=_SURE_OWNER_LOGIT),
        "overlapped": dutch & [stack.overlaps for stack in stacks],
        "covered": dutch * np.clip([0.9 - top.detection.visibility for top in tops], 0, 0.5),
        "doubtful top": dutch * (_SURE_LOGIT - logit_of(np.array([top.presence for top in tops]), _SURE_LOGIT)),
    }
