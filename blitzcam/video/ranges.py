"""Between what bounds each number may lie, where it isn't sure."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from blitzcam.game.cards import DECK_SIZE
from blitzcam.game.doubts import Code
from blitzcam.game.estimates import Range
from blitzcam.game.scoresheet import SheetRow
from blitzcam.game.witnesses import Verdict, Witness
from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.lines import ScoreLine
from blitzcam.vision.rounds.reading import RoundReading
from blitzcam.vision.rounds.results import FollowedRound, Ranges, ranges_of

TAIL = 0.005
"""The chance that is left out at each end of a count's distribution."""
SURE_SEAT = 0.99

_PART_UNSEEN = frozenset(
    {Code.VIDEO_GAP, Code.VIDEO_BEGAN_LATE, Code.VIDEO_CUT_SHORT, Code.DAMAGED_VIDEO, Code.CAMERA_MOVED}
)


def centre_ranges(
    rows: Sequence[SheetRow],
    reading: RoundReading,
    names: Sequence[str | None],
    witnesses: Sequence[Witness],
    agreed: bool,
) -> Iterator[Range]:
    """By row. Unless the witnesses `agreed`, each is out by a card at least, and holds what any of them says."""
    given = sum(row.centre or 0 for row in rows)
    totals = [each.cards if isinstance(each.cards, int) else sum(each.cards.values()) for each in witnesses]
    fewer, more = min([given - 1, *totals]) - given, max([given + 1, *totals]) - given
    by_backs = any(witness.kind == "sorting" for witness in witnesses)
    for row in rows:
        name, cards = row.player.name, row.centre or 0
        lines = _lines_of(name, reading.lines, names, by_seat=not by_backs)
        values = [cards, *(bound for line in lines for bound in _bounds(reading.counts.of(line)))]
        if not agreed:
            said = (each.cards.get(name, 0) for each in witnesses if not isinstance(each.cards, int))
            values += [cards + fewer, cards + more, *said]
        yield _within(values, max(cards, DECK_SIZE))


def blitz_ranges(
    rows: Sequence[SheetRow], reading: RoundReading, names: Sequence[str | None], verdicts: Mapping[str, Verdict]
) -> Iterator[Range | None]:
    """By row."""
    for row in rows:
        name, cards = row.player.name, row.blitz_left
        if cards is None or verdicts[name].is_sure:
            yield None if cards is None else (cards, cards)
            continue
        counts = (reading.lines[line].left for line in _lines_of(name, reading.lines, names, by_seat=True))
        bounds = (bound for count in counts if count is not None for bound in _bounds(count))
        yield _within([cards - 1, cards + 1, *bounds], max(cards, row.player.blitz_pile))


def allowing_for_the_unseen(scored: FollowedRound) -> FollowedRound:
    """Where a part of the round wasn't filmed, any cards may have moved in it. Only the finished piles bound them."""
    if not any(doubt.needs_review and doubt.code in _PART_UNSEEN for doubt in scored.warnings):
        return scored
    missing = DECK_SIZE
    if scored.pile_total and scored.phase not in ("deal", "play"):
        missing = scored.pile_total - sum(player.centre for player in scored.players)
    centre, left = list[Range](), list[Range | None]()
    for player in scored.players:
        sure_left = None if player.blitz_left is None else (player.blitz_left, player.blitz_left)
        old = scored.ranges.get(player.name) or Ranges((player.centre, player.centre), sure_left, None)
        centre.append((old.centre[0], max(old.centre[1], min(player.centre + missing, DECK_SIZE))))
        left.append((0, old.blitz_left[1]) if old.blitz_left and old.blitz_left != sure_left else sure_left)
    return replace(scored, ranges=ranges_of(scored.players, centre, left))


def _lines_of(name: str, lines: Sequence[ScoreLine], names: Sequence[str | None], by_seat: bool) -> list[int]:
    """What was counted `by_seat` may be that of anyone else whose seat is in doubt."""
    own = [index for index, each in enumerate(names) if each == name]
    unsure = [index for index, line in enumerate(lines) if line.seat is None or line.seat_chance < SURE_SEAT]
    return unsure if by_seat and set(own) & set(unsure) else own


def _bounds(count: Array) -> list[int]:
    return list(np.searchsorted(count.cumsum(), [TAIL, 1 - TAIL]).tolist())


def _within(values: Sequence[int], most: int) -> Range:
    return max(min(values), 0), min(max(values), most)
