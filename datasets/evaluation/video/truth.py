"""What a film is graded against: a rendered film's labels, or a truth file that was written for a real one.

A truth file is `NAME.truth.json` beside a film, or `truth.json` with such an entry for each film's file name. An entry
has the fields of `Truth` and of one `RoundTruth`, and needs only `centre` or `backs`. A kept round has its entry
in the film itself, as its comment.
"""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

import av
from pydantic import TypeAdapter, ValidationError

from blitzcam.datasets.video.labels import (
    CountLabels,
    FollowLabels,
    Labels,
    LiveLabels,
    PileLabel,
    PlayLabel,
    read_labels,
)
from blitzcam.game.cards import Colour
from blitzcam.game.doubts import Point
from blitzcam.game.errors import BlitzcamError

Mode = Literal["live", "count", "watch", "follow"]

_FILM_SUFFIXES = (".mp4", ".mov", ".m4v", ".mkv", ".webm", ".avi", ".mjpeg")


class KnownPlay(NamedTuple):
    colour: Colour
    number: int
    player: str | None
    time: float | None = None
    at: Point | None = None


@dataclass(frozen=True)
class RoundTruth:
    """What is empty or None isn't known, and isn't graded."""

    centre: dict[str, int] = field(default_factory=dict)
    left: dict[str, int] = field(default_factory=dict)
    backs: dict[str, int] = field(default_factory=dict)
    piles: tuple[tuple[Colour, int], ...] = ()
    plays: tuple[KnownPlay, ...] = ()
    blitz_at: float | None = None
    stalled: bool = False
    unseen_left: tuple[str, ...] = ()
    """The players whose Blitz Pile doesn't lie in view."""
    sorted_in_view: bool = True
    first_card_at: float = 0
    cleared_at: float | None = None
    hands_left: float = 0
    """For a live reading."""
    landings: tuple[tuple[float, str, Point], ...] = ()
    """The time, deck and pixel of each card that comes to lie on its own stack."""


@dataclass(frozen=True)
class Truth:
    mode: Mode = "follow"
    decks: dict[str, str] = field(default_factory=dict)
    seats: dict[str, float | str] = field(default_factory=dict)
    blitz_piles: dict[str, int] = field(default_factory=dict)
    rounds: tuple[RoundTruth, ...] = ()
    about: str = ""


def labelled_films(folder: Path) -> list[tuple[Path, Truth]]:
    """Every film in a folder that has a truth of any kind; or one film."""
    if not folder.exists():
        raise BlitzcamError(f"{folder}: no such folder")
    films = [folder] if folder.is_file() else sorted(f for f in folder.iterdir() if f.suffix.lower() in _FILM_SUFFIXES)
    if found := [(film, truth) for film in films if (truth := truth_of(film))]:
        return found
    raise BlitzcamError(f"{folder}: no film here has a truth.json entry, a .truth.json or a .json beside it.")


def truth_of(film: Path) -> Truth | None:
    labels, own, shared = film.with_suffix(".json"), film.with_suffix(".truth.json"), film.with_name("truth.json")
    file = next((file for file in (labels, own) if file.exists()), None)
    kept = None if file else _comment_of(film)
    if not (file := file or (film if kept else shared)).exists():
        return None
    try:
        if file is labels:
            return from_labels(read_labels(file))
        entry = json.loads(kept or file.read_text(encoding="utf-8-sig"))
        if not isinstance(entry, dict):
            raise BlitzcamError(f"{file}: a truth file holds one JSON object.")
        entry = entry.get(film.name) if file is shared else entry
        return None if entry is None else _from_entry(entry, file)
    except ValidationError as error:
        first = error.errors()[0]
        raise BlitzcamError(f"{file}: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise BlitzcamError(f"{file}: this isn't JSON. {error}") from None


def _comment_of(film: Path) -> str | None:
    """Only a kept round's."""
    with suppress(av.FFmpegError), av.open(film) as container:
        comment = container.metadata.get("comment", "")
        return comment if comment.startswith('{"about": "blitzcam') else None
    return None


def _from_entry(entry: Any, file: Path) -> Truth:
    truth, true = TypeAdapter(Truth).validate_python(entry), TypeAdapter(RoundTruth).validate_python(entry)
    if not (true.centre or true.backs or true.piles):
        raise BlitzcamError(f"{file}: a film's truth needs centre, backs or piles.")
    mode = entry.get("mode", "follow" if true.centre else "count")
    backs = true.backs or {truth.decks[name]: n for name, n in true.centre.items() if truth.decks.get(name)}
    decks = truth.decks or {deck: deck for deck in backs}
    return replace(truth, mode=mode, decks=decks, rounds=(replace(true, backs=backs),))


def from_labels(labels: Labels) -> Truth:
    shot = labels.conditions
    about = [shot.surface, shot.light, f"{shot.card_px:.0f} px", f"tilt {shot.tilt_degrees:.0f}", f"{shot.fps:g} fps"]
    about += shot.faults
    truth = Truth(labels.kind, {deck: deck for deck in shot.decks})
    if isinstance(labels, LiveLabels):
        rounds = [RoundTruth(backs=labels.backs, piles=_piles(labels.piles), hands_left=labels.hands_left)]
    elif isinstance(labels, CountLabels):
        landings = tuple((each.time, each.deck, each.at) for each in labels.landings if not each.wrong)
        cleared_at = labels.cleared[0] if labels.cleared else None
        rounds = [RoundTruth(backs=labels.backs, piles=_piles(labels.piles), cleared_at=cleared_at, landings=landings)]
        about += [f"{labels.dealers} sorting", *(labels.choices.get("habits") or ())]
    else:
        truth = replace(truth, decks=dict(zip(labels.seats, shot.decks, strict=True)), seats=dict(labels.seats))
        truth, rounds = replace(truth, blitz_piles=labels.blitz_piles), _whole_rounds(labels, truth)
        about += [labels.game, f"{len(labels.seats)} players"]
    return replace(truth, rounds=tuple(rounds), about="; ".join(about))


def _whole_rounds(labels: FollowLabels, truth: Truth) -> list[RoundTruth]:
    return [
        replace(
            _played(true.plays, true.piles, truth),
            left=true.blitz_left,
            blitz_at=true.blitz_at,
            stalled=true.blitz_at is None,
            unseen_left=tuple(name for name in labels.seats if name not in labels.blitz_in_view),
            sorted_in_view=true.sorted_at is not None,
            cleared_at=true.gathered_at if labels.kind == "watch" else None,
        )
        for true in labels.rounds
    ]


def _played(plays: tuple[PlayLabel, ...], piles: tuple[PileLabel, ...], truth: Truth) -> RoundTruth:
    centre = {name: sum(play.player == name for play in plays) for name in truth.decks}
    return RoundTruth(
        centre,
        backs={truth.decks[name]: cards for name, cards in centre.items()},
        piles=_piles(piles),
        plays=tuple(KnownPlay(play.colour, play.number, play.player, play.time, play.at) for play in plays),
        first_card_at=plays[0].time,
    )


def _piles(piles: tuple[PileLabel, ...]) -> tuple[tuple[Colour, int], ...]:
    return tuple((pile.colour, pile.height) for pile in piles)
