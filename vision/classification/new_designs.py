"""Finds a round's backs where none is of a known deck. Without the players' word they pass for another game's."""

import math
from dataclasses import replace

from blitzcam.vision.classification.classify import Classified, Hypothesis
from blitzcam.vision.classification.designs import design_groups
from blitzcam.vision.inference.calibration import fitted_logits
from blitzcam.vision.inference.logits import CERTAIN_LOGIT, logit_of, sigmoid

_PLAYERS_WORD_LOGIT = 5.0
"""For each back, in a photo that is known to show the game."""
_FEWEST_NEW_BACKS = 12


def as_new_designs(evidence: Classified) -> Classified | None:
    """For a photo that is said to be of a round. None if it shows a known card, or no spread of like backs."""
    if any(each.card.deck or each.card.side == "face" for each in evidence.cards):
        return None
    evidence = by_the_players_word(evidence)
    groups = design_groups([each.detection for each in evidence.cards])
    alike = sum(len(group) for group in groups if len(group) > 1)
    return evidence if alike >= _FEWEST_NEW_BACKS else None


def by_the_players_word(evidence: Classified) -> Classified:
    return replace(evidence, hypotheses=[_by_the_word(_as_new_if_likelier(each)) for each in evidence.hypotheses])


def _by_the_word(each: Hypothesis) -> Hypothesis:
    """The word is that there are backs: not that a faint one is of a known deck, nor that a card is a ribbon."""
    if each.card.side == "face" or each.card.deck or (each.detection.sweep and each.detection.sweep.is_disputed):
        return each
    chance = float(sigmoid(logit_of(each.presence, CERTAIN_LOGIT) + _PLAYERS_WORD_LOGIT))
    return each.believed(chance, listed=chance > 0.5)


def _as_new_if_likelier(each: Hypothesis) -> Hypothesis:
    """A whole back in a stock deck's ink may be given to that deck, and then be left out for being unlike it."""
    if each.listed or each.model != "back" or not each.detection.is_whole:
        return each
    as_known, as_new = (float(fitted_logits(model, each.features)) for model in ("back", "other back"))
    if each.decks.get(None, 0) * math.exp(as_new) < each.certainty * math.exp(as_known):
        return each
    new = replace(each, card=replace(each.card, deck=None), model="other back", certainty=1.0, decks={None: 1.0})
    return replace(new, presence=float(sigmoid(as_new)))
