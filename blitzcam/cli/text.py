"""Results as short tables for people."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from blitzcam.game.cards import COLOURS, PACKS
from blitzcam.game.doubts import Doubt
from blitzcam.game.names import printable
from blitzcam.game.rounds import PlayerScore, VideoScore
from blitzcam.game.words import counted
from blitzcam.results import Round
from blitzcam.video.results import CountedRound, WatchedRound
from blitzcam.vision.table import Table

MOST_PLACES_LISTED = 6


def table_text(table: Table) -> str:
    faces = sum(card.side == "face" for card in table.cards)
    lines = [f"{table.photo}: {counted(faces, 'face')} and {counted(len(table.cards) - faces, 'back')}"]
    if table.piles:
        heights = {colour: sorted(p.height for p in table.piles if p.colour == colour) for colour in (*COLOURS, None)}
        piles = [(colour or "finished", " ".join(map(str, its)), sum(its)) for colour, its in heights.items() if its]
        lines += ["", *_columns([("Colour", "Dutch Piles", "Cards"), *piles, ("Centre", "", table.centre_cards)])]
    if table.backs:
        lines += ["", *_columns([("Deck", "Backs"), *sorted(table.backs.items())])]
    elif table.piles:
        lines += ["", "A face doesn't show whose card it is. For scores, photograph the backs: `blitzcam score -h`."]
    lines += _warning_lines([(doubt, table) for doubt in table.warnings])
    return _joined(lines)


def round_text(scored: Round) -> str:
    lines = _score_lines(scored.players) or ["No deck was found."]
    tables = [photo.table for photo in scored.photos]
    about = [(doubt, None if doubt.photo_index is None else tables[doubt.photo_index]) for doubt in scored.warnings]
    lines += _warning_lines(about)
    if not scored.needs_review:
        piles = [photo.table.centre_cards for photo in scored.photos if photo.role == "piles"]
        check = f"The backs match the {counted(piles[0], 'card')} in the piles. " if piles else ""
        lines += ["", f"{check}No review needed."]
    return _joined(lines)


def counted_text(scored: CountedRound) -> str:
    checked = scored.pile_total == scored.centre_cards
    return _video_text(scored, f"The backs match the {counted(scored.centre_cards, 'card')} in the piles. " * checked)


def watched_text(scored: WatchedRound) -> str:
    return _video_text(scored, f"{counted(scored.centre_cards, 'card')} in {counted(len(scored.piles), 'pile')}. ")


def totals_text(scored: CountedRound | WatchedRound) -> str:
    """One line. The sum comes first, because a narrow terminal cuts off the end."""
    totals = [
        f"{score.name} {score.centre}" + ("" if score.blitz_left is None else f" ({score.blitz_left} left)")
        for score in scored.players
    ]
    if unowned := scored.centre_cards - sum(score.centre for score in scored.players):
        totals.append(f"unknown {unowned}")
    expected = f" of {scored.pile_total}" if isinstance(scored, CountedRound) and scored.pile_total else ""
    return printable(f"{counted(scored.centre_cards, 'card')}{expected}: {', '.join(totals)}".removesuffix(": "))


def cut_to(text: str, cells: int) -> str:
    while text and width(text) > cells:
        text = text[:-1]
    return text


def decks_text(taught: Sequence[str]) -> str:
    packs = [(deck, pack) for pack, decks in PACKS.items() for deck in decks]
    return _joined(_columns([("Deck", "Pack"), *packs, *((deck, "taught") for deck in taught)]))


def _video_text(scored: CountedRound | WatchedRound, summary: str) -> str:
    lines = _score_lines(scored.players) or [f"{counted(scored.centre_cards, 'card')}, of no known player."]
    # There is no picture to find their places in.
    lines += _warning_lines([(replace(doubt, places=()), None) for doubt in scored.warnings])
    if not scored.needs_review:
        lines += ["", f"{summary}No review needed."]
    return _joined(lines)


def _score_lines(scores: Sequence[PlayerScore | VideoScore]) -> list[str]:
    rows: list[tuple[str | int | None, ...]] = [("Player", "Deck", "Centre", "Blitz left", "Points")]
    rows += [(score.name, score.deck or "", score.centre, score.blitz_left, score.points) for score in scores]
    if all(score.deck in (None, score.name) for score in scores):
        rows = [(row[0], *row[2:]) for row in rows]
    return _columns(rows) if scores else []


def _warning_lines(warnings: Sequence[tuple[Doubt, Table | None]]) -> list[str]:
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


def _columns(rows: Sequence[Sequence[str | int | None]]) -> list[str]:
    """Columns of numbers go to the right, and others to the left. None is a number that isn't known."""
    columns = []
    for cells in zip(*rows, strict=True):
        texts = ["-" if cell is None else printable(str(cell)) for cell in cells]
        widest = max(map(width, texts))
        pads = [" " * (widest - width(text)) for text in texts]
        right = not isinstance(cells[-1], str)
        columns.append([pad + text if right else text + pad for text, pad in zip(texts, pads, strict=True)])
    return ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]


def width(text: str) -> int:
    """In a terminal, where a CJK character takes two cells and an accent none."""
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text if not unicodedata.combining(each))


def _joined(lines: Sequence[str]) -> str:
    return "\n".join(printable(line) for line in lines)
