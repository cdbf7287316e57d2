"""From the evidence of a round to its scores and warnings. Every way of scoring ends here.

The page has a copy for working offline, `service/static/js/review/scoresheet.js`. Both must pass the cases in
`tests/game/scoresheet_cases.json`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from blitzcam.game.doubts import Code, Doubt
from blitzcam.game.evidence import Count, Evidence
from blitzcam.game.players import FEWEST_PLAYERS, MOST_PLAYERS, Player
from blitzcam.game.rounds import PlayerScore, VideoScore, score_fault
from blitzcam.game.rules import Rules
from blitzcam.game.words import counted, listed

_SETTLED_BY_THE_TOTAL = frozenset({Code.UNSURE_FACE, Code.UNSURE_PILE, Code.UNSURE_CARD, Code.MAYBE_MISSED})
_ABOUT_A_FORGOTTEN_PLAYER = frozenset({Code.UNKNOWN_DECK, Code.UNOWNED_DECK})

_ADVICE = {
    "photo": {
        "short": "Look for a covered card, or spread them out and take another photo.",
        "over": "Look for a card that wasn't in the centre, or a pile that the photo missed.",
        "unchecked": "Without a photo of the piles, a card that is wholly covered goes unnoticed.",
        "absent": "Check the deck, and that no photo is missing.",
        "leftovers": ", so 0 is assumed. Type them, or add a photo of them.",
    },
    "video": {
        "short": "Count the stacks by hand.",
        "over": "Count the stacks by hand, and check the piles.",
        "unchecked": "The piles weren't seen, so a card that the camera missed goes unnoticed.",
        "absent": "Check the deck, and that no stack is missing.",
        "leftovers": ". Type them, or deal them after the centre cards.",
    },
}


@dataclass(frozen=True)
class SheetRow:
    """One player's line on the scoresheet. A number is None until it is typed or seen."""

    player: Player
    centre: int | None
    blitz_left: int | None
    typed_points: int | None
    rules: Rules

    @property
    def points(self) -> int | None:
        known = self.typed_points is not None or None not in (self.centre, self.blitz_left)
        return self.score.points if known else None

    @property
    def score(self) -> PlayerScore:
        """With 0 for a number that isn't known."""
        player, counts = self.player, (self.centre or 0, self.blitz_left or 0)
        return PlayerScore(player.name, player.deck, *counts, self.rules, self.typed_points, player.never_negative)

    @property
    def video_score(self) -> VideoScore:
        return VideoScore(self.player.name, self.player.deck, self.centre or 0, self.blitz_left, self.rules)


@dataclass(frozen=True)
class Scoresheet:
    rows: tuple[SheetRow, ...]
    """In the order of the players."""
    warnings: tuple[Doubt, ...]
    """The evidence's own doubts that still stand, then those about the numbers."""


def score_round(evidence: Evidence) -> Scoresheet:
    """Typed numbers win over the backs, and the backs over the plays. It never raises: a miscount is a warning."""
    rows = tuple(_row(evidence, player) for player in evidence.players)
    total = _centre_total(evidence, rows)
    agreed = evidence.piles is not None and evidence.piles.total == total
    warnings = (
        *_standing_doubts(evidence, agreed),
        *_impossibilities(evidence, rows),
        *_ending_doubts(evidence, rows),
        *(() if agreed else _total_doubts(evidence, rows, total)),
    )
    return Scoresheet(rows, warnings)


def _row(evidence: Evidence, player: Player) -> SheetRow:
    def number(typed: Mapping[str, int], seen: Count | None) -> int | None:
        return typed.get(player.name, seen.cards.get(player.name, 0) if seen else None)

    if player.name in evidence.typed_points:
        return SheetRow(player, None, None, evidence.typed_points[player.name], evidence.rules)
    centre = number(evidence.typed_centre, evidence.backs or evidence.plays)
    return SheetRow(player, centre, number(evidence.typed_left, evidence.leftovers), None, evidence.rules)


def _centre_total(evidence: Evidence, rows: Sequence[SheetRow]) -> int | None:
    if any(row.centre is None for row in rows):
        return None
    seen = evidence.backs or evidence.plays
    # Someone who types over the camera's count has included the cards that it gave to nobody.
    unowned = seen.unowned if seen and not evidence.typed_centre else 0
    return sum(row.centre or 0 for row in rows) + unowned


def _standing_doubts(evidence: Evidence, agreed: bool) -> list[Doubt]:
    def unless_typed(seen: Count | None, typed: Mapping[str, int]) -> list[Doubt]:
        names = {player.name for player in evidence.players}
        unused = bool(names) and names <= {*typed, *evidence.typed_points}
        doubts = seen.doubts if seen else ()
        return [doubt for doubt in doubts if not unused or doubt.code in _ABOUT_A_FORGOTTEN_PLAYER]

    centre = unless_typed(evidence.backs or evidence.plays, evidence.typed_centre)
    if agreed:
        centre = [doubt for doubt in centre if doubt.code != Code.SIMILAR_PHOTOS]
    # The plays are the piles' own cards, so that the two agree proves nothing.
    independent = evidence.backs is not None or evidence.plays is None
    confirmed = agreed and independent and not any(doubt.needs_review for doubt in centre)
    piles = [
        replace(doubt, needs_review=False) if confirmed and doubt.code in _SETTLED_BY_THE_TOTAL else doubt
        for doubt in (evidence.piles.doubts if evidence.piles else ())
    ]
    return [*centre, *piles, *unless_typed(evidence.leftovers, evidence.typed_left)]


def _impossibilities(evidence: Evidence, rows: Sequence[SheetRow]) -> Iterator[Doubt]:
    for row in rows:
        if fault := score_fault(row.score, row.player.blitz_pile):
            yield Doubt(Code.IMPOSSIBLE_SCORE, fault)
    # Backs of too few decks are a miscount, but a seat that has not played yet is none.
    if evidence.backs and rows and not FEWEST_PLAYERS <= len(rows) <= MOST_PLAYERS:
        message = f"This round has {counted(len(rows), 'player')}, but a game has {FEWEST_PLAYERS} to {MOST_PLAYERS}."
        yield Doubt(Code.PLAYER_COUNT, f"{message} Name each player and their deck.")


def _ending_doubts(evidence: Evidence, rows: Sequence[SheetRow]) -> Iterator[Doubt]:
    """One Blitz Pile ends empty. Another ending is news to nobody if it was typed, but a camera may have miscounted."""
    missing = [row.player.name for row in rows if row.blitz_left is None and row.typed_points is None]
    if missing and evidence.needs_leftovers:
        message = f"No leftover Blitz cards were given for {listed(missing)}{_ADVICE[evidence.medium]['leftovers']}"
        yield Doubt(Code.MISSING_LEFTOVERS, message)
    if not rows or any(row.blitz_left is None for row in rows):
        return
    finishers = [row.player.name for row in rows if row.blitz_left == 0]
    seen = not set(finishers or (row.player.name for row in rows)) <= set(evidence.typed_left)
    if not finishers:
        message = "Everyone has Blitz cards left. That is right only if the round stalled."
        yield Doubt(Code.NO_BLITZ, message, needs_review=seen)
    elif len(finishers) > 1:
        message = f"{listed(finishers)} have no Blitz cards left. That is right only if they finished together."
        yield Doubt(Code.SEVERAL_BLITZES, message, needs_review=seen)


def _total_doubts(evidence: Evidence, rows: Sequence[SheetRow], total: int | None) -> Iterator[Doubt]:
    """For counts that the piles don't confirm."""
    advice, piles = _ADVICE[evidence.medium], evidence.piles
    if piles and total is not None:
        found = f"{counted(total, 'back')} {'was' if total == 1 else 'were'} found"
        what_next = advice["short" if total < piles.total else "over"]
        yield Doubt(Code.COUNT_MISMATCH, f"The piles hold {counted(piles.total, 'card')}, but {found}. {what_next}")
    if not evidence.backs:
        return
    if not piles:
        yield Doubt(Code.UNCHECKED_TOTAL, advice["unchecked"], needs_review=False)
    if absent := [row.player.name for row in rows if row.centre == 0 and row.player.name not in evidence.typed_centre]:
        yield Doubt(Code.NO_CENTRE_CARDS, f"No centre card was found for {listed(absent)}. {advice['absent']}")
