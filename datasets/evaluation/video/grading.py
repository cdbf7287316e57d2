"""Compares what was made of a film with its truth, by the round."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf

from blitzcam.datasets.evaluation.video.running import Result, Run
from blitzcam.datasets.evaluation.video.truth import KnownPlay, RoundTruth, Truth
from blitzcam.game.doubts import Code, Point
from blitzcam.vision.rounds.results import CountedRound, FollowedRound, Play, WatchedRound
from blitzcam.vision.tracking.still import Still

TAKEN_WITHIN_S = 1.5
SHOWN_WITHIN_S = 1
NOTICED_WITHIN_S = 2

_LAST_FINGERTIP_S = 0.1
"""A reading that is taken this little before the hands have quite left isn't early."""
_LAST_CARD_IN_HAND_S = 0.6
"""A Blitz Pile is empty for about so long before its last card lands. To notice that isn't early."""
_OTHER_PLAYER_S = 1
"""Of two like cards, a play is matched with its own player's unless the other is this much nearer in time."""

Timed = Sequence[tuple[float, Result]]


@dataclass(frozen=True)
class Failure:
    time: float
    what: str
    at: Point | None = None


@dataclass
class FilmGrade:
    """Shares, each as how many out of how many, by the measure's name."""

    hits: Counter[str] = field(default_factory=Counter)
    chances: Counter[str] = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)
    sure: Counter[bool] = field(default_factory=Counter)
    """The results that were passed as sure, by whether they were right."""

    def note(self, measure: str, hits: int, chances: int = 1) -> None:
        if chances:
            self.hits[measure] += hits
            self.chances[measure] += chances

    def add(self, other: "FilmGrade") -> None:
        """Its counts, and not its failures."""
        for measure, chances in other.chances.items():
            self.note(measure, other.hits[measure], chances)
        self.sure += other.sure

    def fail(self, time: float, what: str, at: Point | None = None) -> None:
        self.failures.append(Failure(time, what, at))

    def check(self, measure: str, time: float, wrong: Sequence[str]) -> bool:
        self.note(measure, not wrong)
        if wrong:
            self.fail(time, f"not {measure}: {'; '.join(wrong)}")
        return not wrong


def grade(truth: Truth, run: Run) -> FilmGrade:
    marks = FilmGrade()
    if not truth.rounds:
        marks.check("nothing invented", run.seconds, [_summary(result) for _, result in run.ended])
        marks.sure.update(False for _, result in run.ended if not _flags(result))
    # A round is handed over at the latest while the next is dealt.
    starts = [-inf, *(true.first_card_at for true in truth.rounds[1:]), inf]
    for true, since, until in zip(truth.rounds, starts, starts[1:], strict=False):
        ended = [(time, result) for time, result in run.ended if since <= time < until or time == until == inf]
        so_far = [(time, result) for time, result in run.so_far if max(since, true.first_card_at) <= time < until]
        end = min(ended[0][0] if ended else until, run.seconds)
        if truth.mode == "live":
            ended, right = ended[:1], _grade_still(marks, true, ended)
        elif truth.mode == "count":
            right = _grade_sort(marks, true, ended, so_far, end)
        else:
            right = _grade_play(marks, truth, true, ended, so_far, end)
        if len(ended) > 1:
            marks.fail(end, f"one round was taken for {len(ended)}")
        if run.refused:
            marks.fail(end, "refused, as its cards are too small")
        _note_flags(marks, [result for _, result in ended], end, right=right and len(ended) <= 1, refused=run.refused)
        if true.cleared_at is not None:
            timely = any(true.cleared_at <= time < inf for time, _ in ended)
            marks.check("ended by clearing", true.cleared_at, [] if timely else ["it went unnoticed"])
    return marks


def end_of_play(true: RoundTruth) -> float:
    """0 where it isn't known."""
    return true.blitz_at or max((play.time or 0 for play in true.plays), default=0)


def _note_flags(marks: FilmGrade, results: Sequence[Result], time: float, *, right: bool, refused: bool) -> None:
    """A round that is never handed over is wrong in silence, and so is one of which any part isn't flagged."""
    flags = [_flags(result) for result in results]
    flagged = refused or (bool(flags) and all(flags))
    marks.note("wrong and not flagged", not right and not flagged)
    # A film that shows only one witness is flagged however well it is read.
    marks.note("right but flagged", right and flagged and any(set(each) != {Code.ONE_WITNESS} for each in flags))
    marks.sure.update(right for each in flags if not each)
    if codes := dict.fromkeys(code for each in flags for code in each):
        marks.fail(time, f"flagged: {', '.join(codes)}")


def _flags(result: Result) -> list[str]:
    warnings = (result.table if isinstance(result, Still) else result).warnings
    return [doubt.code for doubt in warnings if doubt.needs_review]


def _grade_still(marks: FilmGrade, true: RoundTruth, ended: Timed) -> bool:
    """The first reading that is taken is the one that the players get. If none is, they get nothing wrong."""
    measure = f"taken within {TAKEN_WITHIN_S} s and exact"
    if not ended:
        marks.check(measure, true.hands_left + TAKEN_WITHIN_S, ["never taken"])
        return True
    time, still = ended[0]
    assert isinstance(still, Still)
    if still.shows != ("backs" if true.backs else "piles"):
        wrong = [f"taken for {still.shows}"]
    elif true.backs:
        wrong = _differences(true.backs, still.table.backs)
    else:
        wrong = _pile_differences(true, [(pile.colour, pile.height) for pile in still.table.piles])
    delay = time - true.hands_left
    late = [] if -_LAST_FINGERTIP_S <= delay <= TAKEN_WITHIN_S + 1e-3 else [f"{delay:+.1f} s from when the hands left"]
    marks.check(measure, time, wrong + late)
    return not wrong


def _grade_sort(marks: FilmGrade, true: RoundTruth, ended: Timed, so_far: Timed, end: float) -> bool:
    counted = ended[0][1] if ended else CountedRound((), {}, None, ())
    assert isinstance(counted, CountedRound | FollowedRound)
    wrong = _differences(true.backs, counted.backs)
    marks.check("every deck's count exact", end, wrong + ["it was split"] * (len(ended) > 1))
    for deck, cards in true.backs.items():
        if counted.backs.get(deck, 0) != cards and so_far and (parted := _parting(true, so_far, deck)):
            marks.fail(parted[0], f"{deck} goes wrong", parted[1])
    if true.piles:
        total = sum(height for _, height in true.piles)
        marks.check("own pile total right", 1, _differences({"cards": total}, {"cards": counted.pile_total or 0}))
    return not wrong


def _parting(true: RoundTruth, so_far: Timed, deck: str) -> tuple[float, Point] | None:
    """About when and where a deck's running count went wrong for good."""
    landings = [(time, at) for time, each, at in true.landings if each == deck]
    counts = [(time, result.backs.get(deck, 0)) for time, result in so_far if isinstance(result, FollowedRound)]
    last_good = max((time for time, seen in counts if seen == sum(at <= time for at, _ in landings)), default=0)
    return next((landing for landing in landings if landing[0] > last_good), landings[-1] if landings else None)


def _grade_play(marks: FilmGrade, truth: Truth, true: RoundTruth, ended: Timed, so_far: Timed, end: float) -> bool:
    final = ended[0][1] if ended else WatchedRound((), (), (), ())
    assert isinstance(final, WatchedRound | FollowedRound)
    if truth.mode == "watch":
        right = _grade_centre(marks, truth, true, final, "", end)
        _note_delays(marks, true, so_far)
        return right and not _wrong_leftovers(truth, true, final)
    if last_play := end_of_play(true):
        at_blitz = [result for time, result in so_far if time <= last_play + NOTICED_WITHIN_S] or [final]
        then = at_blitz[-1]
        assert isinstance(then, WatchedRound | FollowedRound)
        _grade_centre(marks, truth, true, then, 'at "Blitz!", ', last_play)
        _note_blitz(marks, truth, true, then, so_far, last_play)
    wrong = _differences(true.centre, _by_name(truth, final, "centre")) + _wrong_leftovers(truth, true, final)
    unknown = [name for name in true.left if name not in _by_name(truth, final, "blitz_left")]
    missed = [f"{name}'s Blitz Pile unknown" for name in unknown if name not in true.unseen_left]
    when = "after the sorting" if true.sorted_in_view else "with no sorting"
    exact = marks.check(f"{when}, every score exact", end, wrong + missed + ["it was split"] * (len(ended) > 1))
    marks.note(f"{when}, exact with no question", exact and not final.needs_review and not unknown)
    # The page asks nothing about a number that only lacks a second witness. It keeps it as provisional.
    is_asked = bool(unknown or set(_flags(final)) - {Code.ONE_WITNESS})
    marks.note(f"{when}, exact and at most provisional", exact and not is_asked)
    return not wrong


def _grade_centre(
    marks: FilmGrade, truth: Truth, true: RoundTruth, seen: WatchedRound | FollowedRound, when: str, time: float
) -> bool:
    right = True
    if true.piles:
        wrong = _pile_differences(true, [(pile.colour, pile.height) for pile in seen.piles])
        right = marks.check(f"{when}final piles exact", time, wrong)
    if true.centre:
        wrong = _differences(true.centre, _by_name(truth, seen, "centre"))
        right &= marks.check(f"{when}every centre count exact", time, wrong)
    if true.plays:
        names = _names(truth, seen)
        pairs = _matched(true.plays, seen.plays, names)
        owned = [(real, pairs.get(index)) for index, real in enumerate(true.plays) if real.player]
        credited = 0
        for real, play in owned:
            if play and names.get(play.player) == real.player:
                credited += 1
            else:
                what = f"given to {names.get(play.player, 'nobody')}" if play else "missed"
                marks.fail(real.time or time, f"{real.player}'s {real.colour} {real.number} {what}", real.at)
        invented = [play for play in seen.plays if not any(play is each for each in pairs.values())]
        for play in invented:
            marks.fail(play.time, f"invented {play.colour} {play.number}")
        marks.note(f"{when}plays given to the right player", credited, len(owned))
        marks.note(f"{when}invented plays", len(invented), len(true.plays))
    return right


def _matched(true: Sequence[KnownPlay], seen: Sequence[Play], names: Mapping[str | None, str]) -> dict[int, Play]:
    """By the index of the true play: one of the same card, the nearest in time first."""

    def cost(pair: tuple[int, int]) -> float:
        real, play = true[pair[0]], seen[pair[1]]
        apart = 0 if real.time is None else abs(play.time - real.time)
        return apart + _OTHER_PLAYER_S * (names.get(play.player) != real.player)

    like = [
        (i, j) for i, real in enumerate(true) for j, play in enumerate(seen) if real[:2] == (play.colour, play.number)
    ]
    pairs: dict[int, int] = {}
    for index, other in sorted(like, key=cost):
        if index not in pairs and other not in pairs.values():
            pairs[index] = other
    return {index: seen[other] for index, other in pairs.items()}


def _note_delays(marks: FilmGrade, true: RoundTruth, so_far: Timed) -> None:
    running = [(time, result.plays) for time, result in so_far if isinstance(result, WatchedRound | FollowedRound)]
    for index, real in enumerate(true.plays):
        if real.time is not None:
            due = sum(earlier[:2] == real[:2] for earlier in true.plays[: index + 1])
            plays = next((plays for time, plays in reversed(running) if time <= real.time + SHOWN_WITHIN_S), ())
            shown = sum((play.colour, play.number) == real[:2] for play in plays)
            marks.note(f"plays shown within {SHOWN_WITHIN_S} s", shown >= due)


def _note_blitz(
    marks: FilmGrade, truth: Truth, true: RoundTruth, then: WatchedRound | FollowedRound, so_far: Timed, time: float
) -> None:
    left = _by_name(truth, then, "blitz_left")
    for name, cards in true.left.items():
        if name not in true.unseen_left:
            wrong = [f"{name}: {left.get(name, 'unknown')} for {cards}"] * (left.get(name) != cards)
            marks.check("Blitz Piles in view exact", time, wrong)
    calls = [at for at, result in so_far if isinstance(result, FollowedRound) and result.blitz_at is not None]
    if true.blitz_at is not None:
        delay = calls[0] - true.blitz_at if calls else inf
        wrong = [] if -_LAST_CARD_IN_HAND_S <= delay <= NOTICED_WITHIN_S else [f"{delay:+.1f} s" if calls else "never"]
        marks.check(f'"Blitz!" noticed within {NOTICED_WITHIN_S} s and not early', min([time, *calls]), wrong)
    elif true.stalled:
        marks.check('no "Blitz!" in a stalled round', min([time, *calls]), ["one was noticed"] * bool(calls))


def _names(truth: Truth, seen: WatchedRound | FollowedRound) -> dict[str | None, str]:
    """The true name of each player in a result. One that was told no names calls them by their decks."""
    by_deck: dict[str | None, str] = {deck: name for name, deck in truth.decks.items()}
    return {score.name: by_deck.get(score.deck, score.name) for score in seen.players}


def _by_name(truth: Truth, seen: WatchedRound | FollowedRound, count: str) -> dict[str, int]:
    names = _names(truth, seen)
    return {names[score.name]: cards for score in seen.players if (cards := getattr(score, count)) is not None}


def _wrong_leftovers(truth: Truth, true: RoundTruth, seen: WatchedRound | FollowedRound) -> list[str]:
    """Leftovers that aren't known aren't wrong."""
    left = _by_name(truth, seen, "blitz_left").items()
    return [f"{name}'s Blitz Pile: {n} for {true.left[name]}" for name, n in left if true.left.get(name, n) != n]


def _pile_differences(true: RoundTruth, seen: Sequence[tuple[str | None, int]]) -> list[str]:
    real, found = (Counter(f"{colour} {height}" for colour, height in piles) for piles in (true.piles, seen))
    return _differences(real, found)


def _differences(true: Mapping[str, int], seen: Mapping[str, int]) -> list[str]:
    counts = [(name, true.get(name, 0), seen.get(name, 0)) for name in {**true, **seen}]
    return [f"{name}: {found} for {real}" for name, real, found in counts if found != real]


def _summary(result: Result) -> str:
    return "a reading" if isinstance(result, Still) else f"a round of {result.centre_cards} cards"
