"""The one path from photos to a result, which Python, the command line and the service share.

Internal as a module: import `read`, `score` and `Round` from `blitzcam`. Recognition is imported when it is first
needed, because OpenCV and ONNX Runtime are slow to load.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import prod
from typing import TYPE_CHECKING, Literal, TypeVar

from blitzcam.arguments import check_mappings, open_photo, open_photos, plain_numbers
from blitzcam.decks import known_decks
from blitzcam.game.decks import fitting_decks, resolve_decks
from blitzcam.game.doubts import Code, Doubt
from blitzcam.game.errors import PhotoError
from blitzcam.game.evidence import Count, Evidence, Piles, count_backs, count_piles
from blitzcam.game.players import Player
from blitzcam.game.rounds import PlayerScore
from blitzcam.game.scoresheet import score_round
from blitzcam.game.seating import check_typed, leftovers_by_player, possible_decks, seat
from blitzcam.game.words import counted
from blitzcam.vision.table import Table

if TYPE_CHECKING:
    from blitzcam.vision.io.picture import Photo, Picture

Role = Literal["backs", "piles", "blitz"]
Seen = TypeVar("Seen", Count, Piles)


@dataclass(frozen=True)
class RoundPhoto:
    role: Role
    table: Table


@dataclass(frozen=True)
class Round:
    players: tuple[PlayerScore, ...]
    warnings: tuple[Doubt, ...]
    photos: tuple[RoundPhoto, ...]
    """One for each photo given: the backs in order, then the piles, then the Blitz cards."""
    chance_exact: float = 1.0
    """The fitted probability that every number which came from a photo is right."""

    @property
    def needs_review(self) -> bool:
        return any(warning.needs_review for warning in self.warnings)


def read(photo: Photo, *, decks: Iterable[str] | None = None) -> Table:
    """Find the cards and the Dutch Piles in a photo: a path, bytes, a Pillow image or a BGR array.

    `decks` limits the backs to the decks named. Raises PhotoError or DeckError.
    """
    from blitzcam.vision.io.picture import open_picture

    return read_picture(open_picture(photo), [decks] if isinstance(decks, str) else list(decks or ()))


def score(
    backs: Photo | Iterable[Photo],
    *,
    piles: Photo | None = None,
    blitz: Photo | None = None,
    left: Mapping[str, int] | None = None,
    players: Mapping[str, str] | None = None,
) -> Round:
    """Score a round from one or more photos of the centre cards, turned over and spread out.

    `piles` shows the centre before it was turned, as a check. `blitz` shows the leftover Blitz cards face down;
    `left` gives them by player, and wins over that photo. `players` maps names to decks; without it, each deck found
    is a player. Raises PhotoError, DeckError or RulesError.
    """
    check_mappings(left=left, players=players)
    return score_pictures(
        open_photos(backs, "backs"),
        piles=None if piles is None else open_photo(piles, "piles"),
        blitz=None if blitz is None else open_photo(blitz, "blitz"),
        left=plain_numbers(left),
        players=players,
    )


def read_picture(picture: Picture, decks: Sequence[str] | None = None) -> Table:
    """`decks` are typed names. Raises DeckError for one that fits no deck, or several on the table."""
    from blitzcam.vision import pipeline

    known = known_decks()
    table = pipeline.read_table(picture, possible_decks(decks or (), known))
    found = set(table.backs)
    resolve_decks([name for name in decks or () if found.intersection(fitting_decks(name, known))], known, found)
    return table


def score_pictures(
    backs: Sequence[Picture],
    *,
    piles: Picture | None = None,
    blitz: Picture | None = None,
    left: Mapping[str, int] | None = None,
    players: Mapping[str, str] | None = None,
) -> Round:
    """`players` maps names to typed decks, and `left` maps names or typed decks to leftover Blitz cards."""
    if not backs:
        raise PhotoError("A round needs at least one photo of the backs.")
    players, left, known = players or {}, left or {}, known_decks()
    check_typed(players, left, known)
    photos = _read_photos(backs, piles, blitz, possible_decks(players.values(), known))
    found = {deck for photo in photos if photo.role != "piles" for deck in photo.table.backs}
    seated = seat(players, left, known, found)
    typed = leftovers_by_player(left, seated)
    sheet = score_round(_evidence(photos, backs, seated, typed))
    used = ("backs",) if len(typed) == len(seated) else ("backs", "blitz")
    chance = prod(photo.table.chance_exact for photo in photos if photo.role in used)
    return Round(tuple(row.score for row in sheet.rows), sheet.warnings, tuple(photos), chance)


def _read_photos(
    backs: Sequence[Picture], piles: Picture | None, blitz: Picture | None, decks: Sequence[str] | None
) -> list[RoundPhoto]:
    from blitzcam.vision import pipeline
    from blitzcam.vision.layout.repeats import earlier_copies

    centre = pipeline.read_piles(piles) if piles else None
    if piles:
        piles.release()
    spreads = [*backs, blitz] if blitz else list(backs)
    copies = earlier_copies(spreads)
    tables = {index: _uncounted(spreads[index], spreads[first]) for index, first in copies.items()}
    distinct = {index: picture for index, picture in enumerate(backs) if index not in copies}
    total, chance = (centre.centre_cards, centre.chance_exact) if centre and centre.piles else (None, 1.0)
    tables.update(zip(distinct, pipeline.read_backs(list(distinct.values()), decks, total, chance), strict=True))

    photos = [RoundPhoto("backs", tables[index]) for index in range(len(backs))]
    if centre:
        photos.append(RoundPhoto("piles", centre))
    if blitz:
        photos.append(RoundPhoto("blitz", tables.get(len(backs)) or pipeline.read_backs([blitz], decks)[0]))
    return photos


def _uncounted(copy: Picture, first: Picture) -> Table:
    message = f"This is the same photo as {first.name}, so its cards aren't counted again. Was another photo meant?"
    return Table(copy.name, copy.size, (), (), (Doubt(Code.DUPLICATE_PHOTO, message),))


def _evidence(
    photos: Sequence[RoundPhoto], pictures: Sequence[Picture], players: Sequence[Player], left: Mapping[str, int]
) -> Evidence:
    spreads, piles, leftovers = [], None, None
    for index, photo in enumerate(photos):
        table = photo.table
        if photo.role == "piles":
            piles = _in_photo(count_piles(table.piles, len(players), table.warnings), table, index)
        elif photo.role == "blitz":
            leftovers = _in_photo(_count_spread(table, players), table, index)
        else:
            spreads.append(_in_photo(_count_spread(table, players), table, index))
    backs = Count(
        {player.name: sum(spread.cards.get(player.name) or 0 for spread in spreads) for player in players},
        sum(spread.unowned for spread in spreads),
        (*(doubt for spread in spreads for doubt in spread.doubts), *_repeat_doubts(photos, pictures)),
    )
    return Evidence(players, backs=backs, piles=piles, leftovers=leftovers, typed_left=left, needs_leftovers=True)


def _in_photo(seen: Seen, table: Table, index: int) -> Seen:
    return replace(seen, doubts=tuple(replace(doubt, photo=table.photo, photo_index=index) for doubt in seen.doubts))


def _count_spread(table: Table, players: Sequence[Player]) -> Count:
    doubts = list(table.warnings)
    if faces := tuple(index for index, card in enumerate(table.cards) if card.side == "face"):
        message = (
            f"{counted(len(faces), 'card')} {'lies' if len(faces) == 1 else 'lie'} face up among the backs. "
            "A face doesn't show whose card it is, so it counts for nobody until it is turned over."
        )
        doubts.append(Doubt(Code.FACE_AMONG_BACKS, message, faces))
    decks = {index: card.deck for index, card in enumerate(table.cards) if card.side == "back"}
    indices = {deck: tuple(index for index in decks if decks[index] == deck) for deck in decks.values()}
    return count_backs(Counter(decks.values()), players, doubts, indices)


def _repeat_doubts(photos: Sequence[RoundPhoto], pictures: Sequence[Picture]) -> list[Doubt]:
    """`pictures` are those of the backs. The cards that two surely share are in only one of the tables by now."""
    from blitzcam.vision.geometry.pyramid import Pyramid
    from blitzcam.vision.layout.registration import register
    from blitzcam.vision.layout.repeats import find_overlap, may_be_a_retake

    spreads = zip((photo.table for photo in photos if photo.role == "backs"), map(Pyramid, pictures), strict=True)
    return [
        Doubt(
            Code.SIMILAR_PHOTOS,
            f"{first.photo} and {second.photo} seem to show some of the same cards, and both are added. "
            "If they do, leave one out.",
        )
        for (first, ours), (second, theirs) in combinations(spreads, 2)
        if may_be_a_retake(first.backs, second.backs)
        or find_overlap(first.cards, second.cards)
        or register(first.cards, ours, second.cards, theirs)
    ]
