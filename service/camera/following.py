"""Follow, Watch and Count: gives frames to the video driver, and its rounds to the game."""

from math import inf

import numpy as np

from blitzcam.game.doubts import Code
from blitzcam.game.rules import PRINTED_RULES
from blitzcam.service.camera.delivery import Delivery
from blitzcam.service.camera.film import Film
from blitzcam.service.camera.journal import SQUARE_MM, Entry, Journal, NewTracker, Plane, Seen, Setting
from blitzcam.service.camera.playback import Playback
from blitzcam.service.camera.scenes import Action, Alert, Moment, Scene, SeatQuestion, Spot, Way
from blitzcam.service.errors import RefusalError
from blitzcam.service.storage.database import Database
from blitzcam.video.results import FollowedRound
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.table import UNKNOWN_DECK
from blitzcam.vision.tracking.events import Gap, PlaneFitted

_SHOWN_AT_ONCE = (Code.MISPLAY, Code.CAMERA_MOVED, Code.VIDEO_GAP)


class Following:
    """One thread at a time may use it."""

    longest_backlog_s = 180.0
    """A whole round, which a slow computer then catches up with during the shuffle."""

    def __init__(self, database: Database, game: str, film: Film, first: Setting | None = None) -> None:
        """Without `first`, it goes on from the journal in the film's folder."""
        self._film = film
        self._journal = Journal(film.folder)
        if first:
            self._journal.append(first)
        self._playback = Playback(self._journal.entries())
        self._delivery = Delivery(database, game, film)
        self._rules = PRINTED_RULES

    @property
    def setting(self) -> Setting:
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

    def assign(self, device: str | None, way: Way | None = None) -> None:
        self._change(device=device, mode=way or self.setting.mode)

    def restart(self) -> None:
        """The next frames are of another camera, or of this one placed anew, so the seats may lie elsewhere."""
        self._record(Action(action="unseat"))
        if self._playback.follower.tracker:
            self.forget_tracker()

    def forget_tracker(self) -> None:
        self._record(NewTracker(after=self.time))

    def see(self, frame: Frame) -> None:
        playback = self._playback
        follower, before = playback.follower, (playback.follower.phase, playback.rounds)
        seen = Seen(frame.time, list(follower.track(frame)))
        if follower.tracker and any(isinstance(event, PlaneFitted) for event in seen.events):
            self._record(Plane(corners=(np.array(follower.tracker.to_picture(SQUARE_MM)) / frame.size).tolist()))
        playback.apply(seen)
        # Time alone can end a phase.
        if seen.events or before != (follower.phase, playback.rounds):
            self._journal.append(seen)

    def note_gap(self, seconds: float, since: float | None = None) -> None:
        """After the last frame, by default. The tracker would learn of that one only from a frame after it."""
        since = self.time if since is None else since
        self._record(Seen(self.time, [Gap(time=since + seconds, since=since)]))

    def act(self, action: Action) -> None:
        if action.action == "play-on":
            self._play_on(action.draft)
        elif action.player and action.player not in {score.name for score in self._so_far.players}:
            raise RefusalError(409, "changed-elsewhere", "That player isn't in this round.")
        elif action.action in ("seat", "unseat") or action.round in (None, self.rounds):
            self._record(action)

    def settle(self, is_closing: bool = False) -> None:
        """Write what has been seen, and learn what has been done to the game meanwhile.

        A round waits for the answer to a question about a seat, which settles many of its plays at once.
        """
        self._journal.flush()
        ended = self._playback.ended
        while ended:
            is_held = not is_closing and self._playback.seat_question(ended[0].followed)
            if is_held and not self._delivery.has_taken(ended[0].number):
                break
            self._delivery.take(ended[0])
            del ended[0]
        game = self._delivery.save_sure_rounds()
        self._rules = game.rules
        self._change(members=game.playing)
        self._journal.flush()

    def close(self) -> None:
        self.settle(is_closing=True)
        self._journal.path.unlink()

    def scene(self) -> Scene:
        playback, followed = self._playback, self._so_far
        step = playback.follower.phase
        counts = {score.name: score.centre for score in followed.players}
        seen_left = {score.name: score.blitz_left for score in followed.players if score.blitz_left is not None}
        left = seen_left | playback.typed_left
        unowned = followed.backs.get(UNKNOWN_DECK, 0) if followed.backs else sum(not p.player for p in followed.plays)
        is_count = self.setting.mode == "count"
        is_after_play = self.under_way and (is_count or step not in ("deal", "play"))
        return Scene(
            way=self.setting.mode,
            step=step,
            round=self.rounds,
            under_way=self.under_way,
            spots=self._spots(followed),
            alerts=[Alert(code=d.code) for d in followed.warnings if d.needs_review and d.code in _SHOWN_AT_ONCE],
            counts=counts,
            cards=sum(counts.values()) + unowned,
            sorted_cards=sum(followed.backs.values()),
            total=followed.pile_total,
            left=left,
            unseen=[player for player in counts if is_after_play and (is_count or player not in seen_left)],
            points={player: self._rules.points(counts[player], left[player]) for player in counts if player in left},
            caller=next((player for player in left if left[player] == 0), None),
            seat=self._seat_question(),
            seated=bool(playback.seats),
            saved=self._delivery.last_saved,
            resumable=self._delivery.draft_of(playback.rounds) if playback.last_end else None,
        )

    @property
    def _so_far(self) -> FollowedRound:
        return self._playback.follower.so_far()

    def _change(self, **parts: object) -> None:
        if (setting := self.setting.model_copy(update=parts)) != self.setting:
            self._record(setting)

    def _record(self, entry: Entry) -> None:
        # In this order, an entry that raises is never read back.
        self._playback.apply(entry)
        self._journal.append(entry)

    def _play_on(self, draft: str | None) -> None:
        taken_back = self._playback.last_end
        if not (taken_back and draft and draft == self._delivery.draft_of(self.rounds)):
            raise RefusalError(409, "not-resumable", "That round can no longer be taken up again.")
        self._delivery.check_open(draft)
        # This entry changes what earlier ones mean, so they are read back.
        self._journal.append(taken_back)
        before, self._playback = self._playback, Playback(self._journal.entries())
        self._playback.follower.tracker, self._playback.time = before.follower.tracker, before.time
        self._journal.flush()
        self._delivery.withdraw(draft)

    def _spots(self, followed: FollowedRound) -> list[Spot]:
        return [
            Spot(
                at=self._playback.plane.in_picture(spot.at),
                dutch=spot.kind == "dutch",
                player=spot.player,
                cards=spot.cards,
            )
            for spot in followed.spots
            if spot.place is not None and spot.kind != "row"
        ]

    def _seat_question(self) -> SeatQuestion | None:
        playback = self._playback
        rounds = [(ended.followed, ended.plane) for ended in playback.ended]
        # Nobody can answer in mid-play, and the sorting may tell. Only Watch looks at none.
        if self.setting.mode == "watch" and self.under_way:
            rounds.append((self._so_far, playback.plane))
        for followed, plane in rounds:
            if (asked := playback.seat_question(followed)) and asked.degrees is not None:
                time = min(inf if asked.time is None else asked.time, followed.ended_at)
                moment = Moment(film=self._film.id, time=time, at=plane.in_picture(asked.at or (0, 0)))
                return SeatQuestion(degrees=asked.degrees, players=asked.players, moment=moment)
        return None
