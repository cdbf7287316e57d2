"""Results as the JSON objects that outside programs rely on. Internal."""

from dataclasses import asdict
from typing import Any

from blitzcam.game.doubts import Doubt
from blitzcam.game.rounds import PlayerScore, VideoScore
from blitzcam.photos import Round
from blitzcam.vision.rounds.results import CountedRound, FollowedRound, VideoRound, WatchedRound
from blitzcam.vision.table import Card, Table

Json = dict[str, Any]

CONFIDENCE_DIGITS = 4
TIME_DIGITS = 3


def table_json(table: Table) -> Json:
    return {
        "photo": table.photo,
        "size": list(table.size),
        "cards": [card_json(card) for card in table.cards],
        "piles": [asdict(pile) for pile in table.piles],
        "centre_cards": table.centre_cards,
        "backs": table.backs,
        "needs_review": table.needs_review,
        "warnings": [doubt_json(doubt) for doubt in table.warnings],
    }


def round_json(scored: Round) -> Json:
    return {
        "players": [score_json(score) for score in scored.players],
        "needs_review": scored.needs_review,
        "warnings": [doubt_json(doubt) for doubt in scored.warnings],
        "chance_exact": round(scored.chance_exact, CONFIDENCE_DIGITS),
        "photos": [{"role": photo.role, **table_json(photo.table)} for photo in scored.photos],
    }


def counted_json(counted: CountedRound | FollowedRound) -> Json:
    return {"backs": counted.backs, "pile_total": counted.pile_total, **_video_round_json(counted)}


def watched_json(watched: WatchedRound | FollowedRound) -> Json:
    return {
        "plays": [{**asdict(play), "time": round(float(play.time), TIME_DIGITS)} for play in watched.plays],
        "piles": [asdict(pile) for pile in watched.piles],
        "centre_cards": watched.centre_cards,
        **_video_round_json(watched),
    }


def followed_json(followed: FollowedRound) -> Json:
    times = {"began_at": followed.began_at, "blitz_at": followed.blitz_at, "ended_at": followed.ended_at}
    return {
        **watched_json(followed),
        **counted_json(followed),
        "phase": followed.phase,
        **{name: None if time is None else round(time, TIME_DIGITS) for name, time in times.items()},
        "seats": followed.seats,
        "chance_exact": round(followed.chance_exact, CONFIDENCE_DIGITS),
    }


def _video_round_json(scored: VideoRound) -> Json:
    return {
        "players": [score_json(score) for score in scored.players],
        "ranges": {name: asdict(ranges) for name, ranges in scored.ranges.items()},
        "witnesses": list(scored.witnesses),
        "needs_review": scored.needs_review,
        "warnings": [doubt_json(doubt) for doubt in scored.warnings],
    }


def card_json(card: Card) -> Json:
    points = {"at": list(card.at), "corners": [list(corner) for corner in card.corners]}
    return asdict(card) | points | {"confidence": round(float(card.confidence), CONFIDENCE_DIGITS)}


def score_json(score: PlayerScore | VideoScore) -> Json:
    return {
        "name": score.name,
        "deck": score.deck,
        "centre": score.centre,
        "blitz_left": score.blitz_left,
        "points": score.points,
    }


def doubt_json(doubt: Doubt) -> Json:
    return {
        "code": doubt.code,
        "message": doubt.message,
        "cards": list(doubt.cards),
        "places": [list(place) for place in doubt.places],
        "needs_review": doubt.needs_review,
        "photo": doubt.photo,
        "photo_index": doubt.photo_index,
    }
