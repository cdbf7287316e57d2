"""Fits the models in the pipeline's order, each on what those before it make of the samples."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress, starmap

import numpy as np

from blitzcam.game.cards import TOP_NUMBER
from blitzcam.models.calibration.regression import fit_binary, fit_choice
from blitzcam.models.calibration.samples import NO_CARD, Sample
from blitzcam.vision.arrays import Array
from blitzcam.vision.classification.classify import Classified, weigh
from blitzcam.vision.classification.matching import match_decks
from blitzcam.vision.classification.presence import ink_features
from blitzcam.vision.detection.suppression import misfits_of, outline_features
from blitzcam.vision.doubts.ribbons import ribbon_features, ribbon_questions
from blitzcam.vision.doubts.tables import total_features
from blitzcam.vision.inference.calibration import Calibration, Features, fitted_logits, load_calibration
from blitzcam.vision.inference.logits import sigmoid
from blitzcam.vision.layout.count_constraint import constrain_count, wants_a_finer_pass
from blitzcam.vision.layout.dutch_piles import Layout, find_dutch_piles
from blitzcam.vision.layout.rows import edge_rows, own_features, seat_features
from blitzcam.vision.layout.stacks import FIRM_LOGIT, Stack

Example = tuple[Features, Array | bool]
View = tuple[Sequence[Stack], Array]
"""The stacks in a photo, and whether each is a Dutch Pile."""

_UNTAUGHT_SHARE = 0.1
"""Of photos, those with a deck that nobody has taught."""
_STRAY_SHARE = 0.05
"""Of photos, those with a single back of such a deck."""
_LOST_ROUND_LOSS = 2.0
"""The log loss of one back given to the wrong deck. A photo with twenty such is still only one wrong round."""
_INTRUDED_ONE_IN = 8
"""Of the whole tables. About one photo of the centre in ten then has a player's cards in it."""


def fit(
    samples: Sequence[Sample], lessons: Sequence[Example]
) -> tuple[Calibration, dict[str, list[tuple[float, bool]]]]:
    """Changes the calibration in use. Also gives each binary model's predictions, with what was true."""
    calibration, predictions = load_calibration(), {}

    def learn(model: str, examples: Iterable[Example]) -> None:
        listed = list(examples)
        calibration[model] = fit_binary(listed)
        chances = np.concatenate([np.ravel(sigmoid(fitted_logits(model, features))) for features, _ in listed])
        truths = np.concatenate([np.ravel(truths) for _, truths in listed]).astype(bool)
        predictions[model] = list(zip(chances.tolist(), truths.tolist(), strict=True))

    learn("whole back", lessons)
    learn("outline", map(_outlines, samples))
    for model in ("deck alone", "deck", "deck by print"):
        choices = [choice for sample in samples for choice in _deck_choices(sample, model)]
        calibration[model] = fit_choice(choices, _LOST_ROUND_LOSS)
    samples = [_weighed(sample) for sample in samples]
    for model in ("face", "back", "other back", "picture", "swept"):
        # The backs that peep from a player's stock are many, and change no score.
        scored = [sample for sample in samples if model == "face" or sample.is_spread]
        learn(model, (example for sample in scored for example in _presences(sample, model)))
    samples = [_weighed(sample) for sample in samples]
    spreads = [sample for sample in samples if sample.is_spread and sample.readings[-1].cards]
    piles = [sample for sample in samples if any(label.dutch for label in sample.labels)]
    learn("ink", (_inks(sample, evidence) for sample in spreads for evidence in sample.readings))
    spreads = [_weighed(sample) for sample in spreads]
    learn("missed", (_missed(sample, evidence) for sample in spreads for evidence in sample.readings))
    learn("count", (example for sample in spreads for example in _counts(sample)))
    views = _views([_laid_out(sample) for sample in piles])
    learn("seat", starmap(_seats, views))
    learn("own", ((own_features(stacks), ~dutch) for stacks, dutch in views))
    learn("stack", map(_stacks, piles))
    learn("total", map(_total, piles))
    slid = [sample for sample in samples if all(label.side == "face" and not label.dutch for label in sample.labels)]
    learn("ribbon", (example for sample in slid for example in _ribbon(sample)))
    return calibration, predictions


def _weighed(sample: Sample) -> Sample:
    return replace(
        sample,
        readings=[weigh(each.found, each.numbers, each.prints, sample.gallery, None) for each in sample.readings],
    )


def _outlines(sample: Sample) -> Example:
    found = sample.readings[-1].found
    own = [each for each in found.refined if not each.picture]
    return outline_features(own, misfits_of(own, found.plane)), np.array([sample.outlines_a_card(each) for each in own])


def _deck_choices(sample: Sample, model: str) -> Iterator[tuple[Features, Array, float]]:
    """The photo as it is; as if one deck had never been taught; and with a single card of that deck."""
    evidence = sample.readings[-1]
    cards = sample.cards_of(evidence)
    backs = [kept.detection for kept in evidence.found.kept if not kept.detection.is_face]
    decks = {i: sample.labels[cards[id(back)]].deck for i, back in enumerate(backs) if cards[id(back)] != NO_CARD}
    if not decks or not sample.is_spread:
        return
    stray, untaught = list(decks.items())[len(decks) // 2]
    without = [prototype for prototype in sample.gallery if prototype.deck != untaught]
    cases, is_one_deck = [(list(decks), sample.gallery, 1.0)], len(set(decks.values())) == 1
    # The print tells known decks from each other. Where all of a deck is misnamed, that is one error, and not its.
    if model != "deck by print":
        with_one = [i for i, deck in decks.items() if deck != untaught or i == stray]
        cases += [(list(decks), without, _UNTAUGHT_SHARE), (with_one, without, _STRAY_SHARE)]
    elif is_one_deck:
        return
    for shown, gallery, weight in cases:
        columns = {prototype.deck: column for column, prototype in enumerate(gallery)}
        matches = match_decks([backs[i] for i in shown], gallery, None, evidence.prints[np.ix_(shown, shown)])
        truths = np.array([columns.get(decks[i] or "", len(gallery)) for i in shown])
        # A ribbon's strips are right or wrong together, so they count as one.
        yield matches.features[model], truths, weight / (len(shown) if is_one_deck else 1)


def _presences(sample: Sample, model: str) -> Iterator[Example]:
    evidence = sample.readings[-1]
    cards = sample.cards_of(evidence)
    if own := [each for each in evidence.hypotheses if each.model == model]:
        features = {name: np.array([each.features[name] for each in own]) for name in own[0].features}
        yield features, np.array([cards[id(each.detection)] != NO_CARD for each in own])


def _unfound(sample: Sample, evidence: Classified) -> set[int]:
    return set(np.flatnonzero(sample.visible).tolist()) - set(sample.cards_of(evidence).values())


def _inked(sample: Sample, evidence: Classified) -> Array:
    return sample.cards_at(np.reshape([patch.candidate.point for patch in evidence.found.ink], (-1, 2)))


def _inks(sample: Sample, evidence: Classified) -> Example:
    return ink_features(evidence.found.ink), np.isin(_inked(sample, evidence), list(_unfound(sample, evidence)))


def _missed(sample: Sample, evidence: Classified) -> Example:
    return evidence.missed_features, bool(_unfound(sample, evidence) - set(_inked(sample, evidence).tolist()))


def _counts(sample: Sample) -> Iterator[Example]:
    """With the total, and also without it unless a card is covered, which no photo of backs can show."""
    for total in [len(sample.labels), *[None] * bool(sample.visible.all())]:
        counts = [constrain_count([evidence], total) for evidence in sample.readings]
        count = counts[-1 if wants_a_finer_pass(sample.readings[:1], counts[0]) else 0]
        listed = Counter(each.card.deck for each in count.spreads[0].cards)
        yield count.features, listed == Counter(label.deck for label in sample.labels)


def _laid_out(sample: Sample) -> tuple[Layout, Array]:
    """And whether each stack truly is a Dutch Pile."""
    (evidence,) = sample.readings
    layout, cards = find_dutch_piles(evidence), sample.cards_of(evidence)
    labelled = [cards[id(evidence.cards[top].detection)] for top in layout.tops]
    return layout, np.array([index != NO_CARD and sample.labels[index].dutch for index in labelled], bool)


def _views(tables: Sequence[tuple[Layout, Array]]) -> list[View]:
    whole = [(layout, dutch) for layout, dutch in tables if (~dutch).sum() > 2]
    cut = [view for table in whole[::_INTRUDED_ONE_IN] for view in _intruded(*table)]
    return [(layout.stacks, dutch) for layout, dutch in tables] + cut


def _intruded(layout: Layout, dutch: Array) -> Iterator[View]:
    """A whole table as a photo of its centre would show it that takes in a player's row, or one mixed pile."""
    rows = [row.members for row in edge_rows(layout.stacks) if not dutch[row.members].any()]
    mixed = [np.array([i]) for i, stack in enumerate(layout.stacks) if stack.own_logit > FIRM_LOGIT and not dutch[i]]
    for own in (*rows[:1], *mixed[:1]):
        shown = dutch | np.isin(np.arange(len(dutch)), own)
        yield list(compress(layout.stacks, shown)), dutch[shown]
        if len(own) == 1:
            # It may as well be a Dutch Pile with a misplay in it, which no trial has.
            yield list(compress(layout.stacks, shown)), np.ones(shown.sum(), bool)


def _seats(stacks: Sequence[Stack], dutch: Array) -> Example:
    rows = edge_rows(stacks)
    return seat_features(stacks, rows), np.array([dutch[row.members].mean() < 0.5 for row in rows])


def _stacks(sample: Sample) -> Example:
    layout, dutch = _laid_out(sample)
    return layout.features, dutch == [top in layout.dutch for top in layout.tops]


def _total(sample: Sample) -> Example:
    (evidence,) = sample.readings
    layout = find_dutch_piles(evidence)
    truth = sum(label.number or TOP_NUMBER for label in sample.labels if label.dutch)
    return total_features(evidence, layout), sum(pile.height for pile in layout.piles) == truth


def _ribbon(sample: Sample) -> Iterator[Example]:
    (evidence,) = sample.readings
    if questions := list(ribbon_questions(evidence, find_dutch_piles(evidence))):
        read = Counter((each.card.colour, each.card.number) for each in evidence.cards)
        yield ribbon_features(questions), read == Counter((label.colour, label.number) for label in sample.labels)
