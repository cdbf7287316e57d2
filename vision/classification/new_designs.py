"""Finds a round's backs where none is of a known deck. Without the players' word they pass for another game's."""

from dataclasses import replace

from blitzcam.vision.classification.classify import Classified
from blitzcam.vision.classification.designs import design_groups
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
    chances = [
        float(sigmoid(logit_of(each.presence, CERTAIN_LOGIT) + _PLAYERS_WORD_LOGIT)) for each in evidence.hypotheses
    ]
    # The word is that there are backs, not that a faint one is of a known deck.
    believed = [
        each.believed(chance, listed=chance > 0.5) if each.card.side == "back" and not each.card.deck else each
        for each, chance in zip(evidence.hypotheses, chances, strict=True)
    ]
    return replace(evidence, hypotheses=believed)
