"""From a review to the scoresheet's evidence. The page does the same in `static/js/review/evidence.js`."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from blitzcam.game.doubts import Code, Doubt
from blitzcam.game.evidence import Count, Evidence, Piles
from blitzcam.game.players import Player
from blitzcam.game.rules import Rules
from blitzcam.service.review.state import Kind, Review

Value = TypeVar("Value")


def evidence_of(review: Review, players: Mapping[str, Player], rules: Rules) -> Evidence:
    """`players` are those of the round, by id. Each open question is a doubt about what its photo shows."""
    doubts: dict[str, tuple[Doubt, ...]] = {"backs": (), "plays": (), "piles": (), "blitz": ()}
    for asked in review.open_questions():
        kind = review.photos[asked.photo].kind
        about = "blitz" if asked.player else "plays" if asked.play else "piles" if kind == "watched" else kind
        doubts[about] += (Doubt(Code.SIMILAR_PHOTOS if asked.twin else asked.code, asked.message),)

    def by_name(values: Mapping[str, Value]) -> dict[str, Value]:
        return {player.name: values[key] for key, player in players.items() if key in values}

    def on_photos(kind: Kind) -> Count | None:
        if not review.photos_of(kind):
            return None
        unowned = [mark for mark in review.counted_marks(kind).values() if mark.side == "back" and not mark.owner]
        # The camera can't tell the cards of a player without a deck, so to find none says nothing.
        untold = dict.fromkeys(key for key, deck in review.seats.items() if not deck)
        return Count(by_name({**untold, **review.tally(kind)}), sum(mark.cards for mark in unowned), doubts[kind])

    plays = review.counted_plays().values()
    played = Counter(play.player for play in plays if play.player)
    unattributed = sum(play.in_question and not play.player for play in plays)
    seen_left = Count(by_name(dict.fromkeys(players) | review.seen_left), doubts=doubts["blitz"])
    return Evidence(
        [replace(player, deck=review.seats[key]) for key, player in players.items()],
        backs=on_photos("backs"),
        plays=Count(by_name(played), unattributed, doubts["plays"]) if review.photos_of("watched") else None,
        piles=None if review.pile_total is None else Piles(review.pile_total, doubts["piles"]),
        leftovers=on_photos("blitz") or seen_left,
        typed_centre=by_name(review.centre),
        typed_left=by_name(review.blitz_left),
        typed_points=by_name(review.points),
        rules=rules,
    )
