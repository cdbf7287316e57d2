"""A score sheet as CSV."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fastapi import Response

from blitzcam.game.estimates import Range
from blitzcam.service.storage.saved import SavedGame

COLUMNS = (
    *("round", "player", "deck", "centre", "blitz_left", "points", "total", "team", "head_start"),
    *("provisional", "least_points", "most_points", "least_total", "most_total"),
)

_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


class CsvResponse(Response):
    media_type = "text/csv"


@dataclass(frozen=True)
class Locale:
    delimiter: str
    headings: Sequence[str]
    deck_names: Mapping[str, str]


def sheet_csv(game: SavedGame, locale: Locale | None = None) -> bytes:
    """A row for each player of each round. Excel needs the byte order mark to read `Bjørn` right."""
    text = io.StringIO()
    # LibreOffice offers to split at commas and semicolons alike, unless the text is quoted.
    writer = csv.writer(text, delimiter=locale.delimiter, quoting=csv.QUOTE_NONNUMERIC) if locale else csv.writer(text)
    writer.writerow(map(_as_text, locale.headings if locale else COLUMNS))
    totals = {member.id: member.head_start for member in game.members}
    own_rules = {member.id: (_as_text(member.team or ""), member.head_start) for member in game.members}
    margins: dict[str, Range] = {}
    """How far each total may be out, down and up, from the first provisional number on."""
    for number, saved in enumerate(game.rounds, 1):
        doubted = {player for player, _ in saved.provisional}
        for player, score in saved.scores.items():
            totals[player] += score.points
            deck = score.deck or ""
            names = _as_text(score.name), _as_text(locale.deck_names.get(deck, deck) if locale else deck)
            counts = (score.centre, score.blitz_left) if score.typed_points is None else ("", "")
            ranges: list[int | str] = ["", "", "", ""]
            if player in doubted:
                (down, up), (least, most) = margins.get(player, (0, 0)), saved.points_range(player)
                margins[player], ranges[:2] = (down + least - score.points, up + most - score.points), (least, most)
            if player in margins:
                ranges[2:] = (totals[player] + margin for margin in margins[player])
            numbers = *counts, score.points, totals[player]
            writer.writerow((number, *names, *numbers, *own_rules[player], int(player in doubted), *ranges))
    return text.getvalue().encode("utf-8-sig")


def download_headers(game: SavedGame, suffix: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="blitzcam-{game.started_at[:10]}-{game.id}.{suffix}"'}


def _as_text(name: str) -> str:
    """A spreadsheet would run a cell such as `=Anna`. A Norwegian one also starts a new cell at each semicolon."""
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(_FORMULA_STARTS) else part for part in name.split(";"))
