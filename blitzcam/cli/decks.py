"""The commands `teach` and `decks`."""

from __future__ import annotations

import re
import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import blitzcam
from blitzcam.cli.exits import DONE
from blitzcam.cli.options import Commands, add_command, add_json
from blitzcam.cli.text import columns, joined, show
from blitzcam.decks import learn
from blitzcam.game.cards import PACKS, STOCK_DECKS
from blitzcam.game.errors import TeachingError
from blitzcam.game.names import printable
from blitzcam.game.words import counted

if TYPE_CHECKING:
    from blitzcam.vision.table import Outline


def add_commands(commands: Commands) -> None:
    command = add_command(commands, teach, "learn a new deck from a photo of one or more of its backs")
    command.add_argument("deck", metavar="DECK", help="a name for the deck")
    command.add_argument("photos", metavar="PHOTO", nargs="+")
    command.add_argument(
        "--corners",
        metavar="X,Y,X,Y,X,Y,X,Y",
        type=_outline,
        action="append",
        help="the four corners of a back in the one photo, in its pixels; without any, the backs are looked for",
    )
    command.add_argument("--replace", action="store_true", help="replace a taught deck of that name")
    command.add_argument("--preview", action="store_true", help="print the outlines found, and learn nothing")
    command.add_argument("--draw", metavar="OUT", type=Path, help="write a picture with the outlines drawn on it")
    command = add_command(commands, decks, "list the known decks, or remove a taught one")
    command.add_argument("--remove", metavar="DECK", help="forget this taught deck first")
    add_json(command)


def teach(options: Namespace) -> int:
    from blitzcam.vision.classification.taught import DeckExistsError

    if options.preview or options.draw:
        _show_outlines(options)
    if not options.preview:
        try:
            learned = learn(options.deck, options.photos, options.corners, options.replace)
        except DeckExistsError as error:
            raise TeachingError(f"{str(error).removesuffix('.')} with --replace.") from error
        print(printable(f"Learned {options.deck} from {counted(learned.backs, 'back')}."))
        if learned.advice:
            print(learned.advice, file=sys.stderr)
    return DONE


def _show_outlines(options: Namespace) -> None:
    from blitzcam.cli.drawing import check_drawing, save_drawing
    from blitzcam.vision.annotate.overlay import draw_outlines
    from blitzcam.vision.classification.teaching import find_backs
    from blitzcam.vision.io.picture import open_picture

    check_drawing(options.draw, options.photos)
    pictures = [open_picture(photo) for photo in options.photos]
    found = [options.corners or find_backs(picture) for picture in pictures]
    for picture, outlines in zip(pictures, found, strict=True):
        print(printable(f"{picture.name}: {counted(len(outlines), 'back')}"))
        for number, outline in enumerate(outlines, 1):
            print(f"  {number}  --corners={','.join(f'{x},{y}' for x, y in outline)}")
    if options.draw:
        save_drawing(draw_outlines(pictures, found), options.draw)


def _outline(text: str) -> Outline:
    numbers = re.findall(r"[^\s,;()]+", text)
    if len(numbers) != 8 or not all(re.fullmatch(r"-?\d{1,6}(\.\d*)?", number) for number in numbers):
        raise ArgumentTypeError(f"{text!r} is not eight numbers, such as 100,80,300,80,300,370,100,370")
    pixels = [round(float(number)) for number in numbers]
    return tuple(zip(pixels[::2], pixels[1::2], strict=True))


def decks(options: Namespace) -> int:
    if options.remove is not None:
        blitzcam.forget(options.remove)
        print(printable(f"Removed {options.remove}."), file=sys.stderr)
    known = blitzcam.known_decks()
    taught = [deck for deck in known if deck not in STOCK_DECKS]
    show(options, {"decks": [{"name": deck, "taught": deck in taught} for deck in known]}, decks_text(taught))
    return DONE


def decks_text(taught: Sequence[str]) -> str:
    packs = [(deck, pack) for pack, decks in PACKS.items() for deck in decks]
    return joined(columns([("Deck", "Pack"), *packs, *((deck, "taught") for deck in taught)]))
