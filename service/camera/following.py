"""Gives a camera's frames to the video driver, and its rounds to the game."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from math import inf

from blitzcam.game.doubts import Code
from blitzcam.game.errors import BlitzcamError, SourceError
from blitzcam.game.rounds import PlayerScore
from blitzcam.game.rules import PRINTED_RULES
from blitzcam.game.swaps import Swap
from blitzcam.service.camera.asking import Asking
from blitzcam.service.camera.delivery import Delivery
from blitzcam.service.camera.designs import Designs, change_decks
from blitzcam.service.camera.film import Film, Jpeg
from blitzcam.service.camera.journal import CameraSetting, Entry, Journal, NewTracker, Restarted, Seen
from blitzcam.service.camera.late_taps import add_late_answer, add_late_tap
from blitzcam.service.camera.lookout import Lookout
from blitzcam.service.camera.playback import RESTARTED, Playback
from blitzcam.service.camera.retracing import is_all_filmed, retraced, retraced_from
from blitzcam.service.camera.scenes import (
    Action,
    Alert,
    CameraScene,
    CameraSight,
    FilmMoment,
    Pin,
    SeatQuestion,
    Stacks,
)
from blitzcam.service.errors import RefusalError
from blitzcam.service.storage.database import Database
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.rounds.estimating import presumed_caller
from blitzcam.vision.rounds.results import FollowedRound
from blitzcam.vision.rounds.shown_rounds import is_played
from blitzcam.vision.table import UNKNOWN_DECK
from blitzcam.vision.tracking.events import Gap

log = logging.getLogger(__name__)

_SHOWN_AT_ONCE = (Code.MISPLAY, Code.CAMERA_MOVED, Code.VIDEO_GAP, Code.VIDEO_BEGAN_LATE, RESTARTED)


class Following:
    """One thread at a time may use it."""

    longest_backlog_s = 180.0
    """A whole round, which a slow computer then catches up with during the shuffle."""

    def __init__(self, database: Database, game: str, film: Film, first: CameraSetting | None = None) -> None:
        """Without `first`, it goes on from the journal in the film's folder."""
        self._database, self._game, self._film = database, game, film
        self._journal = Journal(film.folder)
        if first:
            self._journal.append(first)
        self._playback = Playback(self._journal.entries())
        self.delivery = Delivery(database, game, film)
        self._rules = PRINTED_RULES
        self._shown: CameraScene | None = None
        self._unseated: dict[int, tuple[FollowedRound, Swap]] = {}
        """By number, the rounds that went up with a seat or a swap in question, as they were then."""
        self._asking = Asking(database, game)
        self.lookout, self._designs = self._new_lookout(), Designs(database, game)
        self._last_played: FollowedRound | None = None
        """The last round that has ended whose play was seen from this place."""

    @property
    def setting(self) -> CameraSetting:
        return self._playback.setting

    @property
    def time(self) -> float:
        """Of the last frame that was followed."""
        return self._playback.time

    @property
    def under_way(self) -> bool:
        return self._playback.under_way

    @property
    def rounds(self) -> int:
        return self._playback.rounds

    @property
    def film_needed_from(self) -> float:
        """For a restart, and for the rounds that aren't in a review yet. A recording has its file."""
        starts = [retraced_from(self._playback), *(ended.followed.began_at for ended in self._playback.ended)]
        return min(starts) if self.setting.is_live else inf

    def assign(self, device: str | None) -> None:
        self._change(device=device)

    def restart(self) -> None:
        """The next frames are of another camera, or of this one placed anew, so the seats may lie elsewhere."""
        self._record(Action(action="unseat"))
        self.lookout, self._last_played = self._new_lookout(), None
        self._asking.place(self._playback)
        if self._playback.follower.tracker:
            self._forget_tracker()

    def recover(self, frames_of: Callable[[Iterable[Jpeg]], Iterable[Frame]], filmed_until: float) -> None:
        """After a restart. `frames_of` decodes the film, and may raise to give up: nothing has been changed then."""
        entries, since, until = self._journal.entries(), retraced_from(self._playback), self.time
        if is_all_filmed(entries, since, (frame.time for frame in self._film.frames(since, until))):
            entries, playback = retraced(entries, since, frames_of(self._film.frames(since, until)))
            self._journal.rewrite(entries)
            self._playback = playback
        else:
            self._forget_tracker()
        self._record(Restarted(at=filmed_until))

    def see(self, frame: Frame) -> None:
        entries = self._playback.see(frame)
        for entry in entries:
            self._journal.append(entry)
        if self.lookout.decks != self._decks:
            self.lookout = self._new_lookout()
        events = [event for entry in entries if isinstance(entry, Seen) for event in entry.events]
        if shown := self.lookout.see(frame, events):
            self._playback.follower.refresh()
            if self.lookout.still:
                self._designs.see(self.lookout.still, self.setting.members, may_ask=self._may_ask)
            if self.lookout.is_low is not None and self._played is None:
                self._change(mode="count" if self.lookout.is_low else "follow")
            for entry in self._asking.entries_for(self._playback, shown):
                self._record(entry)

    def check_size(self, source: str) -> None:
        """Raises SourceError, and forgets the round, if the cards are too small to read."""
        try:
            self._playback.follower.check_size(source)
        except SourceError:
            self._record(Action(action="again"))
            raise

    def note_gap(self, seconds: float, since: float | None = None) -> None:
        """After the last frame, by default. The tracker would learn of that one only from a frame after it."""
        since = self.time if since is None else since
        self._record(Seen(self.time, [Gap(time=since + seconds, since=since)]))

    def act(self, action: Action) -> None:
        self._playback.follower.refresh()
        if action.action == "play-on":
            self._play_on(action.draft)
        elif action.action == "left" and self._is_delivered(action.round):
            with self._database.writing() as db:
                add_late_tap(db, self._game, self._film.id, action)
        elif action.action in ("answer", "too-late") and action.round not in (None, self.rounds):
            self.settle()
            with self._database.writing() as db:
                add_late_answer(db, self._game, self._film.id, action)
        elif action.player and action.player not in {score.name for score in self._playback.so_far.players}:
            raise RefusalError(409, "changed-elsewhere", "That player isn't in this round.")
        elif action.action in ("answer", "too-late"):
            self._record(self._asking.told(self._playback, action))
        elif action.action in ("claim", "design"):
            self._claim(action)
        elif action.action == "swap":
            with self._database.writing() as db:
                change_decks(db, self._game, self._swap_question() or {})
        elif action.action in ("end", "stop") and action.round in (None, self.rounds):
            self._end(action)
        elif action.action in ("left", "seat", "unseat", "no-swap") or action.round in (None, self.rounds):
            self._record(action)

    def settle(self, is_closing: bool = False) -> None:
        """Write what has been seen, and learn what has been done to the game meanwhile.

        A round that goes up with a seat or a swap in question is kept here, and scored again with the answer.
        One that has to wait in its review anyway waits for the answer first.
        """
        self._journal.flush()
        ended = self._playback.ended
        for each in list(ended):
            is_asked = self._playback.seat_question(each.followed) and not self.delivery.is_overtaken(each.number)
            lacks_a_seat = not is_closing and (each.swap or is_asked)
            if each.number not in self._unseated:
                is_new = not self.delivery.has_taken(each.number)
                if lacks_a_seat and is_new and not each.may_be_saved:
                    break
                self.delivery.take(each)
                self._asking.note_end(each)
                self._designs.note_end(each.followed)
                if self.setting.mode != "count" and is_played(each.followed):
                    self._last_played = each.followed
                if lacks_a_seat and is_new:
                    self._unseated[each.number] = each.followed, each.swap
            elif not lacks_a_seat:
                if (each.followed, each.swap) != self._unseated[each.number]:
                    self.delivery.take_seated(each)
                del self._unseated[each.number]
            if each.number not in self._unseated:
                ended[:] = [other for other in ended if other is not each]
        self._asking.write()
        game = self.delivery.put_up()
        self._asking.learn(game, self.delivery.place_of(self.rounds))
        if not (self.under_way or ended or None in game.unsaved):
            self._designs.give_out()
        self._rules = game.rules
        self._change(members=game.playing)
        self._journal.flush()

    def close(self) -> None:
        self.settle(is_closing=True)
        self._journal.path.unlink()

    def scene(self) -> CameraScene:
        playback, followed = self._playback, self._playback.so_far
        step = playback.shown.step
        counts = {score.name: score.centre for score in followed.players} | playback.typed_centre
        seen_left = {score.name: score.blitz_left for score in followed.players if score.blitz_left is not None}
        presumed = presumed_caller(followed, playback.typed_left)
        left = seen_left | playback.shown_left | playback.typed_left | ({presumed: 0} if presumed else {})
        unowned = followed.backs.get(UNKNOWN_DECK, 0) if followed.backs else sum(not p.player for p in followed.plays)
        is_count = self.setting.mode == "count"
        is_after_play = self.under_way and (is_count or step not in ("deal", "play"))
        alerts = [d.code for d in followed.warnings if d.needs_review and d.code in _SHOWN_AT_ONCE]
        has_old_cards = bool(playback.shown.old_cards) and not self._asking.has_used_old_cards
        self._shown = CameraScene(
            step=step,
            sight=self._sight(),
            stacks=self._stacks(),
            asked=self._asking.questions(playback),
            sliding=self._asking.sliding(playback),
            film=self._film.id,
            round=self.rounds,
            under_way=self.under_way,
            spots=self._spots(followed),
            alerts=[Alert(code=code) for code in alerts + ["old-cards"] * has_old_cards],
            counts=counts,
            cards=sum(counts.values()) + unowned,
            total=followed.pile_total,
            left=left,
            unseen=[player for player in counts if is_after_play and (is_count or player not in seen_left)],
            points={player: self._points(player, counts[player], left[player]) for player in counts if player in left},
            caller=next((player for player in left if left[player] == 0 and player != presumed), None),
            seat=self._seat_question(),
            design=self._designs.question(self.setting.members, self._film.id) if self._may_ask else None,
            swap=self._swap_question() if self._may_ask else None,
            seated=bool(playback.seats),
            saved=self.delivery.last_saved,
            resumable=self.delivery.place_of(playback.rounds) if playback.last_end else None,
        )
        return self._shown

    @property
    def _may_ask(self) -> bool:
        """About the decks, which can change only between rounds."""
        return self.setting.is_live and not self.under_way

    @property
    def _played(self) -> FollowedRound | None:
        """The latest round whose play was seen from this place."""
        followed = self._playback.so_far
        return followed if self.setting.mode != "count" and is_played(followed) else self._last_played

    @property
    def _decks(self) -> list[str | None]:
        return list(self.setting.decks.values())

    def _new_lookout(self) -> Lookout:
        return Lookout(self._decks)

    def _sight(self) -> CameraSight:
        advice = [] if self.under_way else self.lookout.advice
        if self.setting.mode == "count":
            return CameraSight(view="low", advice=advice)
        if played := self._played:
            hidden = [score.name for score in played.players if score.blitz_left is None]
            return CameraSight(view="play", hidden=hidden, advice=advice)
        return CameraSight(
            view="nothing" if self.lookout.is_low is None and not self.under_way else "above", advice=advice
        )

    def _stacks(self) -> Stacks | None:
        if not (showing := self._playback.shown.so_far.showing):
            return None
        return Stacks(
            clear=[player for player, stack in showing.stacks.items() if stack.is_clear],
            unclear=[player for player, stack in showing.stacks.items() if stack.is_slid_out and not stack.is_clear],
            awaited=[] if showing.is_whole else showing.awaited,
            unclaimed=[Pin(at=stack.at, cards=stack.cards) for stack in showing.unclaimed],
        )

    def _points(self, player: str, centre: int, left: int) -> int:
        never_negative = any(member.never_negative for member in self.setting.members if member.id == player)
        return PlayerScore(player, None, centre, left, self._rules, never_negative=never_negative).points

    def _is_delivered(self, rounds_before: int | None) -> bool:
        ended = self._playback.ended_after(rounds_before)
        return rounds_before not in (None, self.rounds) and (not ended or ended.number in self._unseated)

    def _claim(self, action: Action) -> None:
        if not action.player:
            self._designs.decline()
        elif action.action == "design":
            self._designs.learn(action.at, action.player, action.deck)
        elif action.round in (None, self.rounds):
            self._record(action)
            stack = self._playback.shown.showing.stacks.get(action.player)
            # The stack counts whether or not its design can be learned.
            with suppress(BlitzcamError, RefusalError):
                if stack and not stack.faces:
                    self._designs.learn(action.at, action.player, action.deck)

    def _forget_tracker(self) -> None:
        self._record(NewTracker(after=self.time))
        self._playback.follower.resume()

    def _end(self, action: Action) -> None:
        try:
            self._record(action)
        except Exception:
            log.exception("A round could not be ended, and is set aside with its last counts.")
            self.settle(is_closing=True)
            if self._shown and self._shown.under_way and self._shown.round == self.rounds:
                self.delivery.set_aside(self._shown.counts, self._shown.left)
            self._record(Action(action="again"))

    def _change(self, **parts: object) -> None:
        if (setting := self.setting.model_copy(update=parts)) != self.setting:
            self._record(setting)

    def _record(self, entry: Entry) -> None:
        # In this order, an entry that raises is never read back.
        self._playback.apply(entry)
        # A note takes its time from the frame before it.
        self._journal.append(Seen(self.time, []))
        self._journal.append(entry)

    def _play_on(self, draft: str | None) -> None:
        taken_back = self._playback.last_end
        if not (taken_back and draft and draft == self.delivery.place_of(self.rounds)):
            raise RefusalError(409, "not-resumable", "That round can no longer be taken up again.")
        self.delivery.check_open(draft)
        # This entry changes what earlier ones mean, so they are read back.
        self._journal.append(taken_back)
        before, self._playback = self._playback, Playback(self._journal.entries())
        self._playback.follower.tracker, self._playback.time = before.follower.tracker, before.time
        self._journal.flush()
        self.delivery.withdraw(draft)

    def _spots(self, followed: FollowedRound) -> list[Pin]:
        return [
            Pin(
                at=self._playback.plane.in_picture(spot.at),
                dutch=spot.kind == "dutch",
                player=spot.player,
                cards=spot.cards,
            )
            for spot in followed.spots
            if spot.place is not None and spot.kind != "row"
        ]

    def _swap_question(self) -> dict[str, str | None] | None:
        return next((ended.swapped_decks for ended in self._playback.ended if ended.swap), None)

    def _seat_question(self) -> SeatQuestion | None:
        playback = self._playback
        # Nobody can answer in mid-play, and the sorting may tell.
        for followed, plane in ((ended.followed, ended.plane) for ended in playback.ended):
            if (asked := playback.seat_question(followed)) and asked.degrees is not None:
                time = min(inf if asked.time is None else asked.time, followed.ended_at)
                moment = FilmMoment(film=self._film.id, time=time, at=plane.in_picture(asked.at or (0, 0)))
                return SeatQuestion(degrees=asked.degrees, players=asked.players, moment=moment)
        return None
