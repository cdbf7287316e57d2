"""Where rounds end, when stacks may be slid out as well as followed."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import NamedTuple, Protocol

from blitzcam.game.estimates import Estimate
from blitzcam.game.rounds import Phase
from blitzcam.game.showing import Showing, Shown
from blitzcam.vision.rounds.results import FollowedRound
from blitzcam.vision.rounds.spread_scores import is_outweighed
from blitzcam.vision.tracking.events import Event, Landed

SHORTEST_ROUND_S = 45.0
"""From one round's end to the next one's stacks. Any that are slid out sooner are the last round's cards."""
SETTLED_S = 2.5
"""With every stack shown and every Blitz Pile known, a round waits this long for a better reading."""
LAST_STACK_S = 60.0
"""It waits this long for another stack, another sorted card, or the Blitz cards left."""
FEWEST_PLAYS = 8
"""Sliding stacks about can look like a few plays."""
SORTED_S = 1.0
"""With no card sorted for this long, a sorting that is within a card of the piles' total is taken to be over."""
PAUSED_S = 2.5
"""The same for one that is a few cards off, or has no total. A sorter who picks up more cards pauses for less."""
NEARLY_ALL_CARDS = 3


class RoundFollower(Protocol):
    @property
    def phase(self) -> Phase: ...
    def read(self, events: Sequence[Event], time: float) -> list[FollowedRound]: ...
    def so_far(self) -> FollowedRound: ...
    def next_step(self) -> None: ...
    def finish(self) -> list[FollowedRound]: ...


class ShownRound(NamedTuple):
    followed: FollowedRound
    showing: Showing | None = None
    """Its slid-out stacks, if they give the centre cards."""


class ShownRounds:
    """The follower takes stacks that are picked up for a round's end, and their sliding for another round."""

    def __init__(self, follower: RoundFollower, decks: Mapping[str, str | None], is_live: bool) -> None:
        """`decks` are by player. A recording may have been cut, so its rounds can follow one another at once."""
        self._follower, self._decks, self._is_live = follower, decks, is_live
        self.showing = Showing(decks)
        self.old_cards: Shown | None = None
        """The last reading, if its stacks were taken for those of the round before."""
        self._held: FollowedRound | None = None
        """The follower's round, if it has ended while stacks were being shown."""
        self._is_past_the_stacks = False
        self._time, self._sorted_at, self._ended_at = 0.0, 0.0, -inf
        self._last_stacks: dict[str, int] = {}

    @property
    def so_far(self) -> ShownRound:
        followed = self._held or self._follower.so_far()
        return ShownRound(followed, self.showing if self._has_stacks else None)

    @property
    def step(self) -> Phase:
        if not self._has_stacks:
            return self._follower.phase
        return "leftovers" if self.showing.is_whole or self._is_past_the_stacks else "sorting"

    @property
    def takes_cards_for_old(self) -> bool:
        return bool(self.old_cards) or (self._is_live and self._time < self._ended_at + SHORTEST_ROUND_S)

    def is_sorting_over(self, followed: FollowedRound) -> bool:
        if self.step == "leftovers":
            return True
        if not followed.backs or followed.stacks_at is None:
            return False
        quiet_s, total = self._time - followed.stacks_at, followed.pile_total
        if total is not None and followed.sorted_cards < total - NEARLY_ALL_CARDS:
            return False
        return quiet_s >= (SORTED_S if total is not None and abs(followed.sorted_cards - total) <= 1 else PAUSED_S)

    def read(self, events: Sequence[Event], time: float) -> list[ShownRound]:
        self._time = time
        ended = [each for followed in self._follower.read(events, time) for each in self._followed(followed)]
        if self._follower.phase != "sorting" or any(isinstance(event, Landed) for event in events):
            self._sorted_at = time
        # Stacks may never be seen to go, and the next round's cards would be counted onto them.
        if self._is_live and not self.showing.has_begun and time > self._sorted_at + LAST_STACK_S:
            return ended + self.finish()
        return ended + (self._end_the_stacks() if self._are_stacks_done() else [])

    def show(self, shown: Shown) -> None:
        is_old = self.takes_cards_for_old and shown.stacks and not is_played(self._follower.so_far())
        self.old_cards = shown if is_old else None
        if not self.old_cards:
            self.showing.add(shown)

    def take_old_cards(self) -> None:
        if self.old_cards:
            self.showing.add(self.old_cards)
            self.old_cards, self._ended_at = None, -inf

    def next_step(self) -> None:
        if self._has_stacks:
            self._is_past_the_stacks = True
        else:
            self._follower.next_step()

    def finish(self) -> list[ShownRound]:
        so_far = self.so_far
        # By now it may be following the next round's deal.
        rounds = [] if self._held and self._follower.phase in ("deal", "play") else self._follower.finish()
        if self._held or (so_far.showing and not rounds):
            return self._ended([so_far])
        return self._ended([ShownRound(each, so_far.showing if each is rounds[-1] else None) for each in rounds])

    @property
    def _has_stacks(self) -> bool:
        return self.showing.has_begun and not is_outweighed(self.showing, self._held or self._follower.so_far())

    def _followed(self, followed: FollowedRound) -> list[ShownRound]:
        if self._held:
            return self._ended([self.so_far, ShownRound(followed)]) if is_played(followed) else []
        if self._is_sorted_again(followed):
            return []
        is_sure = len(followed.witnesses) > 1 and "sorting" in followed.witnesses and not self.showing.is_whole
        if is_sure or not self.showing.has_begun or is_outweighed(self.showing, followed):
            return self._ended([ShownRound(followed)])
        self._held = followed
        return []

    def _is_sorted_again(self, followed: FollowedRound) -> bool:
        """A spread is sorted after its round has ended, since the players need their decks."""
        are_theirs = all(each.centre <= self._last_stacks.get(each.name, -2) + 1 for each in followed.players)
        return are_theirs and not is_played(followed) and self._time < self._ended_at + 2 * LAST_STACK_S

    def _are_stacks_done(self) -> bool:
        quiet_s = self._time - self.showing.changed_at
        if not (self.showing.has_begun or self._held) or quiet_s < SETTLED_S:
            return False
        if quiet_s > LAST_STACK_S:
            return True
        is_whole = self.showing.is_whole and self._has_stacks
        return is_whole and all(each.blitz_left is not None for each in self.so_far.followed.players)

    def _end_the_stacks(self) -> list[ShownRound]:
        """With no round of the follower's, a few players' stacks were something else that lay there."""
        if self._held or (self._has_stacks and 2 * len(self.showing.awaited) < len(self._decks)):
            return self.finish()
        self.showing = Showing(self._decks)
        return []

    def _ended(self, rounds: list[ShownRound]) -> list[ShownRound]:
        if rounds:
            stacks = rounds[-1].showing.stacks if rounds[-1].showing else {}
            self._ended_at, self._last_stacks = self._time, {player: stack.cards for player, stack in stacks.items()}
            self.showing, self._held, self._is_past_the_stacks = Showing(self._decks), None, False
        return rounds


def is_played(followed: FollowedRound) -> bool:
    """A round with small Blitz Piles may end after fewer plays."""
    plays = sum(play.player is not None for play in followed.plays)
    return plays >= FEWEST_PLAYS or (plays > 0 and followed.blitz_at is not None)


def is_well_known(centre: Estimate, followed: FollowedRound) -> bool:
    """A sorting by itself may have been seen only in part."""
    return not centre.is_provisional or centre.was_sure or is_played(followed)
