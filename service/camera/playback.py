"""The video driver as a journal's entries leave it. An entry acts alike whether it is new or read back."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import inf

import numpy as np

from blitzcam.decks import known_decks
from blitzcam.game.doubts import Code, Doubt
from blitzcam.game.estimates import Part
from blitzcam.game.provisional import Told
from blitzcam.game.showing import Showing, Shown
from blitzcam.game.swaps import Seats, Swap, is_same_seat, swap_between
from blitzcam.service.camera.journal import (
    SQUARE_MM,
    CameraSetting,
    Entry,
    NewTracker,
    PlaneCorners,
    Restarted,
    Seen,
    TakenBack,
)
from blitzcam.service.camera.scenes import Action
from blitzcam.service.storage.saved import Member
from blitzcam.video.following import Follower
from blitzcam.video.setup import Setup
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.rounds.estimating import presumed_caller, told_centre
from blitzcam.vision.rounds.results import FollowedRound, VideoQuestion
from blitzcam.vision.rounds.shown_rounds import ShownRound, ShownRounds
from blitzcam.vision.rounds.spread_scores import with_stacks
from blitzcam.vision.tracking.events import CameraLost, Gap, PlaneFitted

UNNOTICED_ROUND_S = 10.0
"""A round may have gone on for this long before it is seen to have begun."""
RESTARTED = "restarted"
"""The code of a warning about a gap that a restart of the service made."""

_RESTART_MESSAGE = "blitzcam was restarted during this round, so cards may have been missed. Check the counts."
_NO_PLANE = PlaneCorners(corners=((0.5, 0.5), (0.55, 0.5), (0.55, 0.6), (0.5, 0.6)))
"""Until the tracker has seen a card."""


@dataclass
class EndedRound:
    number: int
    """Counts from 1, those that were taken back included, and is the same whenever the journal is read back."""
    followed: FollowedRound
    follower: Follower
    setting: CameraSetting
    plane: PlaneCorners
    typed_left: dict[str, int]
    may_be_saved: bool
    """False if the camera was stopped in it, or it is of a recording."""
    lost_to_restart: bool
    showing: Showing | None = None
    told: dict[tuple[str, Part], Told] = field(default_factory=dict)
    swap: Swap = field(default_factory=dict)
    """Until the players have said whether it was one."""

    @property
    def swapped_decks(self) -> dict[str, str | None]:
        """Of the players who may have swapped."""
        return {each.id: each.deck for each in _swapped(self.setting.members, self.swap) if each.id in self.swap}

    def take_as_swapped(self, seats: Seats) -> None:
        """`seats` are the players' own."""
        self.setting = self.setting.model_copy(update={"members": _swapped(self.setting.members, self.swap)})
        if self.showing:
            heirs = {old: new for new, old in self.swap.items()}
            stacks = {heirs.get(player, player): stack for player, stack in self.showing.stacks.items()}
            self.showing = replace(self.showing, decks=self.setting.decks, stacks=stacks)
        self.follower, self.swap = Follower(_setup(self.setting, seats)), {}
        self.followed = with_stacks(self.follower.rescore(self.followed), self.showing, self.plane.on_table)

    def checked(self, pile_total: int | None) -> FollowedRound:
        """Against the players' taps, and a photo's total. Its Blitz cards left are still those that the camera saw."""
        followed = self.followed
        if self.typed_left or pile_total is not None or self.showing:
            seen_left = {score.name: score.blitz_left for score in followed.players}
            followed = self.follower.rescore(followed, self.typed_left, pile_total)
            players = tuple(replace(score, blitz_left=seen_left.get(score.name)) for score in followed.players)
            followed = replace(followed, players=players)
        return with_cause(with_stacks(followed, self.showing, self.plane.on_table, pile_total), self.lost_to_restart)


class Playback:
    def __init__(self, entries: Sequence[Entry], later: Sequence[Entry] = ()) -> None:
        """The first entry is a `CameraSetting`. `later` ones aren't applied yet, but may take back an end."""
        if not (entries and isinstance(entries[0], CameraSetting)):
            raise ValueError("The journal has lost its beginning.")
        self.setting = entries[0]
        self.plane, self.time = _NO_PLANE, 0.0
        self.seats: dict[str, float] = {}
        self.ended: list[EndedRound] = []
        """Those that haven't been taken from here yet."""
        self.typed_left: dict[str, int] = {}
        self.told: dict[tuple[str, Part], Told] = {}
        self.last_end: TakenBack | None = None
        """The entry that would take back the last round's end, if a tap made it while a camera was filming."""
        self.rounds = self._ends = 0
        self.fresh_at = 0.0
        """When the last round ended, or the tracker began."""
        self.dealt_at = 0.0
        """The last time at which the round had not begun."""
        self._restarted_at = self._restart_gap_at = -inf
        self._unnamed_seats: list[float] = []
        self._last_seats: Seats = {}
        """In the last round that showed any and left no doubt, from this place of the camera."""
        self._taken_back = {entry.end for entry in (*entries, *later) if isinstance(entry, TakenBack)}
        self._start_anew()
        for entry in entries:
            self.apply(entry)

    @property
    def so_far(self) -> FollowedRound:
        """Until a card is played, the faces that lay there from the start may be the players' own, and don't count."""
        followed = with_cause(with_stacks(*self.shown.so_far, self.plane.on_table), self._lost_to_restart)
        if self.shown.step != "deal" or any(play.player for play in followed.plays):
            return followed
        spots = tuple(spot for spot in followed.spots if spot.kind != "dutch")
        return replace(followed, plays=(), piles=(), pile_total=None, spots=spots)

    @property
    def typed_centre(self) -> dict[str, int]:
        return told_centre(self.told, self.so_far)

    @property
    def shown_left(self) -> dict[str, int]:
        return {each.player: cards for each in self.told.values() if (cards := each.estimate.by_its_row)}

    @property
    def under_way(self) -> bool:
        followed = self.so_far
        return bool(followed.plays or any(followed.backs.values()))

    @property
    def _lost_to_restart(self) -> bool:
        return self._restart_gap_at > self.dealt_at - UNNOTICED_ROUND_S

    def ended_after(self, rounds: int | None) -> EndedRound | None:
        """The round that followed so many others, if it is still here."""
        return next((ended for ended in self.ended if ended.number - 1 == rounds), None)

    def see(self, frame: Frame) -> list[Entry]:
        """Follows it, and returns the entries that will do the same when they are read back."""
        follower, before = self.follower, (self.follower.phase, self.rounds)
        seen = Seen(frame.time, list(follower.track(frame)))
        entries: list[Entry] = []
        if follower.tracker and any(isinstance(event, PlaneFitted) for event in seen.events):
            entries.append(
                PlaneCorners(corners=(np.array(follower.tracker.to_picture(SQUARE_MM)) / frame.size).tolist())
            )
        for entry in (*entries, seen):
            self.apply(entry)
        # Time alone can end a phase.
        return [*entries, seen] if seen.events or before != (follower.phase, self.rounds) else []

    def seat_question(self, followed: FollowedRound) -> VideoQuestion | None:
        for question in followed.questions:
            degrees = question.degrees if question.kind == "seat" else None
            if degrees is not None and not any(is_same_seat(degrees, other) for other in self._unnamed_seats):
                return question
        return None

    def swap_in(self, followed: FollowedRound) -> Swap:
        """A round that shows no seats is taken to have gone as the last."""
        if followed.seats:
            return swap_between(self._last_seats, followed.seats)
        return self.ended[-1].swap if self.ended and self._last_seats else {}

    def apply(self, entry: Entry) -> None:
        if not isinstance(entry, Seen):
            self.follower.refresh()
        match entry:
            case Seen():
                self._read(entry)
            case CameraSetting():
                self.setting = entry
                for ended in self.ended:
                    if ended.swap and ended.swapped_decks.items() <= entry.decks.items():
                        ended.take_as_swapped(self._last_seats)
                self._follow_as_set()
            case PlaneCorners():
                self.plane = entry
            case NewTracker():
                self.fresh_at = self.time
            case Restarted():
                self._restarted_at = entry.at
            case Shown():
                self.shown.show(entry)
            case Told():
                self.told[entry.player, entry.part] = entry
                if entry.part == "blitz_left" and entry.cards is not None:
                    self.typed_left[entry.player] = entry.cards
            case Action():
                self._obey(entry)
        if self.typed_left and self.shown.step == "leftovers":
            self._end_if_all_is_told(
                is_tap=isinstance(entry, Told) or (isinstance(entry, Action) and entry.action == "left")
            )

    def _read(self, seen: Seen) -> None:
        self.time = seen.time
        if self.shown.step == "deal":
            self.dealt_at = seen.time
        if any(isinstance(event, Gap | CameraLost) and event.since <= self._restarted_at for event in seen.events):
            self._restart_gap_at = seen.time
        if any(isinstance(event, CameraLost) for event in seen.events):
            self._last_seats = {}
        self._note_ends(self.shown.read(seen.events, seen.time))

    def _end_if_all_is_told(self, is_tap: bool) -> None:
        """Then no Blitz card is going to be sorted, and whatever is sorted next is another round's."""
        is_presumed = presumed_caller(self.shown.so_far.followed, self.typed_left) is not None
        if is_presumed or len(self.typed_left) == len(self._followed_as.members):
            # A 0 that was never shown on the keys is asked about.
            self._note_ends(self.shown.finish(), presumes=not is_tap)

    def _obey(self, told: Action) -> None:
        match told.action:
            case "next" if self.shown.step != "leftovers":
                self.shown.next_step()
            case "claim" if told.player:
                self.shown.showing.claim(told.at, told.player, self.time)
            case "take":
                self.shown.take_old_cards()
            case "end" | "stop":
                self._end_by_hand(may_be_saved=told.action == "end")
            case "again":
                self._start_anew()
            case "left" if told.player:
                ended = self.ended_after(told.round)
                (ended.typed_left if ended else self.typed_left)[told.player] = told.cards
            case "seat" if told.player:
                self._seat(told.player, told.degrees)
            case "seat":
                self._unnamed_seats.append(told.degrees)
            case "unseat":
                self.seats, self._unnamed_seats, self._last_seats = {}, [], {}
                self.follower.unseat()
            case "no-swap":
                for each in (each for each in self.ended if each.swap):
                    each.swap, self._last_seats = {}, each.followed.seats or self._last_seats

    def _end_by_hand(self, may_be_saved: bool) -> None:
        if self._ends + 1 in self._taken_back:
            self.rounds += 1
        elif rounds := self.shown.finish():
            self._note_ends(rounds, may_be_saved)
            self.last_end = TakenBack(end=self._ends + 1) if self.setting.is_live else None
        self._ends += 1

    def _seat(self, player: str, degrees: float) -> None:
        self.seats[player] = degrees
        self.follower.seat(player, degrees)
        for ended in self.ended:
            if not ended.showing and any(score.name == player for score in ended.followed.players):
                ended.follower.seat(player, degrees)
                ended.followed = ended.follower.rescore(ended.followed)

    def _note_ends(self, rounds: Sequence[ShownRound], may_be_saved: bool = True, presumes: bool = True) -> None:
        for seen, showing in rounds:
            followed = with_stacks(seen, showing, self.plane.on_table)
            self.rounds += 1
            if presumes and (caller := presumed_caller(followed, self.typed_left)):
                self.typed_left[caller] = 0
            facts = (self.follower, self._followed_as, self.plane, self.typed_left)
            verdicts = (may_be_saved and self.setting.is_live, self._lost_to_restart)
            # A round that waits in its review is looked over anyway.
            swap = self.swap_in(followed) if verdicts[0] else {}
            self._last_seats = self._last_seats if swap or not followed.seats else followed.seats
            self.ended.append(EndedRound(self.rounds, followed, *facts, *verdicts, showing, self.told, swap))
            self._begin_a_round()
        if rounds:
            self._follow_as_set()

    def _follow_as_set(self) -> None:
        """Other players wait for the end of the round."""
        if self.follower.mode != self.setting.mode:
            self.follower.mode = self.setting.mode
        if _players(self._followed_as) != _players(self.setting) and not self.under_way:
            self._start_anew()

    def _start_anew(self) -> None:
        self.follower, self._followed_as = Follower(_setup(self.setting, self.seats)), self.setting
        self.shown = ShownRounds(self.follower, self.setting.decks, self.setting.is_live)
        self._begin_a_round()

    def _begin_a_round(self) -> None:
        self.typed_left, self.last_end, self._restart_gap_at, self.fresh_at = {}, None, -inf, self.time
        self.told = {}


def _swapped(members: Sequence[Member], swap: Swap) -> tuple[Member, ...]:
    decks = {member.id: member.deck for member in members}
    return tuple(replace(member, deck=decks[swap.get(member.id, member.id)]) for member in members)


def with_cause(followed: FollowedRound, lost_to_restart: bool) -> FollowedRound:
    """The driver takes a restart for a camera that has moved, or for a video that has skipped."""
    gaps = [doubt for doubt in followed.warnings if doubt.code in (Code.CAMERA_MOVED, Code.VIDEO_GAP)]
    if not (lost_to_restart and gaps):
        return followed
    named = Doubt(RESTARTED, _RESTART_MESSAGE, needs_review=any(gap.needs_review for gap in gaps))
    return replace(followed, warnings=(*(doubt for doubt in followed.warnings if doubt not in gaps), named))


def _players(setting: CameraSetting) -> list[tuple[str, str | None, int]]:
    return [(member.id, member.deck, member.blitz_pile) for member in setting.members]


def _setup(setting: CameraSetting, seats: Seats) -> Setup:
    members, decks = setting.members, known_decks()
    return Setup(
        mode=setting.mode,
        # A taught deck may have been removed since the game began.
        players={member.id: member.deck if member.deck in decks else None for member in members},
        seats={member.id: seats[member.id] for member in members if member.id in seats},
        blitz_piles={member.id: member.blitz_pile for member in members},
        then_leftovers=setting.is_live,
    )
