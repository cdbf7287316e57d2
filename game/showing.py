"""The stacks that the players slide out for the camera in one round, together or in turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from math import dist, inf

FEWEST_TO_BEGIN = 5
"""Cards in one stack, or in all. An untidy stack can pass for three that were slid out."""
MOST_MISREAD = 2
"""A stack that has shrunk by more is being gathered up."""
SAME_FACES_SHARE = 0.65
"""Of the faces of one stack, in their order. Two players' stacks have many of the same, but not in one order."""
SAME_PLACE_SHARE = 0.06
"""Of the picture."""

Shares = tuple[float, float]
"""A point, in shares of the picture's width and height."""


@dataclass(frozen=True)
class ShownStack:
    deck: str | None
    """None if no back of a known deck shows."""
    cards: int
    fewer: int
    more: int
    """By how many the reading itself doubts `cards`, each way."""
    at: Shares
    is_slid_out: bool
    """False for a stack that lies squared up, or is a single card."""
    faces: tuple[str, ...] = ()
    """From end to end, which tells one stack that lies face up from another."""

    @property
    def is_clear(self) -> bool:
        return self.is_slid_out and not (self.fewer or self.more)


@dataclass(frozen=True)
class Shown:
    """A reading of the whole table at rest."""

    time: float
    stacks: tuple[ShownStack, ...]
    pile_total: int
    """Of the face-up piles."""
    is_sure: bool


@dataclass
class Showing:
    decks: Mapping[str, str | None]
    """By player."""
    stacks: dict[str, ShownStack] = field(default_factory=dict)
    """By player."""
    unclaimed: list[ShownStack] = field(default_factory=list)
    """Those that lie there now, and show nobody's back."""
    pile_total: int = 0
    is_total_sure: bool = False
    changed_at: float = -inf
    fullest_at: float = -inf
    """When the most cards lay there at once."""
    _lying: set[str] = field(default_factory=set)
    """The players whose stacks have been in every reading since they were taken."""
    _most_cards: int = 0

    @property
    def has_begun(self) -> bool:
        return bool(self.stacks or self.unclaimed)

    @property
    def awaited(self) -> list[str]:
        return [player for player in self.decks if not (player in self.stacks and self.stacks[player].is_slid_out)]

    @property
    def is_whole(self) -> bool:
        """A player may have too few cards to slide out, which only the piles' total tells."""
        cards = sum(stack.cards for stack in self.stacks.values())
        return bool(self.stacks) and (not self.awaited or (cards == self.pile_total and not self.unclaimed))

    def was_taken_away(self, player: str) -> bool:
        """Whether their stack was read with no doubt, and has gone since."""
        return player in self.stacks and self.stacks[player].is_clear and player not in self._lying

    def add(self, shown: Shown) -> None:
        # Piles that shrink are being picked up.
        if not self.has_begun and (shown.pile_total, shown.is_sure) > (self.pile_total, self.is_total_sure):
            self.pile_total, self.is_total_sure = shown.pile_total, shown.is_sure
        slid = [stack for stack in shown.stacks if stack.is_slid_out]
        if not self.has_begun and sum(stack.cards for stack in slid) < FEWEST_TO_BEGIN:
            return
        before, seen, self.unclaimed = dict(self.stacks), self._by_player(shown.stacks), []
        for player, stack in seen:
            if player is None and stack.is_slid_out:
                self.unclaimed.append(stack)
            elif player and self._is_better(player, stack):
                self.stacks[player] = stack
                self._lying.add(player)
        self._lying &= {player for player, _ in seen}
        self._give_the_last()
        if slid and (cards := sum(stack.cards for stack in slid)) >= self._most_cards:
            self._most_cards, self.fullest_at = cards, shown.time
        if self.unclaimed or _counts(before) != _counts(self.stacks):
            self.changed_at = shown.time

    def claim(self, at: Shares, player: str, time: float) -> None:
        """Nothing happens if that stack has gone."""
        if stack := next((stack for stack in self.unclaimed if dist(stack.at, at) < SAME_PLACE_SHARE), None):
            self.unclaimed.remove(stack)
            self.stacks[player], self.changed_at = stack, time
            self._lying.add(player)
            self._give_the_last()

    def _give_the_last(self) -> None:
        """With others still to come, a guess would swap two scores and leave their total as it is."""
        if len(self.unclaimed) == len(self.awaited) == 1:
            player, stack = self.awaited[0], self.unclaimed[0]
            if stack.faces or not self.decks[player]:
                self.stacks[player] = self.unclaimed.pop()
                self._lying.add(player)

    def _by_player(self, stacks: Sequence[ShownStack]) -> list[tuple[str | None, ShownStack]]:
        """A long stack may be slid out in two rows. Beside one that is, a squared stack is the player's stock."""
        own: dict[str, list[ShownStack]] = {}
        nobodys: list[tuple[str | None, ShownStack]] = []
        for stack in stacks:
            if player := self._owner(stack):
                own.setdefault(player, []).append(stack)
            else:
                nobodys.append((None, stack))
        return [*((player, _joined(rows)) for player, rows in own.items()), *nobodys]

    def _owner(self, stack: ShownStack) -> str | None:
        by_deck = (player for player, deck in self.decks.items() if deck and deck == stack.deck)
        claimed = (player for player, old in self.stacks.items() if _is_same(old, stack, player in self._lying))
        return next(by_deck, None) or next(claimed, None)

    def _is_better(self, player: str, new: ShownStack) -> bool:
        old = self.stacks.get(player)
        if old is None or not old.is_slid_out:
            return old is None or new.is_slid_out or new.cards > old.cards
        if not new.is_slid_out:
            return False
        if player in self._lying and new.cards > old.cards:
            return True
        # Once a clear stack has been taken away, the next of that deck is the player's other cards.
        may_be_it = not old.is_clear or (player in self._lying and new.is_clear and new.cards == old.cards)
        return may_be_it and new.cards >= old.cards - max(old.fewer, MOST_MISREAD)


def _joined(rows: Sequence[ShownStack]) -> ShownStack:
    slid = [row for row in rows if row.is_slid_out] or rows
    cards, fewer, more = (sum(getattr(row, part) for row in slid) for part in ("cards", "fewer", "more"))
    return replace(slid[0], cards=cards, fewer=fewer, more=more)


def _is_same(old: ShownStack, new: ShownStack, is_lying: bool) -> bool:
    if old.faces and new.faces:
        matches = (SequenceMatcher(None, old.faces, faces).ratio() for faces in (new.faces, new.faces[::-1]))
        return max(matches) >= SAME_FACES_SHARE
    is_alike = (old.deck, old.cards, old.faces) == (new.deck, new.cards, new.faces)
    return is_alike and is_lying and dist(old.at, new.at) < SAME_PLACE_SHARE


def _counts(stacks: Mapping[str, ShownStack]) -> dict[str, int]:
    return {player: stack.cards for player, stack in stacks.items()}
