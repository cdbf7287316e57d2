"""The commands `score`, `read` and `sample`."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from blitzcam.as_json import round_json, table_json
from blitzcam.cli.exits import DONE, report
from blitzcam.cli.options import Commands, Once, add_command, add_counts, add_json, add_player
from blitzcam.cli.text import columns, joined, score_lines, show, warning_lines
from blitzcam.game.cards import COLOURS
from blitzcam.game.errors import PhotoError
from blitzcam.game.names import printable
from blitzcam.game.words import counted
from blitzcam.photos import Round, read_picture, score_pictures
from blitzcam.sample import SAMPLE_FOLDER, SAMPLE_PLAYERS
from blitzcam.vision.table import Table

if TYPE_CHECKING:
    from blitzcam.vision.io.picture import Picture


def add_commands(commands: Commands) -> None:
    more = (
        "A face doesn't show whose card it is, so the scores come from the backs: "
        "turn each pile over and slide it out until half of each card shows."
    )
    command = add_command(commands, score, "score a round from photos", more)
    meaning = "the centre cards turned over and spread; several photos show different cards and are added up"
    command.add_argument("--backs", metavar="PHOTO", action="extend", nargs="+", required=True, help=meaning)
    command.add_argument("--piles", metavar="PHOTO", action=Once, help="the centre before it was turned, as a check")
    command.add_argument("--blitz", metavar="PHOTO", action=Once, help="everyone's leftover Blitz cards, face down")
    add_counts(command, "--left", "a player's leftover Blitz cards; wins over --blitz")
    add_player(command)
    _add_output(command)

    more = "Faces give the piles' total, but no scores."
    command = add_command(commands, read, "list the cards and piles in photos", more)
    command.add_argument("photos", metavar="PHOTO", nargs="+")
    command.add_argument("--deck", action="append", help="take backs only for the decks named; once for each")
    _add_output(command)

    _add_output(add_command(commands, sample, "score the sample round that comes with blitzcam"))


def _add_output(command: ArgumentParser) -> None:
    command.add_argument("--draw", metavar="OUT", type=Path, help="write a picture of what was counted (.jpg or .png)")
    add_json(command)


def read(options: Namespace) -> int:
    from blitzcam.cli.drawing import check_drawing, save_drawing
    from blitzcam.vision.annotate.overlay import Panel, draw_tables
    from blitzcam.vision.io.picture import open_picture

    check_drawing(options.draw, options.photos)
    status, panels = DONE, []
    for number, photo in enumerate(options.photos):
        try:
            picture = open_picture(photo)
            table = read_picture(picture, options.deck)
        except PhotoError as error:
            status = report(error)
            continue
        show(options, table_json(table), ("\n" if number else "") + table_text(table))
        if options.draw:
            picture.release()
            panels.append(Panel(picture, table))
    if panels:
        save_drawing(draw_tables(panels), options.draw)
    return status


def score(options: Namespace) -> int:
    from blitzcam.cli.drawing import check_drawing
    from blitzcam.vision.io.picture import open_picture

    check_drawing(options.draw, [photo for photo in (*options.backs, options.piles, options.blitz) if photo])
    backs = [open_picture(photo) for photo in options.backs]
    piles, blitz = (None if photo is None else open_picture(photo) for photo in (options.piles, options.blitz))
    return _score(options, backs, piles, blitz, options.left, options.player)


def sample(options: Namespace) -> int:
    from blitzcam.cli.drawing import check_drawing
    from blitzcam.vision.io.picture import open_picture

    paths = [SAMPLE_FOLDER / f"{role}.jpg" for role in ("backs", "piles", "blitz")]
    check_drawing(options.draw, paths)
    print(printable(f"Scoring backs.jpg, piles.jpg and blitz.jpg in {SAMPLE_FOLDER}") + "\n", file=sys.stderr)
    backs, piles, blitz = (open_picture(path, path.name) for path in paths)
    return _score(options, [backs], piles, blitz, None, SAMPLE_PLAYERS)


def _score(
    options: Namespace,
    backs: Sequence[Picture],
    piles: Picture | None,
    blitz: Picture | None,
    left: Mapping[str, int] | None,
    players: Mapping[str, str] | None,
) -> int:
    from blitzcam.cli.drawing import save_drawing
    from blitzcam.vision.annotate.overlay import Panel, draw_round

    scored = score_pictures(backs, piles=piles, blitz=blitz, left=left, players=players)
    show(options, round_json(scored), round_text(scored))
    if options.draw:
        pictures = [picture for picture in (*backs, piles, blitz) if picture]
        panels = [Panel(each, photo.table, photo.role) for each, photo in zip(pictures, scored.photos, strict=True)]
        save_drawing(draw_round(panels, scored.players, scored.warnings), options.draw)
    return DONE


def table_text(table: Table) -> str:
    faces = sum(card.side == "face" for card in table.cards)
    lines = [f"{table.photo}: {counted(faces, 'face')} and {counted(len(table.cards) - faces, 'back')}"]
    if table.piles:
        heights = {colour: sorted(p.height for p in table.piles if p.colour == colour) for colour in (*COLOURS, None)}
        piles = [(colour or "finished", " ".join(map(str, its)), sum(its)) for colour, its in heights.items() if its]
        lines += ["", *columns([("Colour", "Dutch Piles", "Cards"), *piles, ("Centre", "", table.centre_cards)])]
    if table.backs:
        lines += ["", *columns([("Deck", "Backs"), *sorted(table.backs.items())])]
    elif table.piles:
        lines += ["", "A face doesn't show whose card it is. For scores, photograph the backs: `blitzcam score -h`."]
    lines += warning_lines([(doubt, table) for doubt in table.warnings])
    return joined(lines)


def round_text(scored: Round) -> str:
    lines = score_lines(scored.players) or ["No deck was found."]
    tables = [photo.table for photo in scored.photos]
    about = [(doubt, None if doubt.photo_index is None else tables[doubt.photo_index]) for doubt in scored.warnings]
    lines += warning_lines(about)
    if not scored.needs_review:
        piles = [photo.table.centre_cards for photo in scored.photos if photo.role == "piles"]
        check = f"The backs match the {counted(piles[0], 'card')} in the piles. " if piles else ""
        lines += ["", f"{check}No review needed."]
    return joined(lines)
