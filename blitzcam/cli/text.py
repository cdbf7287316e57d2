"""Results as short tables for people."""

import json
import unicodedata
from argparse import Namespace
from collections.abc import Mapping, Sequence
from dataclasses import replace

from blitzcam.as_json import Json
from blitzcam.game.doubts import Doubt
from blitzcam.game.estimates import Range
from blitzcam.game.names import printable
from blitzcam.game.rounds import PlayerScore, VideoScore
from blitzcam.game.words import counted
from blitzcam.vision.rounds.results import CountedRound, FollowedRound, Ranges, VideoRound, WatchedRound
from blitzcam.vision.table import Table

MOST_PLACES_LISTED = 6


def followed_text(scored: FollowedRound) -> str:
    return counted_text(scored) if scored.backs else watched_text(scored)


def counted_text(scored: CountedRound | FollowedRound) -> str:
    checked = scored.pile_total == scored.centre_cards
    return _video_text(scored, f"The backs match the {counted(scored.centre_cards, 'card')} in the piles. " * checked)


def watched_text(scored: WatchedRound | FollowedRound) -> str:
    return _video_text(scored, f"{counted(scored.centre_cards, 'card')} in {counted(len(scored.piles), 'pile')}. ")


def totals_text(scored: VideoRound) -> str:
    """One line. The sum comes first, because a narrow terminal cuts off the end."""
    totals = [
        f"{score.name} {score.centre}" + ("" if score.blitz_left is None else f" ({score.blitz_left} left)")
        for score in scored.players
    ]
    if (unowned := scored.centre_cards - sum(score.centre for score in scored.players)) > 0:
        totals.append(f"unknown {unowned}")
    expected = f" of {scored.pile_total}" if isinstance(scored, CountedRound) and scored.pile_total else ""
    called = "Blitz! " if isinstance(scored, FollowedRound) and scored.blitz_at is not None else ""
    line = f"{called}{counted(scored.centre_cards, 'card')}{expected}: {', '.join(totals)}"
    return printable(line.removesuffix(": "))


def cut_to(text: str, cells: int) -> str:
    while text and width(text) > cells:
        text = text[:-1]
    return text


def _video_text(scored: VideoRound, summary: str) -> str:
    lines = score_lines(scored.players) or [f"{counted(scored.centre_cards, 'card')}, of no known player."]
    lines += _range_lines(scored.ranges)
    # There is no picture to find their places in.
    lines += warning_lines([(replace(doubt, places=()), None) for doubt in scored.warnings])
    if not scored.needs_review:
        lines += ["", f"{summary}No review needed."]
    return joined(lines)


def _range_lines(ranges: Mapping[str, Ranges]) -> list[str]:
    def span(bounds: Range | None) -> str:
        return " to ".join(map(str, dict.fromkeys(bounds or "-")))

    rows = [(name, span(each.centre), span(each.blitz_left), span(each.points)) for name, each in ranges.items()]
    return ["", *columns([("May be", "Centre", "Blitz left", "Points"), *rows])] if rows else []


def score_lines(scores: Sequence[PlayerScore | VideoScore]) -> list[str]:
    rows: list[tuple[str | int | None, ...]] = [("Player", "Deck", "Centre", "Blitz left", "Points")]
    rows += [(score.name, score.deck or "", score.centre, score.blitz_left, score.points) for score in scores]
    if all(score.deck in (None, score.name) for score in scores):
        rows = [(row[0], *row[2:]) for row in rows]
    return columns(rows) if scores else []


def warning_lines(warnings: Sequence[tuple[Doubt, Table | None]]) -> list[str]:
    lines = []
    for heading, needs_review in (("NEEDS REVIEW", True), ("Note", False)):
        if group := [_warning_line(doubt, table) for doubt, table in warnings if doubt.needs_review == needs_review]:
            lines += ["", heading, *group]
    return lines


def _warning_line(doubt: Doubt, table: Table | None) -> str:
    points = [*(table.cards[index].at for index in doubt.cards if table), *doubt.places]
    places = " ".join(f"({x}, {y})" for x, y in points[:MOST_PLACES_LISTED])
    more = f" and {len(points) - MOST_PLACES_LISTED} more" if len(points) > MOST_PLACES_LISTED else ""
    where = f" At {places}{more}; --draw marks {'it' if len(points) == 1 else 'them'}." if points else ""
    return f"- {f'{doubt.photo}: ' if doubt.photo else ''}{doubt.message}{where}"


def columns(rows: Sequence[Sequence[str | int | None]]) -> list[str]:
    """Columns of numbers go to the right, and others to the left. None is a number that isn't known."""
    aligned = []
    for cells in zip(*rows, strict=True):
        texts = ["-" if cell is None else printable(str(cell)) for cell in cells]
        widest = max(map(width, texts))
        pads = [" " * (widest - width(text)) for text in texts]
        right = not isinstance(cells[-1], str)
        aligned.append([pad + text if right else text + pad for text, pad in zip(texts, pads, strict=True)])
    return ["  ".join(cells).rstrip() for cells in zip(*aligned, strict=True)]


def width(text: str) -> int:
    """In a terminal, where a CJK character takes two cells and an accent none."""
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text if not unicodedata.combining(each))


def joined(lines: Sequence[str]) -> str:
    return "\n".join(printable(line) for line in lines)


def show(options: Namespace, for_programs: Json, for_people: str) -> None:
    print(json.dumps(for_programs) if options.json else for_people, flush=True)
