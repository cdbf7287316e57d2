"""The phases of a round, one after another: deal, play, "Blitz!", gathering, sorting, and the next round.

Events only add to the history. About once a second, if a phase may have ended, the round is read afresh from it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from blitzcam.game.cards import BLITZ_PILE_SIZE
from blitzcam.game.rounds import Phase
from blitzcam.vision.rounds.centre import IN_FLIGHT_S, SURE_LOGIT, Centre, find_centre
from blitzcam.vision.rounds.history import LASTING_S, History, SeenPile
from blitzcam.vision.rounds.play import blitz_time, read_play
from blitzcam.vision.rounds.relocation import find_again, refit
from blitzcam.vision.rounds.rows import TableRow
from blitzcam.vision.rounds.seats import KnownPlayer
from blitzcam.vision.rounds.sorting import Sorting, read_sorting
from blitzcam.vision.rounds.tops import Top
from blitzcam.vision.tracking.events import CameraLost, Emptied, Event, Gap, Landed, Millimetres, PlaneFitted, Showed

Mode = Literal["follow", "watch", "count"]

READ_EVERY_S = {"deal": 1.0, "play": 0.45, "blitz": 1.5, "gathering": 2.0, "sorting": 1.0, "leftovers": 1.0}
LULL_S = 1.2
"""With no card moved for this long, the play may be over."""
QUICKEST_BLITZ_CARD_S = 1.0
"""A Blitz Pile loses its cards no quicker than this."""
CLEARED_SHARE = 0.6
"""Of the piles or the stacks, which are gone when they count as cleared away."""
CLEARED_S = 2.0
"""They must stay away for this long, or they were only slid."""
SORTED_S = 3.0
"""With no card sorted for this long, a sorting that has reached the piles' total is over."""
NEARLY_SORTED_S = 10.0
"""And one that has come within a few cards of it."""
ABANDONED_S = 60.0
"""After the play, a round waits this long for any sign of its sorting."""
FINDING_AGAIN_S = 1.5
"""After the camera has moved, the cards have shown again by then."""
FORGETTING_S = 300.0
"""What has vanished is kept for this long when no round is under way."""
STILL_GOING_S = 1.5
"""A video that ends this soon after a card was played or sorted may have ended before the last."""
FEWEST_CARDS = 3
FEWEST_UNPLAYED = 15
"""In a sorting whose play wasn't seen, at a table where play is. Fewer are a shuffle."""


@dataclass(frozen=True)
class Observed:
    """What was seen of one round."""

    phase: Phase
    centre: Centre
    sorting: Sorting
    leftovers: Sorting | None
    began_at: float
    blitz_at: float | None
    ended_at: float
    view: tuple[Millimetres, ...]
    gaps: tuple[Gap | CameraLost, ...]
    backs: tuple[tuple[Millimetres, Top], ...]
    """Every back that was seen, and where."""
    ended_early: bool = False
    """The video ended while cards were still being played or sorted."""

    @property
    def began_late(self) -> bool:
        """Cards had been played or sorted before the video began."""
        joined = self.centre.joined_late and self.centre.is_played
        return joined or any(stack.looks[0].since < 0 for stack in self.sorting.likely)

    @property
    def has_cards(self) -> bool:
        return self.centre.first_play < math.inf or bool(self.sorting.backs)


@dataclass
class _Progress:
    began_at: float
    """Its faces are those laid after this."""
    sorted_from: float
    phase: Phase = "deal"
    blitz_at: float | None = None
    blitz_noticed_at: float = -math.inf
    earliest_blitz: float = -math.inf
    centre: Centre | None = None
    """Kept once the piles have been gathered, as any later faces are the next round's."""
    cleared_at: float = math.inf
    stacks: frozenset[int] = frozenset()
    """The places of the likely ones."""
    next_rows: tuple[TableRow, ...] = ()
    sorting: Sorting | None = None
    """Kept while the leftovers are dealt."""
    losses: list[CameraLost] = field(default_factory=list)


class Rounds:
    def __init__(self, mode: Mode, players: Sequence[KnownPlayer] = (), then_leftovers: bool = False) -> None:
        self.mode, self.players, self._then_leftovers = mode, players, then_leftovers
        self._history, self._round = History(), _Progress(-math.inf, -math.inf)
        self._now = self._read_at = self._moved_at = self._forgot_at = 0.0
        self._alert_until = 0.0
        """Until then, the deal or the play may be ending."""
        self._plays_are_seen = False
        self._lost: tuple[CameraLost, list[Event]] | None = None

    @property
    def phase(self) -> Phase:
        return self._round.phase

    def read(self, events: Sequence[Event], time: float) -> list[Observed]:
        """Takes a frame's events, and gives the round that they end, if it had any cards."""
        self._now = time
        for event in events:
            self._add(event)
        if self._lost and time > self._lost[0].time + FINDING_AGAIN_S:
            self._find_again()
        alert = self.phase not in ("deal", "play") or time < self._alert_until
        lull = self.phase == "play" and LULL_S < time - self._moved_at < LULL_S + 1
        if self._lost or time < self._read_at + READ_EVERY_S[self.phase] or not (alert or lull):
            self._forget_the_idle_table()
            return []
        ended = self._after_the_play(self._round.centre) if self._round.centre else self._until_the_gathering()
        self._read_at = time
        return ended

    def so_far(self) -> Observed:
        current = self._round
        centre = current.centre or self._centre(current.blitz_at)
        latest = self._sorting(centre)
        sorting, leftovers = (current.sorting, latest) if current.sorting else (latest, None)
        gaps: tuple[Gap | CameraLost, ...] = tuple(gap for gap in self._history.gaps if gap.time > current.began_at)
        gaps += tuple(current.losses)
        began_at = max(current.began_at, 0.0)
        view, backs = self._history.view, self._history.backs(current.began_at)
        return Observed(
            current.phase, centre, sorting, leftovers, began_at, current.blitz_at, self._now, view, gaps, backs
        )

    def finish(self) -> list[Observed]:
        """Ends the round now."""
        self._find_again()
        if self.phase == "play":
            self._round.blitz_at = self._blitz_time(self._centre(None), lull=True)
        return [replace(seen, ended_early=self._is_going_on(seen)) for seen in self._end(self._now)]

    def next_step(self) -> None:
        """Ends the sorting of the centre. What is sorted next are the leftover Blitz cards."""
        seen, current = self.so_far(), self._round
        current.phase, current.centre, current.sorting = "leftovers", seen.centre, seen.sorting
        current.sorted_from = current.cleared_at = self._now

    def _add(self, event: Event) -> None:
        if isinstance(event, CameraLost):
            self._find_again()
            self._lost = event, []
            self._round.losses.append(event)
        elif isinstance(event, Gap):
            self._history.gaps.append(event)
            self._moved_at = max(self._moved_at, event.time)
        elif self._lost:
            self._lost[1].append(event)
        elif isinstance(event, PlaneFitted):
            refit(self._history, event)
        else:
            place = self._history.lying.get(event.place)
            self._history.add(event)
            if isinstance(event, Showed):
                self._showed(self._history.lying[event.place].pile, event)
            elif isinstance(event, Emptied) and place and not place.pile.places:
                self._emptied(place.pile)
            elif isinstance(event, Landed) and event.probability > 0.5 and place:
                self._alert(LULL_S, self.phase == "deal" or self._now > self._moved_at + 3 * LULL_S)
                if event.place in self._round.stacks:
                    self._read_at = self._now + LASTING_S  # The sorting goes on.

    def _showed(self, pile: SeenPile, shown: Showed) -> None:
        if pile.tops[-1].shown is shown and pile.tops[-1].is_face:
            self._moved_at = self._now
            self._alert(2 * LASTING_S, self.phase == "deal" and pile.growth.logit > 0)

    def _emptied(self, pile: SeenPile) -> None:
        if self.phase != "play" or not pile.tops[0].is_face:
            return
        faces = [[top for top in each.tops if top.is_face] for each in pile.spot.piles]
        size = min((player.blitz_pile for player in self.players), default=BLITZ_PILE_SIZE)
        # A Blitz Pile's last card is about to show elsewhere, once the hand has left it.
        may_be_blitz = 0.6 * size <= sum(map(len, faces)) <= 2 * size and len(faces[-1]) >= min(size - 1, 2)
        self._alert(IN_FLIGHT_S, may_be_blitz and sum(map(bool, faces)) < 3)
        self._alert(LASTING_S / 2, pile.lasted and pile.growth.logit > (1 if len(faces) == 1 else SURE_LOGIT))

    def _alert(self, seconds: float, warranted: bool) -> None:
        if warranted:
            self._alert_until = max(self._alert_until, self._now + seconds)

    def _forget_the_idle_table(self) -> None:
        if self.phase == "deal" and self._now > self._forgot_at + FORGETTING_S:
            self._forgot_at = self._now
            self._history.forget(self._now - FORGETTING_S)

    def _find_again(self) -> None:
        if not self._lost:
            return
        (lost, events), self._lost = self._lost, None
        firsts = {event.place: event for event in events[::-1] if isinstance(event, Showed)}
        looks = {look.place: look for look in find_again(self._history, lost, list(firsts.values()))}
        self._add(Gap(lost.time, lost.since))
        for event in events:
            if isinstance(event, PlaneFitted):
                self._history.view = event.view
            else:
                self._add(looks[event.place] if isinstance(event, Showed) and event is firsts[event.place] else event)

    def _centre(self, blitz_at: float | None) -> Centre:
        over_at = math.inf if blitz_at is None else blitz_at + IN_FLIGHT_S
        return find_centre(self._history, self._round.began_at, self._now, over_at, is_blitz=blitz_at is not None)

    def _until_the_gathering(self) -> list[Observed]:
        current, now = self._round, self._now
        centre = self._centre(None)
        if not centre.is_played:
            return self._without_a_play(centre)
        may_have_ended = current.blitz_at is None and now > current.earliest_blitz
        went_on = current.blitz_at is not None and centre.last_sure_play > current.blitz_at + IN_FLIGHT_S
        lull = now > self._moved_at + LULL_S
        if may_have_ended or went_on:
            current.blitz_at, current.blitz_noticed_at = self._blitz_time(centre, lull), now
        elif current.blitz_at is not None and self._read_at == current.blitz_noticed_at < self._moved_at:
            # A Post Pile's gap may have passed for the Blitz Pile's, and been filled since.
            current.blitz_at = max(current.blitz_at, self._blitz_time(centre, lull) or -math.inf)
        centre = centre if current.blitz_at is None else self._centre(current.blitz_at)
        gathering = centre.gathered_at < math.inf
        current.phase = "gathering" if gathering else "play" if current.blitz_at is None else "blitz"
        cleared = centre.cleared >= CLEARED_SHARE and now > centre.gathered_at + 1.5 * CLEARED_S
        may_be_sorting = centre.last_play + 2 * SORTED_S < now < self._alert_until + 2
        fewest_sorted = 2 * FEWEST_CARDS if gathering else FEWEST_UNPLAYED
        if cleared or (may_be_sorting and sum(self._sorting(centre).backs.values()) > fewest_sorted):
            current.centre, current.cleared_at, current.phase = centre, now, "gathering"
            return self._end(now) if self.mode == "watch" else []
        return self._end(now) if current.blitz_at is not None and now > self._moved_at + ABANDONED_S else []

    def _without_a_play(self, centre: Centre) -> list[Observed]:
        current, sorting = self._round, self._sorting(centre)
        # Where other faces are being laid, a lone 1 may be the first card of a row.
        begun = centre.last_sure_play > -math.inf or (centre.first_play < math.inf and not centre.others)
        current.phase = "play" if begun else "deal"
        current.blitz_at = None
        if len(sorting.backs) > 1 and sum(sorting.backs.values()) >= FEWEST_CARDS:
            # Faces that were laid since then are the sorter's.
            current.centre = find_centre(self._history, current.began_at, self._now, sorting.first - LASTING_S)
            current.phase, current.cleared_at = "sorting", self._now
        return []

    def _after_the_play(self, centre: Centre) -> list[Observed]:
        current, now, following = self._round, self._now, None
        if self._moved_at > max(current.cleared_at, self._read_at - 2 * LASTING_S):
            following = find_centre(self._history, current.cleared_at, now)
            current.next_rows = following.rows
        sorting = self._sorting(centre)
        next_began = following is not None and _is_a_new_round(following, sorting)
        if current.phase == "leftovers":
            return self._with_the_leftovers(sorting, next_began)
        if not centre.is_played and not sorting.backs:
            self._round = _Progress(current.began_at, current.sorted_from, losses=current.losses)  # It was a deal.
            self._alert(LULL_S, warranted=True)
            return []
        if next_began:
            return self._end(current.cleared_at)
        current.phase = "sorting" if sorting.backs else "gathering"
        current.stacks = frozenset(place.number for stack in sorting.likely for place in stack.places)
        total, backs = centre.cards, sum(sorting.backs.values())
        if self._is_cleared(sorting) and backs > total / 2:
            return self._end_the_sorting()
        # Stacks that lie apart aren't taken for the sorting until they hold half of the cards, which may take minutes.
        dealt = self._backs_dealt(centre) if centre.is_played and not sorting.backs else sorting
        quiet_s = now - max(dealt.last, centre.gathered_at if centre.gathered_at < now else current.cleared_at)
        waiting_s = (
            SORTED_S if backs == total else NEARLY_SORTED_S if abs(backs - total) <= FEWEST_CARDS else ABANDONED_S
        )
        waits = self.mode != "follow" or self._awaits_leftovers or not total
        return [] if waits or quiet_s < (waiting_s if backs else ABANDONED_S) else self._end(now)

    def _with_the_leftovers(self, dealt: Sorting, next_began: bool) -> list[Observed]:
        """They may never be dealt, and the next round's play may be out of view."""
        cleared_at = self._round.cleared_at
        if max(dealt.backs.values(), default=0) > self._largest_blitz_pile + 1:
            # It is the next round's sorting.
            ended = [replace(seen, leftovers=None) for seen in self._end(cleared_at)]
            self._round.sorted_from = cleared_at
            return ended
        over = next_began or self._is_cleared(dealt) or self._now > max(dealt.last, cleared_at) + ABANDONED_S
        return self._end(cleared_at if next_began else self._now) if over else []

    @property
    def _awaits_leftovers(self) -> bool:
        """Not where the players' own piles were followed."""
        centre = self._round.centre
        return self._then_leftovers and not (self.mode == "follow" and centre and centre.rows and centre.is_played)

    @property
    def _largest_blitz_pile(self) -> int:
        return max((player.blitz_pile for player in self.players), default=BLITZ_PILE_SIZE)

    def _sorting(self, centre: Centre) -> Sorting:
        current = self._round
        if self.mode == "watch":
            return Sorting()
        if current.phase == "leftovers":
            return read_sorting(self._history, current.sorted_from)
        sorting = self._backs_dealt(centre)
        cards, decks = sum(sorting.backs.values()), len(sorting.backs)
        if centre.is_played:
            # A few backs here and there are in the players' hands.
            is_sorting = decks > 1 and (sorting.lies_together or cards > centre.cards / 2)
        elif self._plays_are_seen and self.mode == "follow":
            is_sorting = False
        else:
            fewest = FEWEST_UNPLAYED if self._plays_are_seen or (centre.rows and self.mode == "follow") else 1
            # A finished pile's 10 comes out of the pack face up too, but by itself, and is turned at once.
            faces_laid = self._history.faces_lying(since=sorting.first, now=self._now) > 1
            is_deal = (
                sorting.may_be_blitz_piles(self._largest_blitz_pile, self._rows(centre), faces_laid)
                if decks > 1
                else self.mode == "follow"
            )
            is_sorting = cards >= fewest and not is_deal
        return sorting if is_sorting and any(stack.cards > 1 for stack in sorting.likely) else Sorting()

    def _backs_dealt(self, centre: Centre) -> Sorting:
        over_at = min(centre.gathered_at - LASTING_S, centre.last_play + LASTING_S)
        return read_sorting(self._history, over_at if centre.is_played else self._round.sorted_from, self._rows(centre))

    def _rows(self, centre: Centre) -> tuple[TableRow, ...]:
        """Piles that are being gathered as the video begins may pass for a row."""
        return (*centre.rows * (centre.is_played or self.mode == "follow"), *self._round.next_rows)

    def _is_going_on(self, seen: Observed) -> bool:
        playing = seen.phase == "play" and seen.blitz_at is None
        last = self._moved_at if playing else (seen.leftovers or seen.sorting).last
        return self._now < last + STILL_GOING_S

    def _is_cleared(self, sorting: Sorting) -> bool:
        by = self._now - CLEARED_S + 0.5
        return sorting.cleared(by) >= CLEARED_SHARE and sorting.last < by

    def _blitz_time(self, centre: Centre, lull: bool) -> float | None:
        if not centre.rows or centre.joined_late:
            return None
        played = read_play(centre, self.players, self._history.view, None, self._history.backs(self._round.began_at))
        time, fewest = blitz_time(played, self.players, lull)
        self._round.earliest_blitz = self._now + QUICKEST_BLITZ_CARD_S * (fewest - 1)
        if time is None or centre.last_sure_play > time + IN_FLIGHT_S:
            return None
        # Whatever was played before it was noticed counts.
        return max(time, min(centre.last_play, centre.gathered_at) - IN_FLIGHT_S)

    def _end_the_sorting(self) -> list[Observed]:
        if not self._awaits_leftovers:
            return self._end(self._now)
        self.next_step()
        return []

    def _end(self, next_began_at: float) -> list[Observed]:
        seen = self.so_far()
        self._history.forget(next_began_at)
        self._round = _Progress(next_began_at, self._now)
        self._alert(LULL_S, warranted=True)
        if seen.has_cards:
            self._plays_are_seen = seen.centre.is_played and not seen.centre.joined_late
        return [seen] * seen.has_cards


def _is_a_new_round(following: Centre, sorting: Sorting) -> bool:
    """A pack that is held face up shows each gathered pile in its order too, but then every card goes to a stack."""
    grown = (pile for pile in following.likely if pile.growth.last_logit > 2 * SURE_LOGIT)
    played = sum(rise.by > sorting.last for pile in grown for rise in pile.rises)
    return len(following.rows) > 1 or played >= FEWEST_CARDS
