"""The posterior over each deck's count, given the piles' total.

The total is the possible cards that are really there, plus those that are hidden: wholly covered, or missed without a
trace. It can choose between readings, but a hidden card always explains a short count, so it never invents an owner.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.classification.classify import Classified
from blitzcam.vision.inference.calibration import SURE_CHANCE, Features, fitted_logits
from blitzcam.vision.inference.logits import CERTAIN_LOGIT, logit_of, sigmoid

_SURE_WITHOUT_A_TOTAL = 0.995
"""A back that one pass missed leaves little trace. Of 720 rendered spreads, none that was surer had one."""
_COVERED_CHANCE = 0.03
"""The prior that a spread has a wholly covered card. No picture shows this, so it can't be fitted."""
_HIDDEN_RATIO = 0.4
"""Each further hidden card is this much less likely."""
_WRONG_TOTAL_CHANCE = 0.01
"""At the least. Even a right total may not be the spread's: a card from a hand gets swept in."""
_WRONG_TOTAL_RATIO = 0.75
"""Likewise for each card by which a wrong total is out. A missed pile is some five."""
_FAR_OUT_WEIGHT = 0.003
"""Beside the nearest gap's, that of any wide one, as when another photo of backs is still to come."""
_MOST_GAP = 200
"""In cards. A wider gap counts as this."""
_LEAST_LISTED_CHANCE = 0.2
"""To reach the total, no card is listed that is still less likely than this."""
_MOST_UNLISTED_CHANCE = 0.98
"""It drops no card that was surer than this, so that a real disagreement is reported as one."""
_NEGLIGIBLE = 0.003
"""A way to read a card, or counts beside the likeliest, under this can't be made up for by another error."""


@dataclass(frozen=True)
class Posterior:
    presence: Array
    listed: Array
    chance: float
    """That every deck's count is that of the listed cards, and that none is hidden."""


@dataclass(frozen=True)
class SpreadCount:
    """The photos of one spread, with each card believed as the total suggests."""

    spreads: Sequence[Classified]
    features: Features
    adds_up: bool | None
    """Whether the cards listed are as many as the total, if there is one."""

    @property
    def chance_exact(self) -> float:
        return float(sigmoid(fitted_logits("count", self.features)))


def wants_a_finer_pass(spreads: Sequence[Classified], count: SpreadCount) -> bool:
    """`count` is theirs. Its total can vouch that a poorly outlined back is there, but not whose it is."""
    if count.adds_up is None:
        return count.chance_exact < _SURE_WITHOUT_A_TOTAL
    return count.chance_exact < SURE_CHANCE or constrain_count(spreads, None).chance_exact < SURE_CHANCE


def constrain_count(spreads: Sequence[Classified], total: int | None, total_chance: float = 1.0) -> SpreadCount:
    """`total_chance` is the probability that the piles were read right."""
    hypotheses = [each for spread in spreads for each in spread.hypotheses]
    names = list(dict.fromkeys(deck for each in hypotheses for deck in each.decks))
    # A face-up card came from the piles too, so faces count as one more deck.
    owners = [[*(each.decks.get(name, 0) for name in names), each.card.side == "face"] for each in hypotheses]
    missed = [sigmoid(fitted_logits("missed", spread.missed_features)) for spread in spreads]
    posterior = count_posterior(
        np.concatenate([[each.presence for each in hypotheses], *(spread.ink_presence for spread in spreads)]),
        np.reshape(owners, (len(hypotheses), len(names) + 1)),
        1 - float(np.prod(np.subtract(1, missed))),
        total,
        total_chance,
    )
    cards = iter(zip(posterior.presence.tolist(), posterior.listed.tolist(), strict=False))
    inks = iter(posterior.presence[len(hypotheses) :])
    revised = [
        replace(
            spread,
            hypotheses=[
                each.believed(p, listed=listed) for each, (p, listed) in zip(spread.hypotheses, cards, strict=False)
            ],
            ink_presence=np.fromiter(inks, float, len(spread.ink_presence)),
        )
        for spread in spreads
    ]
    swayed = sum(each.listed != listed for each, listed in zip(hypotheses, posterior.listed, strict=True))
    least_sure = min((each.sureness for spread in revised for each in spread.hypotheses), default=1)
    features: Features = {
        "bias": 1.0,
        "posterior": logit_of(posterior.chance, CERTAIN_LOGIT),
        "swayed by the total": np.log1p(swayed),
        # Seventy faint doubts add up in the posterior, but a round is seldom lost without one that stands out.
        "least sure card": logit_of(least_sure, CERTAIN_LOGIT),
    }
    return SpreadCount(revised, features, None if total is None else bool(total == posterior.listed.sum()))


def count_posterior(
    presence: Array, owners: Array, missed: float, total: int | None, total_chance: float = 1.0
) -> Posterior:
    """`owners` is (n, decks), for the first n of `presence`; the rest are traces of a card, which can't be listed.

    `missed` is the probability that a card left no trace.
    """
    count = len(owners)
    if total is None:
        listed = presence[:count] > 0.5
        chance = _chance_of_listed(presence, owners, listed) * (1 - missed)
        return Posterior(presence, listed, chance)
    hidden = 1 - (1 - missed) * (1 - _COVERED_CHANCE)
    gaps = np.arange(-_MOST_GAP, _MOST_GAP + 1)
    misread = _chances(1 - total_chance * (1 - _WRONG_TOTAL_CHANCE), _WRONG_TOTAL_RATIO, np.abs(gaps))
    either = np.convolve(misread, _chances(hidden, _HIDDEN_RATIO, gaps), "same")
    # Each is the likelihood of the total, by the number of possible cards that are there.
    places = np.clip(total - np.arange(len(presence) + 1), -_MOST_GAP, _MOST_GAP) + _MOST_GAP
    none_hidden, likelihood = (1 - hidden) * misread[places], either[places]

    before, after = [np.ones(1)], [likelihood]
    for first, last in zip(presence, presence[::-1], strict=True):
        before.append(np.convolve(before[-1], (1 - first, first)))
        after.append((1 - last) * after[-1][:-1] + last * after[-1][1:])
    evidence = float(after[-1][0])
    given = np.array([p * (before[i] @ after[-i - 2][1:]) / evidence for i, p in enumerate(presence)]).clip(0, 1)

    likeliest = int(np.argmax(before[count] * after[-count - 1]))
    listed = np.zeros(count, bool)
    listed[np.argsort(-given[:count])[:likeliest]] = True
    least = _LEAST_LISTED_CHANCE if likeliest <= total else 0.5
    listed = (listed & (given[:count] > least)) | (presence[:count] > _MOST_UNLISTED_CHANCE)
    chance = _chance_of_listed(presence, owners, listed) * none_hidden[listed.sum()] / evidence
    return Posterior(given, listed, float(chance))


def _chances(any_gap: float, ratio: float, gaps: Array) -> Array:
    """Of each gap: none if it is negative, and falling by `ratio` from 1 on."""
    weights = np.where(gaps > 0, ratio ** (gaps.clip(min=1) - 1.0) + _FAR_OUT_WEIGHT, 0)
    return np.where(gaps == 0, 1 - any_gap, any_gap * weights / weights.sum())


def _chance_of_listed(presence: Array, owners: Array, listed: Array) -> float:
    """The prior that each deck has as many cards as are listed for it, whichever cards those are."""
    # A state is every deck's count less its listed count, as the digits of one number.
    digits = [(2 * len(owners) + 1) ** deck for deck in range(owners.shape[1])]
    ways = []
    for p, row, is_listed in zip(presence.tolist(), owners.tolist(), listed, strict=False):
        own = digits[row.index(max(row))] if is_listed else 0
        steps = [(-own, 1 - p), *((digit - own, p * share) for digit, share in zip(digits, row, strict=True))]
        ways.append([(step, chance) for step, chance in steps if chance > _NEGLIGIBLE])
    states = reduce(_convolved, sorted(ways, key=len), {0: 1.0})
    return states.get(0, 0.0) * float(np.prod(1 - presence[len(owners) :]))


def _convolved(states: dict[int, float], steps: Sequence[tuple[int, float]]) -> dict[int, float]:
    new: dict[int, float] = defaultdict(float)
    for step, factor in steps:
        for state, chance in states.items():
            new[state + step] += chance * factor
    least = _NEGLIGIBLE * max(new.values())
    return {state: chance for state, chance in new.items() if chance > least or state == 0}
