"""Runs the driver on a script's events, and compares its rounds with the truth."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from blitzcam.datasets.video.simulation.script import Script, TrueRound
from blitzcam.video.following import Follower
from blitzcam.video.setup import Setup
from blitzcam.vision.rounds.phases import Mode
from blitzcam.vision.rounds.results import FollowedRound
from blitzcam.vision.tracking.events import Event

NOTICED_S = 2.0
HAND_S = 1.0
"""The last Blitz card has left its pile this long before it lands, and a call from then on is not early."""

Frames = Iterable[tuple[float, Sequence[Event]]]


@dataclass(frozen=True)
class Followed:
    final: FollowedRound
    at_blitz: FollowedRound | None
    noticed_at: float | None
    """When the phase first was "Blitz!"."""


def setup_for(script: Script, mode: Mode = "follow") -> Setup:
    """The players' decks and Blitz Pile sizes, and for `watch` their seats instead of the decks."""
    sizes = {seat.name: seat.blitz_pile for seat in script.seats}
    if mode != "watch":
        return Setup(mode, {seat.name: seat.deck for seat in script.seats}, blitz_piles=sizes)
    return Setup(mode, seats={seat.name: seat.degrees for seat in script.seats}, blitz_piles=sizes)


def follow_events(setup: Setup, frames: Frames) -> list[Followed]:
    follower, rounds = Follower(setup), []
    at_blitz, noticed_at, over = None, None, False
    for time, events in frames:
        for ended in follower.read(events, time):
            rounds.append(Followed(ended, at_blitz, noticed_at))
            at_blitz, noticed_at, over = None, None, False
        if follower.phase == "blitz" and noticed_at is None:
            noticed_at = time
        # Cards that were on their way at "Blitz!" count, so the score is taken when they have landed.
        waited = follower.phase == "blitz" and noticed_at is not None and time > noticed_at + NOTICED_S
        if not over and (waited or follower.phase == "gathering"):
            at_blitz, over = follower.so_far(), True
    return rounds + [Followed(ended, at_blitz or ended, noticed_at) for ended in follower.finish()]


def grade(script: Script, truth: TrueRound, followed: Followed | None) -> Counter[str]:
    """Tallies of one round, to be added up."""
    marks = Counter({"rounds": 1, "plays": len(truth.plays), "blitzes": truth.blitz_at is not None})
    if followed is None:
        return marks + Counter(["missed"])
    final, at_blitz = followed.final, followed.at_blitz or followed.final
    names = [seat.name for seat in script.seats]
    plays: Counter[tuple[str, int, str | None]] = Counter(
        (play.card.colour, play.card.number, names[play.seat]) for play in truth.plays
    )
    marks["plays right"] = (plays & Counter((play.colour, play.number, play.player) for play in at_blitz.plays)).total()
    marks["centres exact at blitz"] = _column(at_blitz, names, "centre") == list(truth.centre)
    lefts = _column(final, names, "blitz_left")
    for seat, left, true in zip(script.seats, lefts, truth.blitz_left, strict=True):
        if seat.row and _lies_in_view(script, seat.row[-2]) and not seat.holds_blitz:
            marks.update({"blitz piles": 1, "blitz piles exact": left == true})
    late_s = None if followed.noticed_at is None else followed.noticed_at - (truth.blitz_at or truth.ended_at)
    marks["noticed"] = late_s is not None and truth.blitz_at is not None and -HAND_S <= late_s <= NOTICED_S
    marks["early"] = late_s is not None and late_s < -HAND_S
    exact = _column(final, names, "centre") == list(truth.centre)
    marks["centres exact"] = exact
    exact &= all(left in (None, true) for left, true in zip(lefts, truth.blitz_left, strict=True))
    marks.update({"exact": exact, "right flagged": exact and final.needs_review, "flagged": final.needs_review})
    marks["unasked"] = exact and not final.needs_review and not final.questions
    marks.update({"sure": not final.needs_review, "wrong and sure": not exact and not final.needs_review})
    confirmed = _has_sure_centres(final)
    marks.update({"sure centres": confirmed, "wrong and sure centres": confirmed and not marks["centres exact"]})
    for name, centre, left in zip(names, truth.centre, truth.blitz_left, strict=True):
        ranges = final.ranges.get(name)
        for true, bounds in ((centre, ranges.centre), (left, ranges.blitz_left)) if ranges else ():
            if bounds and bounds[0] < bounds[1]:
                marks.update({"ranges": 1, "ranges that hold the truth": bounds[0] <= true <= bounds[1]})
    return marks


def grade_all(script: Script, rounds: Sequence[Followed]) -> Counter[str]:
    """Each true round is compared with the first one that ended after its play. Any other is wrong."""
    marks, left = Counter[str](), list(rounds)
    for truth in script.rounds:
        over_at = truth.plays[-1].time if truth.plays else truth.began_at
        own = next((each for each in left if each.final.ended_at > over_at), None)
        left = [each for each in left if each is not own]
        marks.update(grade(script, truth, own))
    marks["extra"] = len(left)
    for extra in left:
        marks.update(["sure", "wrong and sure"] * (not extra.final.needs_review))
        marks.update(["sure centres", "wrong and sure centres"] * _has_sure_centres(extra.final))
    return marks


def _has_sure_centres(scored: FollowedRound) -> bool:
    """Only the Blitz Piles are left for a person to count."""
    return all(ranges.centre[0] == ranges.centre[1] for ranges in scored.ranges.values()) and bool(scored.players)


def _column(scored: FollowedRound, names: Sequence[str], field: str) -> list[int | None]:
    by_name = {player.name: getattr(player, field) for player in scored.players}
    return [by_name.get(name) for name in names]


def _lies_in_view(script: Script, at: tuple[float, float]) -> bool:
    (left, top), (right, bottom) = script.in_view
    return left + 30 < at[0] < right - 30 and top + 40 < at[1] < bottom - 40
