"""What each witness says of a round from video by itself, and the warning where they don't make it sure."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from blitzcam.game.doubts import Code, Doubt
from blitzcam.game.evidence import Evidence
from blitzcam.game.scoresheet import SheetRow
from blitzcam.game.witnesses import Cards, Kind, Verdict, Witness, verdict_on
from blitzcam.game.words import listed
from blitzcam.vision.rounds.phases import Observed
from blitzcam.vision.rounds.reading import RoundReading

_CALLED: dict[Kind, str] = {"play": "the play", "sorting": "the sorting", "piles": "the piles' total"}
HIDDEN_TOP = Doubt(
    Code.ONE_WITNESS, "A pile's last card wasn't seen plainly, so only the sorting gave the centre cards. Check them."
)
"""The play and the piles miss the same card, and a sorting misses one too often to vouch for that alone."""
FAULTS_MAY_CANCEL = Doubt(
    Code.ONE_WITNESS, "The centre cards add up, but one may have been counted for the wrong player. Check them."
)


def centre_witnesses(
    evidence: Evidence, seen: Observed, reading: RoundReading, names: Sequence[str | None]
) -> Iterator[Witness]:
    """Never the reading's own counts, in which each witness has swayed the others.

    The play is counted by seat and the sorting by deck. Which deck sat where is settled afterwards.
    """
    sorting = seen.sorting
    if reading.evidence.cards is not None and seen.centre.is_played and not seen.centre.joined_late:
        counts, chances = reading.evidence.played
        yield Witness("play", _added(names, counts[chances.argmax()].tolist()))
    if evidence.backs:
        owners = {player.deck: player.name for player in evidence.players if player.deck}
        yield Witness("sorting", _added([owners.get(deck or "") for deck in sorting.backs], [*sorting.backs.values()]))
    if evidence.piles:
        yield Witness("piles", evidence.piles.total)


def centre_cards(evidence: Evidence) -> Cards:
    """As they go onto the scoresheet."""
    count = evidence.backs or evidence.plays
    assert count
    return _added([*count.cards, None], [*(cards or 0 for cards in count.cards.values()), count.unowned])


def blitz_verdicts(rows: Sequence[SheetRow], said: Mapping[Kind, Mapping[str, int | None]]) -> dict[str, Verdict]:
    """For each player whose Blitz cards left are given. `said` has each witness's counts, by name."""

    def verdict(name: str, left: int, *more: Witness) -> Verdict:
        counts = {kind: cards.get(name) for kind, cards in said.items()}
        witnesses = [Witness(kind, cards) for kind, cards in counts.items() if cards is not None]
        return verdict_on({name: left}, [*witnesses, *more])

    lefts = {row.player.name: row.blitz_left for row in rows if row.blitz_left is not None}
    verdicts = {name: verdict(name, left) for name, left in lefts.items()}
    holding = [name for name, left in lefts.items() if left and verdicts[name].is_sure]
    if holding and len(holding) == len(rows) - 1:
        verdicts |= {name: verdict(name, 0, Witness("rules", 0)) for name, left in lefts.items() if not left}
    return verdicts


def doubts_of(centre: Verdict, blitz: Mapping[str, Verdict], mismatch: bool, flaw: Doubt | None) -> Iterator[Doubt]:
    """At most one of each code.

    `mismatch` says that the scoresheet has warned of the piles' total already, and `flaw` why witnesses that agree
    prove too little.
    """
    every = [*filter(None, [flaw]), *_centre_doubts(centre, mismatch), *_blitz_doubts(blitz)]
    for code in dict.fromkeys(doubt.code for doubt in every):
        yield Doubt(code, " ".join(doubt.message for doubt in every if doubt.code == code))


def _centre_doubts(verdict: Verdict, mismatch: bool) -> Iterator[Doubt]:
    if verdict.is_sure:
        return
    kinds = [kind for kind in _CALLED if kind in (*verdict.agreeing, *verdict.differing)]
    if "sorting" not in kinds:
        yield Doubt(Code.ONE_WITNESS, "Only the play gave the centre cards. Check them against the backs.")
    elif len(kinds) == 1:
        yield Doubt(Code.ONE_WITNESS, "Only the sorting gave the centre cards. Check them, or show the piles first.")
    elif not mismatch:
        which = listed([_CALLED[kind] for kind in kinds]).capitalize()
        yield Doubt(Code.WITNESSES_DIFFER, f"{which} don't agree. These are the likeliest counts: check them by hand.")


def _blitz_doubts(verdicts: Mapping[str, Verdict]) -> Iterator[Doubt]:
    unsure = {name: verdict for name, verdict in verdicts.items() if not verdict.is_sure}
    if alone := [name for name, verdict in unsure.items() if not verdict.differing]:
        message = f"The Blitz cards that {listed(alone)} had left were counted only once. Check them, or type them."
        yield Doubt(Code.ONE_WITNESS, message)
    if disputed := [name for name, verdict in unsure.items() if verdict.differing]:
        message = f"The play and the sorting don't agree on the Blitz cards that {listed(disputed)} had left."
        yield Doubt(Code.WITNESSES_DIFFER, f"{message} Count them by hand.")


def _added(names: Sequence[str | None], counts: Sequence[int]) -> Cards:
    cards = Counter[str | None]()
    for name, count in zip(names, counts, strict=True):
        cards[name] += count
    return cards
