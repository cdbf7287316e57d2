"""Compares what a recogniser made of a video with its labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import dist

import numpy as np

from blitzcam.datasets.video.labels import CountLabels, Labels, LiveLabels, TrueRound, WatchLabels
from blitzcam.datasets.video.running import Run
from blitzcam.game.doubts import Doubt, Point
from blitzcam.vision.live.results import Deal, Still, Watched

TAKEN_WITHIN_S = 1.5

_LAST_FINGERTIP_S = 0.1
"""A reading that is taken this little before the hands have quite left isn't early."""


@dataclass(frozen=True)
class Failure:
    time: float
    what: str
    at: Point | None = None


@dataclass
class Grade:
    """Shares, each as how many out of how many, by the measure's name."""

    hits: Counter[str] = field(default_factory=Counter)
    chances: Counter[str] = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)

    def note(self, measure: str, hits: int, chances: int = 1) -> None:
        self.hits[measure] += hits
        self.chances[measure] += chances

    def fail(self, time: float, what: str, at: Point | None = None) -> None:
        self.failures.append(Failure(time, what, at))

    def note_flags(self, time: float, warnings: Iterable[Doubt], *, right: bool) -> None:
        flags = [warning for warning in warnings if warning.needs_review]
        self.note("wrong and not flagged", not right and not flags)
        self.note("right but flagged", right and bool(flags))
        if flags:
            codes = ", ".join(dict.fromkeys(flag.code for flag in flags))
            self.fail(time, f"flagged: {codes}", next((place for flag in flags for place in flag.places), None))


def grade(labels: Labels, run: Run) -> Grade:
    if isinstance(labels, LiveLabels):
        return _grade_live(labels, run)
    return _grade_count(labels, run) if isinstance(labels, CountLabels) else _grade_watch(labels, run)


def _grade_live(labels: LiveLabels, run: Run) -> Grade:
    """The first reading that is taken is the one that the players get."""
    marks, measure = Grade(), f"taken within {TAKEN_WITHIN_S} s and exact"
    if not run.ended:
        marks.note(measure, False)
        marks.note_flags(labels.hands_left, (), right=True)
        marks.fail(labels.hands_left + TAKEN_WITHIN_S, "never taken")
        return marks
    time, still = run.ended[0]
    assert isinstance(still, Still)
    if still.shows != labels.shows:
        wrong = [f"{labels.shows} taken for {still.shows}"]
    elif labels.shows == "backs":
        wrong = _differences(labels.backs, still.table.backs)
    else:
        wrong = _differences(
            *(Counter(f"{p.colour} {p.height}" for p in ps) for ps in (labels.piles, still.table.piles))
        )
    delay = time - labels.hands_left
    timely = -_LAST_FINGERTIP_S <= delay <= TAKEN_WITHIN_S + 1e-3
    marks.note(measure, timely and not wrong)
    if wrong:
        marks.fail(time, "; ".join(wrong))
    if not timely:
        marks.fail(time, f"taken {abs(delay):.1f} s {'after' if delay > 0 else 'before'} the hands left")
    marks.note_flags(time, still.table.warnings, right=not wrong)
    return marks


def _grade_count(labels: CountLabels, run: Run) -> Grade:
    marks, end = Grade(), labels.landings[-1].time
    time, deal = run.ended[0] if run.ended else (np.inf, run.last)
    assert isinstance(deal, Deal)
    wrong = [d for d in {**labels.backs, **deal.backs} if labels.backs.get(d, 0) != deal.backs.get(d, 0)]
    marks.note("every deck's count exact", not wrong)
    if time < end:
        marks.fail(time, "ended while cards were being dealt")
    for deck in wrong:
        true, seen = labels.backs.get(deck, 0), deal.backs.get(deck, 0)
        parted = _parting(labels, [(t, c) for t, c in run.running_counts if t < time], deck, over=seen > true)
        places = [landing for landing in labels.landings if landing.stack == deck]
        at = min(places, key=lambda landing: abs(landing.time - parted)).at if places else None
        marks.fail(parted, f"{deck}: {seen} for {true}", at)
    marks.note_flags(end, deal.warnings, right=not wrong)
    if labels.piles:
        seen_total = deal.piles.table.centre_cards if deal.piles else None
        marks.note("own pile total right", seen_total == labels.total)
        if seen_total != labels.total:
            marks.fail(0.5, f"own pile total: {seen_total or 'none'} for {labels.total}")
    if labels.cleared:
        _note_clearing(marks, labels.cleared, time)
    return marks


def _parting(labels: CountLabels, counts: Sequence[tuple[float, dict[str, int]]], deck: str, *, over: bool) -> float:
    """About when a deck's running count went wrong for good. It always lags a little."""
    landed = [landing.time for landing in labels.landings if landing.stack == landing.deck == deck]
    surplus = [(time, backs.get(deck, 0) - sum(t <= time for t in landed)) for time, backs in counts]
    last_good = max((time for time, extra in surplus if (extra < 0 if over else extra >= 0)), default=0)
    later = [time for time, extra in surplus if extra > 0] if over else landed
    return next((time for time in later if time > last_good), labels.landings[-1].time)


def _grade_watch(labels: WatchLabels, run: Run) -> Grade:
    marks = Grade()
    starts = [-np.inf] + [true.plays[0].time for true in labels.rounds[1:]]
    for true, since, until in zip(labels.rounds, starts, [*starts[1:], np.inf], strict=True):
        ended = [(time, result) for time, result in run.ended if since <= time < until]
        time, watched = ended[0] if ended else (np.inf, run.last if until == np.inf else Watched((), (), (), None))
        assert isinstance(watched, Watched)
        if time < true.plays[-1].time:
            marks.fail(time, "ended during play")
        _grade_round(marks, true, watched, labels.conditions.card_px)
        if true.cleared:
            _note_clearing(marks, true.cleared, time)
    return marks


def _grade_round(marks: Grade, true: TrueRound, watched: Watched, card_px: float) -> None:
    """A play is known by its pile, colour and number. A round is right when its piles and its scores are."""
    end = true.plays[-1].time
    wrong = _differences(*(Counter(f"{p.colour} {p.height}" for p in ps) for ps in (true.piles, watched.piles)))
    marks.note("final piles exact", not wrong)
    if wrong:
        marks.fail(end, f"piles: {'; '.join(wrong)}")
    middles = [(round(x), round(y)) for x, y in (np.mean(pile.corners, axis=0) for pile in watched.piles)]
    nearest = [min(range(len(true.piles)), key=lambda i: dist(true.piles[i].at, at)) for at in middles]
    same = [i if dist(true.piles[i].at, at) < card_px else None for i, at in zip(nearest, middles, strict=True)]
    unseen = {(play.pile, play.colour, play.number): play for play in true.plays}
    credited = invented = 0
    for play in watched.plays:
        pile = same[play.pile]
        real = None if pile is None else unseen.pop((pile, play.colour, play.number), None)
        if real is None:
            invented += 1
            marks.fail(play.time, f"invented {play.colour} {play.number}", middles[play.pile])
        elif real.player == play.player:
            credited += 1
        else:
            marks.fail(
                real.time, f"{real.player}'s {real.colour} {real.number} given to {play.player or 'nobody'}", real.at
            )
    for real in unseen.values():
        marks.fail(real.time, f"missed {real.player}'s {real.colour} {real.number}", real.at)
    marks.note("plays given to the right player", credited, len(true.plays))
    marks.note("invented plays", invented, len(true.plays))
    scored = Counter(play.player for play in watched.plays) == Counter(play.player for play in true.plays)
    marks.note_flags(end, watched.warnings, right=scored and not wrong)


def _note_clearing(marks: Grade, cleared: tuple[float, float], ended: float) -> None:
    marks.note("ended by clearing", cleared[0] <= ended < np.inf)
    if ended == np.inf:
        marks.fail(cleared[1], "the clearing went unnoticed")


def _differences(true: dict[str, int], seen: dict[str, int]) -> list[str]:
    counts = [(name, true.get(name, 0), seen.get(name, 0)) for name in {**true, **seen}]
    return [f"{name}: {found} for {real}" for name, real, found in counts if found != real]
