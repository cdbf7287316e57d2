"""What may be wrong in a round from video, each doubt with the smallest question that settles it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from blitzcam.game.cards import COLOURS, TOP_NUMBER
from blitzcam.game.doubts import Code, Doubt, Point
from blitzcam.game.words import counted, listed
from blitzcam.vision.rounds.centre import PLAINLY_READ
from blitzcam.vision.rounds.history import LASTING_S
from blitzcam.vision.rounds.owners import for_the_counts
from blitzcam.vision.rounds.phases import Observed
from blitzcam.vision.rounds.play import Played
from blitzcam.vision.rounds.probability import likeliest
from blitzcam.vision.rounds.reading import RoundReading
from blitzcam.vision.rounds.results import VideoQuestion
from blitzcam.vision.rounds.sorting import Sorting
from blitzcam.vision.rounds.tops import Top
from blitzcam.vision.tracking.events import CameraLost, Cut, Millimetres

LONG_GAP_S = 4.0
"""In a shorter one, so little happens that the chances allow for it."""
MOST_PLAYS_PER_S = 2.3
"""Over a whole round. People are slower, so the video is a time-lapse."""
MOST_BACKS_PER_S = 5.0

ToPicture = Callable[[Sequence[Millimetres]], tuple[Point, ...]]


@dataclass(frozen=True)
class Risk:
    chance: float
    """That the likeliest answer is wrong."""
    question: VideoQuestion


def owner_risks(seen: Observed, played: Played, reading: RoundReading, names: Sequence[str | None]) -> Iterator[Risk]:
    """Each by what its answer would gain: the chance that it changes a score."""
    piles, sure = seen.centre.likely, for_the_counts(played.rises, reading.owners).max(axis=1)
    for index, (rise, owners) in enumerate(zip(played.rises, reading.owners, strict=True)):
        candidates = tuple(name for line in likeliest(owners, len(owners)) if (name := names[line]))
        named = names[reading.settled[index]] is not None
        pile = played.piles[index]
        question = VideoQuestion("owner", candidates, (index,), pile, time=rise.landed_at, at=piles[pile].at)
        yield Risk(1 - float(sure[index]) * named, question)


def pile_risks(seen: Observed) -> Iterator[Risk]:
    likely = seen.centre.likely
    for pile in seen.centre.piles:
        index = likely.index(pile) if pile in likely else None
        question = VideoQuestion(
            "pile", pile=index, counts=likeliest(pile.heights), time=pile.tops[-1].first, at=pile.at
        )
        yield Risk(1 - float(pile.heights[pile.growth.height * (pile in likely)]), question)


def stack_risks(sorting: Sorting, reading: RoundReading, names: Sequence[str | None]) -> Iterator[Risk]:
    for index, line in enumerate(reading.lines):
        count = reading.counts.of(index)
        stacks = [stack for stack in sorting.stacks if stack.deck == line.deck]
        stack = max(stacks, key=lambda stack: stack.cards, default=None)
        who = (name,) if (name := names[index]) else ()
        time, at = (stack.last, stack.at) if stack else (None, None)
        question = VideoQuestion("centre", who, counts=likeliest(count), time=time, at=at)
        yield Risk(1 - float(count[reading.counts.best[index]]), question)


def blitz_risks(played: Played, reading: RoundReading, names: Sequence[str | None]) -> Iterator[Risk]:
    for line, name in zip(reading.lines, names, strict=True):
        if name and line.left is not None and line.seat is not None and (pile := played.blitz_piles[line.seat]):
            question = VideoQuestion(
                "leftovers", (name,), counts=likeliest(line.left), at=pile.spot.at if pile.spot else None
            )
            yield Risk(1 - float(line.left.max()), question)


def seat_risks(played: Played, reading: RoundReading, names: Sequence[str | None]) -> Iterator[Risk]:
    unsure = [line for line in reading.lines if line.player and (line.seat_chance < 0.99 or line.seat is None)]
    for line, name in zip(reading.lines, names, strict=True):
        if line.seat is not None and name and line.player and line.player.degrees is None:
            seat = played.seats[line.seat]
            others = [other.player.name for other in unsure if other.player and other is not line]
            at = seat.rows[0].at if seat.rows else seat.shoulder
            yield Risk(1 - line.seat_chance, VideoQuestion("seat", (name, *others), at=at, degrees=seat.degrees))


def worth_asking(risks: Sequence[Risk], sure: float) -> list[Risk]:
    """The fewest whose answers leave the rest sure."""
    risks = sorted(risks, key=lambda risk: risk.chance)
    rest = np.cumprod([1 - risk.chance for risk in risks])
    return [risk for risk, chance in zip(risks, rest, strict=True) if chance < sure][::-1] or risks[-1:]


def warnings_for(asked: Sequence[Risk], seen: Observed, to_picture: ToPicture) -> Iterator[Doubt]:
    def of(kind: str) -> list[VideoQuestion]:
        return [risk.question for risk in asked if risk.question.kind == kind]

    def places(questions: Sequence[VideoQuestion]) -> tuple[Point, ...]:
        return to_picture([question.at for question in questions if question.at])

    if plays := tuple(sorted(question.plays[0] for question in of("owner"))):
        message = f"The camera isn't sure who played {counted(len(plays), 'card')}. Say who, or count the backs."
        yield Doubt(Code.UNKNOWN_PLAYER, message, plays)
    for question in of("pile"):
        pile = next(
            pile for pile in seen.centre.piles if (pile.at, pile.tops[-1].first) == (question.at, question.time)
        )
        name, where = f"the {COLOURS[pile.growth.colour]} pile", places([question])
        if 1 - pile.chance > 1 - pile.growth.heights.max():
            yield Doubt(Code.UNSURE_PILE, f"Check whether {name} is a Dutch Pile or a player's own.", places=where)
        else:
            yield Doubt(Code.UNSURE_FACE, f"Check that {name} ends at {pile.growth.height}.", places=where)
    if stacks := of("centre"):
        whose = listed([question.players[0] if question.players else "no known deck" for question in stacks])
        message = f"Count the centre cards of {whose} by hand, as the camera didn't see each one land."
        yield Doubt(Code.UNSURE_DEAL, message, places=places(stacks))
    if blitz := of("leftovers"):
        whose = listed([question.players[0] for question in blitz])
        message = f"Count the Blitz cards that {whose} had left, as the camera didn't see each one go."
        yield Doubt(Code.UNSURE_BLITZ, message, places=places(blitz))
    if seats := of("seat"):
        who = listed(dict.fromkeys(name for question in seats for name in question.players))
        message = f"The camera isn't sure where {who} sat, as it didn't see enough of their backs. Give their seats."
        yield Doubt(Code.UNKNOWN_SEAT, message, places=places(seats))


def misplays(seen: Observed, to_picture: ToPicture) -> Iterator[Doubt]:
    """A card that is plainly read and lies still is no misreading, and not in a hand."""
    for pile in seen.centre.likely:
        name = f"the {COLOURS[pile.growth.colour]} pile"
        for top in pile.growth.strays:
            lay_s = min(top.last, seen.ended_at, seen.centre.gathered_at) - top.first
            stays = top is pile.tops[-1]
            if top.is_face and top.belief.max() > PLAINLY_READ and lay_s > LASTING_S * (2 if stays else 0.4):
                what = f"didn't belong on {name}, and isn't counted" if stays else f"was taken back from {name}"
                yield Doubt(Code.MISPLAY, f"{_called(top)} {what}.", places=to_picture([pile.at]), needs_review=stays)


def film_doubts(seen: Observed, played: Played, doubtful: bool, confirmed: bool) -> Iterator[Doubt]:
    """`confirmed` says that the witnesses agree on the centre cards, whatever the film lacks."""
    if seen.began_late:
        message = "The video began after the first cards had been laid, so any number of them may be missing."
        yield Doubt(Code.VIDEO_BEGAN_LATE, message, needs_review=not confirmed)
    if seen.ended_early and not confirmed:
        message = f"The video ended while cards were being {'played' if seen.phase == 'play' else 'sorted'}"
        yield Doubt(Code.VIDEO_CUT_SHORT, f"{message}, so this may be only the round so far.")
    sorted_from = seen.sorting.first
    began = min(seen.centre.first_play, sorted_from) - LONG_GAP_S
    gaps = [gap for gap in seen.gaps if gap.time > began]
    if any(isinstance(gap, CameraLost) for gap in gaps):
        message = "The camera or the light changed too much to follow. Check the counts."
        yield Doubt(Code.CAMERA_MOVED, message, needs_review=not confirmed)
    unfinished = seen.phase in ("play", "sorting") and any(gap.time > seen.ended_at - 0.5 for gap in gaps)
    backs, plays = sum(seen.sorting.backs.values()), len(played.rises)
    hurried = plays > MOST_PLAYS_PER_S * (seen.centre.last_play - seen.centre.first_play + 5) > 0
    if hurried or backs > MOST_BACKS_PER_S * (seen.sorting.last - sorted_from + 2) > 0:
        message = (
            "The cards move too quickly to follow, as in a time-lapse. Check the counts, and film at normal speed."
        )
        yield Doubt(Code.VIDEO_GAP, message, needs_review=not confirmed)
    elif cuts := [gap for gap in gaps if isinstance(gap, Cut)]:
        message = f"A piece of the video is missing at {_clock(cuts[0].time)}, as if the recording was paused or cut"
        yield Doubt(Code.VIDEO_GAP, f"{message}, so cards may have been missed.", needs_review=not confirmed)
    elif gaps := [gap for gap in gaps if not isinstance(gap, CameraLost)]:
        grave = doubtful or unfinished or any(gap.time - gap.since > LONG_GAP_S for gap in gaps)
        message = "The video skipped while cards were moving, so some may have been missed."
        yield Doubt(Code.VIDEO_GAP, message + " Check the counts." * grave, needs_review=grave and not confirmed)


def _called(top: Top) -> str:
    colour, below = divmod(int(top.belief.argmax()), TOP_NUMBER)
    return f"The {COLOURS[colour]} {below + 1} at {_clock(top.first)}"


def _clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
