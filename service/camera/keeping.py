"""Writes a saved round's film and scores as one file, for a bug report or the video evaluation."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from fractions import Fraction
from importlib.metadata import version
from itertools import chain
from pathlib import Path

import av

from blitzcam.service.camera.clips import film_gone
from blitzcam.service.camera.film import Film, Jpeg
from blitzcam.service.camera.frames import decoded
from blitzcam.service.review.state import Review
from blitzcam.service.storage.saved import SavedGame, SavedRound
from blitzcam.service.storage.writing import replacing

KEPT_NAME = "kept"
MARGIN_S = 2.0
"""Before and after the round, so that the tracker has found the table by the first card."""

_TICK_S = Fraction(1, 1000)


def keep_round(home: Path, film: Film, game: SavedGame, saved: SavedRound, review: Review) -> Path:
    """Returns the film's path. Keeping a round again, as after a correction, replaces it."""
    spans = [photo.span_s for photo in review.photos.values() if photo.film == film.id and photo.span_s]
    if not spans:
        raise film_gone()
    start, end = min(span[0] for span in spans), max(span[1] for span in spans)
    frames = film.frames(start - MARGIN_S, end + MARGIN_S)
    first = next(frames, None)
    # Without its beginning, the film would be given scores that it doesn't show.
    if first is None or first.time > start + MARGIN_S:
        raise film_gone()
    path = home / KEPT_NAME / f"{saved.saved_at[:10]}-{saved.id}.mov"
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as partial:
        _write_film(partial, first, frames, json.dumps(_truth(game, saved, review)))
    return path


def _write_film(path: Path, first: Jpeg, others: Iterator[Jpeg], comment: str) -> None:
    """The JPEGs go in as they are, so it takes no encoder and shows just what the tracker saw."""
    with path.open("wb") as file, av.open(file, "w", format="mov") as container:
        container.metadata["comment"] = comment
        stream = container.add_stream("mjpeg")
        stream.codec_context.width, stream.codec_context.height = next(decoded([first])).size
        stream.codec_context.pix_fmt, stream.time_base = "yuvj420p", _TICK_S
        for time, data in chain([first], others):
            packet = av.Packet(data)
            packet.stream, packet.time_base, packet.is_keyframe = stream, _TICK_S, True
            packet.pts = packet.dts = round((time - first.time) / _TICK_S)
            container.mux(packet)


def _truth(game: SavedGame, saved: SavedRound, review: Review) -> dict[str, object]:
    """The sheet's numbers, and none of the tracker's own plays. `camera` has what it gave, and what is unsettled."""
    players = [(member, saved.scores[member.id]) for member in game.members if member.id in saved.scores]
    about = [f"blitzcam {version('blitzcam')}", *["some numbers are provisional"] * bool(saved.provisional)]
    return {
        "about": "; ".join(about),
        "mode": "follow" if review.plays else "count",
        "decks": {member.name: score.deck for member, score in players if score.deck},
        "centre": {member.name: score.centre for member, score in players},
        "left": {member.name: score.blitz_left for member, score in players},
        "blitz_piles": {member.name: saved.blitz_piles[member.id] or member.blitz_pile for member, _ in players},
        "camera": {
            member.name: {part: asdict(each) for part, each in saved.estimates.get(member.id, {}).items()}
            for member, _ in players
        },
    }
