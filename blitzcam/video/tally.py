"""From what a video showed to its players' scores and warnings.

Nothing here looks at pixels, and nothing raises: a round that was counted can't be counted again, so a name that
turns out not to fit it becomes a warning.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from blitzcam.game.decks import fitting_decks
from blitzcam.game.doubts import Doubt
from blitzcam.game.errors import DeckError, RulesError
from blitzcam.game.players import Player
from blitzcam.game.rounds import VideoScore, absence_doubts, count_doubts, counted_ending_doubts, total_doubts
from blitzcam.game.words import listed
from blitzcam.seating import leftovers_by_player, seat
from blitzcam.tally import piles_doubts, settled_by_backs, unknown_deck, unowned_deck
from blitzcam.video.results import CountedRound, Play, WatchedPile, WatchedRound
from blitzcam.vision.live.results import Deal, Watched
from blitzcam.vision.table import UNKNOWN_DECK, Table

_ABOUT_THE_TOTAL = frozenset({"count-mismatch", "unchecked-total"})


def tally_deal(
    centre: Deal,
    known: Sequence[str],
    players: Mapping[str, str],
    left: Mapping[str, int],
    piles: Table | None = None,
    leftovers: Deal | None = None,
) -> CountedRound:
    """`players` and `left` are as they were typed. `leftovers` is the deal of the Blitz cards, if one was expected."""
    backs = Counter({deck: int(cards) for deck, cards in centre.backs.items() if cards})
    dealt = Counter({deck: int(cards) for deck, cards in leftovers.backs.items() if cards} if leftovers else {})
    seated, seating_doubts = _seated(players, left, known, {*backs, *dealt} - {UNKNOWN_DECK})
    typed, naming_doubts = _typed_leftovers(left, seated)
    scores = tuple(
        VideoScore(each.name, each.deck, backs[deck], typed.get(each.name, dealt[deck] if dealt else None))
        for each in seated
        for deck in [each.deck or ""]
    )
    total = piles.centre_cards if piles else centre.pile_total
    warnings = _deal_doubts(centre, seated)
    if piles:
        warnings = _checked_by_photo(warnings, centre, piles, len(seated))
    if leftovers:
        warnings += _leftover_doubts(leftovers, seated, typed)
    warnings += [*seating_doubts, *naming_doubts, *_score_doubts(scores, typed)]
    if total != backs.total():
        warnings += absence_doubts([score.with_no_leftovers_assumed() for score in scores], missing="stack")
    return CountedRound(scores, dict(backs), total, tuple(warnings))


def tally_watched(watched: Watched, seats: Sequence[str], left: Mapping[str, int], named: bool = True) -> WatchedRound:
    """`left` has exact names. Seats that nobody `named` are players only if they played or have leftovers."""
    played = Counter(play.player for play in watched.plays)
    scores = tuple(
        VideoScore(name, None, played[name], left.get(name)) for name in seats if named or played[name] or name in left
    )
    # A seat that has not played yet is no miscount, so the number of players says nothing.
    doubts = [doubt for doubt in _score_doubts(scores, left) if doubt.code != "player-count"]
    return WatchedRound(
        scores,
        tuple(
            Play(float(p.time), p.colour, int(p.number), int(p.pile), p.player, bool(p.sure and p.player))
            for p in watched.plays
        ),
        tuple(WatchedPile(pile.colour, int(pile.height)) for pile in watched.piles),
        (*watched.warnings, *doubts),
    )


def _seated(
    players: Mapping[str, str], left: Collection[str], known: Sequence[str], found: Collection[str]
) -> tuple[list[Player], list[Doubt]]:
    # A short name can't be resolved for someone of whom no card was seen, but their count is 0 whichever it means.
    unseen = [
        name
        for name, deck in players.items()
        if len(fits := fitting_decks(deck, known)) > 1 and not set(fits).intersection(found)
    ]
    seen = {name: deck for name, deck in players.items() if name not in unseen}
    try:
        seated = {player.name: player for player in (seat(seen, left, known, found) if seen or not players else ())}
    except (DeckError, RulesError) as error:
        doubts = [Doubt("unsure-player", f"The scores are given by deck. {error}")] if players else []
        return seat({}, (), known, found), doubts
    return [seated.get(name, Player(name)) for name in players or seated], []


def _typed_leftovers(left: Mapping[str, int], players: Sequence[Player]) -> tuple[dict[str, int], list[Doubt]]:
    usable: dict[str, int] = {}
    doubts = []
    for name, cards in left.items():
        try:
            leftovers_by_player({**usable, name: cards}, players)
            usable[name] = cards
        except RulesError as error:
            doubts.append(Doubt("unsure-player", f"The leftovers {name}={cards} weren't used. {error}"))
    return leftovers_by_player(usable, players), doubts


def _deal_doubts(deal: Deal, players: Sequence[Player]) -> list[Doubt]:
    """A round lists no stacks, so a warning about some points at their places instead."""
    doubts = [
        replace(doubt, cards=(), places=doubt.places or tuple(_middle(deal, stack) for stack in doubt.cards))
        for doubt in deal.warnings
    ]
    if (unknown := deal.backs.get(UNKNOWN_DECK)) and all(doubt.code != "unknown-deck" for doubt in doubts):
        doubts.append(unknown_deck(unknown))
    owned = {UNKNOWN_DECK, *(player.deck for player in players)}
    return doubts + [unowned_deck(deck, backs) for deck, backs in deal.backs.items() if backs and deck not in owned]


def _middle(deal: Deal, stack: int) -> tuple[int, int]:
    xs, ys = zip(*deal.stacks[stack].corners, strict=True)
    return round(sum(xs) / len(xs)), round(sum(ys) / len(ys))


def _checked_by_photo(doubts: Sequence[Doubt], deal: Deal, piles: Table, player_count: int) -> list[Doubt]:
    """A doubtful photo's total was kept from the counter, so it is compared only here."""
    backs = sum(deal.backs.values())
    doubts = [doubt for doubt in doubts if doubt.code != "unchecked-total"]
    if deal.pile_total != piles.centre_cards:
        doubts += total_doubts(backs, piles.centre_cards, "Count the stacks by hand, and check the photo of the piles.")
    confirmed = backs == piles.centre_cards and not any(doubt.needs_review for doubt in doubts)
    about_photo = [replace(doubt, photo=piles.photo) for doubt in piles_doubts(piles, player_count)]
    return [*doubts, *(map(settled_by_backs, about_photo) if confirmed else about_photo)]


def _leftover_doubts(leftovers: Deal, players: Sequence[Player], typed: Collection[str]) -> list[Doubt]:
    doubts = [
        replace(doubt, message=f"Leftover Blitz cards: {doubt.message}")
        for doubt in _deal_doubts(leftovers, players)
        if doubt.code not in _ABOUT_THE_TOTAL
    ]
    untyped = [player.name for player in players if player.name not in typed]
    if untyped and not any(leftovers.backs.values()):
        doubts.append(Doubt("missing-leftovers", f"No leftover Blitz cards were dealt for {listed(untyped)}."))
    return doubts


def _score_doubts(scores: Sequence[VideoScore], typed: Collection[str]) -> list[Doubt]:
    whole = [score.with_no_leftovers_assumed() for score in scores]
    all_known = all(score.blitz_left is not None for score in scores)
    return [*count_doubts(whole), *(counted_ending_doubts(whole, typed) if all_known else ())]
