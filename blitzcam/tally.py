"""From the readings of a round's photos to its scores and warnings. Internal.

Nothing here looks at pixels.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from blitzcam.game.doubts import Doubt
from blitzcam.game.piles import too_many_piles
from blitzcam.game.players import FEWEST_PLAYERS, Player
from blitzcam.game.rounds import PlayerScore, absence_doubts, count_doubts, counted_ending_doubts, total_doubts
from blitzcam.game.words import counted, listed
from blitzcam.repeats import may_be_a_retake
from blitzcam.results import Role, Round, RoundPhoto
from blitzcam.vision.table import Table

_SETTLED_BY_THE_BACKS = frozenset({"unsure-face", "unsure-pile", "unsure-card", "maybe-missed"})
_ALWAYS_REVIEWED = frozenset({"no-cards", "cut-off", "unknown-deck"})


def tally(photos: Sequence[RoundPhoto], players: Sequence[Player], left: Mapping[str, int]) -> Round:
    """`players` have exact deck names, and `left` has the typed leftovers under exact player names."""
    centre, leftovers = _backs_by_deck(photos, "backs"), _backs_by_deck(photos, "blitz")
    scores = tuple(
        PlayerScore(player.name, player.deck, centre[player.deck], left.get(player.name, leftovers[player.deck]))
        for player in players
    )
    untyped = [score for score in scores if score.name not in left]
    warnings = [
        replace(doubt, photo=photo.table.photo, photo_index=index)
        for index, photo in enumerate(photos)
        for doubt in _photo_doubts(photo, players, leftovers_typed=bool(players) and not untyped)
    ]
    if _backs_confirm_piles(photos):
        warnings = [
            settled_by_backs(doubt) if photos[doubt.photo_index or 0].role == "piles" else doubt for doubt in warnings
        ]
    warnings += count_doubts(scores)
    warnings += _leftover_doubts(scores, untyped, photographed=bool(_tables(photos, "blitz")))
    warnings += _centre_doubts(photos, scores)
    return Round(scores, tuple(warnings), tuple(photos))


def sure_total(piles: Table | None) -> int | None:
    """A doubtful total must not sway the reading of the backs, or the two would agree on the same mistake."""
    return piles.centre_cards if piles and not piles.needs_review else None


def piles_doubts(piles: Table, player_count: int) -> list[Doubt]:
    """The warnings about a photo of the piles, once it is known how many are playing."""
    doubts = _own_doubts(piles)
    if player_count < FEWEST_PLAYERS:
        return doubts
    return [*(doubt for doubt in doubts if doubt.code != "too-many-piles"), *too_many_piles(piles.piles, player_count)]


def settled_by_backs(doubt: Doubt) -> Doubt:
    """A warning about the piles, when sure backs have given the same total."""
    return replace(doubt, needs_review=False) if doubt.code in _SETTLED_BY_THE_BACKS else doubt


def unowned_deck(deck: str, backs: int, cards: tuple[int, ...] = ()) -> Doubt:
    message = f"Found {counted(backs, 'back')} of {deck}, which is nobody's deck. Say whose it is."
    return Doubt("unowned-deck", message, cards)


def unknown_deck(backs: int, cards: tuple[int, ...] = ()) -> Doubt:
    message = f"Found {counted(backs, 'back')} of no deck in this game. Check the players' decks, or teach the new one."
    return Doubt("unknown-deck", message, cards)


def _own_doubts(table: Table) -> list[Doubt]:
    return [
        replace(doubt, needs_review=doubt.needs_review or doubt.code in _ALWAYS_REVIEWED) for doubt in table.warnings
    ]


def _backs_confirm_piles(photos: Sequence[RoundPhoto]) -> bool:
    """Doubtful piles don't sway the reading of the backs, so sure backs of the same total settle them."""
    spreads, piles = _tables(photos, "backs"), _tables(photos, "piles")
    backs = sum(sum(table.backs.values()) for table in spreads)
    return not any(table.needs_review for table in spreads) and backs == sum(table.centre_cards for table in piles)


def _tables(photos: Sequence[RoundPhoto], role: Role) -> list[Table]:
    return [photo.table for photo in photos if photo.role == role]


def _backs_by_deck(photos: Sequence[RoundPhoto], role: Role) -> Counter[str | None]:
    return Counter(
        card.deck for table in _tables(photos, role) for card in table.cards if card.side == "back" and card.deck
    )


def _photo_doubts(photo: RoundPhoto, players: Sequence[Player], leftovers_typed: bool) -> list[Doubt]:
    if photo.role == "piles":
        return piles_doubts(photo.table, len(players))
    doubts = _own_doubts(photo.table)
    ownerless = list(_ownerless_cards(photo, players))
    if photo.role == "blitz" and leftovers_typed:
        # No number comes from this photo, so only a card that may be a forgotten player's matters.
        return [doubt for doubt in ownerless if doubt.code != "face-among-backs"]
    asked = {(doubt.code, card) for doubt in doubts if doubt.needs_review for card in doubt.cards}
    return doubts + [doubt for doubt in ownerless if any((doubt.code, card) not in asked for card in doubt.cards)]


def _ownerless_cards(photo: RoundPhoto, players: Sequence[Player]) -> Iterator[Doubt]:
    cards = list(enumerate(photo.table.cards))
    if faces := tuple(index for index, card in cards if card.side == "face"):
        message = (
            f"{counted(len(faces), 'card')} {'lies' if len(faces) == 1 else 'lie'} face up among the backs. "
            "A face doesn't show whose card it is, so it counts for nobody until it is turned over."
        )
        yield Doubt("face-among-backs", message, faces)
    owned = {player.deck for player in players if player.deck}
    strays = [(index, card.deck) for index, card in cards if card.side == "back" and card.deck not in owned]
    for deck in dict.fromkeys(deck for _, deck in strays):
        indices = tuple(index for index, its_deck in strays if its_deck == deck)
        yield unowned_deck(deck, len(indices), indices) if deck else unknown_deck(len(indices), indices)


def _leftover_doubts(scores: Sequence[PlayerScore], untyped: Sequence[PlayerScore], photographed: bool) -> list[Doubt]:
    if untyped and not photographed:
        names = listed(score.name for score in untyped)
        message = f"No leftover Blitz cards were given for {names}, so 0 is assumed. Type them, or add a photo of them."
        return [Doubt("missing-leftovers", message)]
    return list(counted_ending_doubts(scores, typed=[score.name for score in scores if score not in untyped]))


def _centre_doubts(photos: Sequence[RoundPhoto], scores: Sequence[PlayerScore]) -> list[Doubt]:
    spreads, piles = _tables(photos, "backs"), _tables(photos, "piles")
    if piles:
        backs = sum(sum(table.backs.values()) for table in spreads)
        doubts = list(total_doubts(backs, sum(table.centre_cards for table in piles)))
        if not doubts:
            return []
    else:
        message = "Without a photo of the piles, a card that is wholly covered goes unnoticed."
        doubts = [Doubt("unchecked-total", message, needs_review=False)]
    # With no total to confirm them, these unusual counts are more likely mistakes.
    doubts += absence_doubts(scores)
    for first, second in combinations(spreads, 2):
        if may_be_a_retake(first.backs, second.backs):
            message = (
                f"{first.photo} and {second.photo} have nearly the same count of each deck, and both are added. "
                "If they show the same cards, leave one out."
            )
            doubts.append(Doubt("similar-photos", message))
    return doubts
