"""From what was seen of a round to its scores, by way of the scoresheet."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from blitzcam.game.cards import BLITZ_PILE_SIZE, COLOURS, TOP_NUMBER
from blitzcam.game.doubts import Code, Doubt
from blitzcam.game.evidence import Count, Evidence, Piles, count_backs, count_piles
from blitzcam.game.names import name_key
from blitzcam.game.piles import DutchPile
from blitzcam.game.players import Player
from blitzcam.game.scoresheet import Scoresheet, score_round
from blitzcam.game.witnesses import Kind, verdict_on
from blitzcam.video import doubts, ranges, witnesses
from blitzcam.video.doubts import Risk, ToPicture
from blitzcam.video.naming import names_of, typed_leftovers, who_plays
from blitzcam.video.setup import Setup
from blitzcam.vision.rounds.history import SeenPile
from blitzcam.vision.rounds.phases import Observed
from blitzcam.vision.rounds.play import Played, read_play
from blitzcam.vision.rounds.reading import RoundReading, read_round
from blitzcam.vision.rounds.results import FollowedRound, Play, Ranges, Spot, VideoQuestion, WatchedPile, ranges_of
from blitzcam.vision.rounds.seats import SIDES
from blitzcam.vision.rounds.sorting import Sorting
from blitzcam.vision.table import UNKNOWN_DECK

SURE_ROUND = 0.95
"""A round that is less likely than this to be exact needs review, even where its witnesses agree."""
SURE_CENTRE = 0.99
"""The centre cards alone must be this likely. Two faults that cancel out leave the witnesses agreeing."""
SURE_SORTING = 0.9
"""The same for the chance of a sorting by itself, which another witness must still confirm."""
SURE_CHANCE = 0.9
"""From which an owner, a seat or a stack's count is stated as known."""
NO_OWNER = 0.4
"""A card whose likeliest player has less than this chance counts for nobody."""


@dataclass(frozen=True)
class _Scoring:
    seen: Observed
    setup: Setup
    played: Played
    reading: RoundReading
    names: Sequence[str | None]
    """By line."""

    @property
    def by_backs(self) -> bool:
        return self.reading.counts.sorted_whole or self.setup.mode == "count"

    @property
    def sure_chance(self) -> float:
        return SURE_SORTING if self.by_backs and self.reading.evidence.total is None else SURE_ROUND

    @cached_property
    def left(self) -> dict[str, int]:
        """The Blitz cards left, by the play alone."""
        lines = zip(self.reading.lines, self.names, strict=True) if self.setup.mode != "count" else ()
        return {name: int(line.left.argmax()) for line, name in lines if name and line.left is not None}


@dataclass(frozen=True)
class _Checked:
    """A round's numbers, against its witnesses."""

    confirmed: bool = False
    """The centre cards are sure."""
    agreeing: tuple[Kind, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    ranges: dict[str, Ranges] = field(default_factory=dict)


def score(seen: Observed, setup: Setup, to_picture: ToPicture, earlier: Mapping[str, float]) -> FollowedRound:
    """`earlier` has the seat that each deck had in the last round."""
    played = read_play(seen.centre, setup.people, seen.view, seen.blitz_at, seen.backs).remembering(earlier)
    sorted_decks = [deck for each in (seen.sorting, seen.leftovers or Sorting()) for deck in each.backs if deck]
    people, naming_doubts = who_plays(setup, played, sorted_decks)
    # A doubtful photo corrects nothing. If it agrees with a lone sorting, it still speaks against a stuck card.
    agrees = setup.piles and setup.piles.centre_cards == sum(seen.sorting.backs.values()) and not seen.centre.is_played
    trusted = setup.piles if setup.piles and (agrees or not setup.piles.needs_review) else None
    photo_total = trusted.centre_cards if trusted else setup.pile_total
    over = seen.blitz_at is not None or seen.phase not in ("deal", "play")
    reading = read_round(seen.centre, played, seen.sorting, people, photo_total, over)
    by_side = not setup.people and setup.mode != "count" and not reading.counts.sorted_whole
    this = _Scoring(seen, setup, played, reading, names_of(reading.lines, played, by_side))
    players = _players(this, [person.name for person in people])
    typed, typing_doubts = typed_leftovers(setup.left, players)
    chance, asked = _asked(this, typed)
    plays, backs = tuple(_plays(this, asked)), _backs(this)
    owners, dealt = [play.player for play in plays], _dealt_leftovers(seen.leftovers, players, to_picture)
    seen_left = Count({player.name: this.left.get(player.name) for player in players}) if this.left else None
    evidence = Evidence(
        players,
        backs=count_backs(backs, players) if this.by_backs else None,
        plays=Count({name: owners.count(name) for name in owners if name}, owners.count(None)),
        piles=_piles(this, len(players)),
        leftovers=dealt or seen_left,
        typed_left=typed,
        needs_leftovers=setup.then_leftovers,
        medium="video",
    )
    sheet = score_round(evidence)
    checked = _checked(this, evidence, sheet, dealt)
    warnings = (
        *doubts.warnings_for(asked, seen, to_picture),
        *(
            replace(each, needs_review=each.needs_review and not checked.confirmed)
            for each in doubts.misplays(seen, to_picture)
        ),
        *naming_doubts,
        *typing_doubts,
        *sheet.warnings,
        *doubts.film_doubts(seen, played, bool(asked), checked.confirmed),
        *checked.doubts,
    )
    unseen = [VideoQuestion("leftovers", (row.player.name,)) for row in sheet.rows if row.blitz_left is None]
    scored = FollowedRound(
        players=tuple(row.video_score for row in sheet.rows),
        plays=plays,
        piles=tuple(WatchedPile(COLOURS[pile.growth.colour], pile.growth.height) for pile in seen.centre.likely),
        backs={deck or UNKNOWN_DECK: cards for deck, cards in backs.items()},
        pile_total=evidence.piles.total if evidence.piles else None,
        warnings=warnings,
        phase=seen.phase,
        began_at=seen.began_at,
        blitz_at=seen.blitz_at,
        ended_at=seen.ended_at,
        chance_exact=chance,
        seats=_seats(this),
        ranges=checked.ranges,
        witnesses=checked.agreeing,
        questions=(*(risk.question for risk in asked), *unseen),
        spots=tuple(_spots(this)),
        piles_at=_piles_at(seen),
        stacks_at=seen.sorting.last + 0.5 if seen.sorting.backs else None,
        sorted_cards=sum(seen.sorting.backs.values()),
        observed=seen,
    )
    return ranges.allowing_for_the_unseen(scored)


def _checked(this: _Scoring, evidence: Evidence, sheet: Scoresheet, dealt: Count | None) -> _Checked:
    if not this.seen.has_cards:
        return _Checked()
    rows, reading, names = sheet.rows, this.reading, this.names
    heard = list(witnesses.centre_witnesses(evidence, this.seen, reading, names))
    centre = verdict_on(witnesses.centre_cards(evidence), heard)
    said: dict[Kind, Mapping[str, int | None]] = {"person": evidence.typed_left, "play": this.left}
    blitz = witnesses.blitz_verdicts(rows, said | {"sorting": dealt.cards if dealt else {}})
    flaw = _flaw(this) if centre.is_sure else None
    confirmed = centre.is_sure and not flaw
    mismatch = any(doubt.code == Code.COUNT_MISMATCH for doubt in sheet.warnings)
    bounds = ranges.centre_ranges(rows, reading, names, heard, confirmed)
    return _Checked(
        confirmed,
        centre.agreeing,
        tuple(witnesses.doubts_of(centre, blitz, mismatch, flaw)),
        ranges_of(
            [row.video_score for row in rows],
            [(row.centre or 0, row.centre or 0) for row in rows] if confirmed else bounds,
            ranges.blitz_ranges(rows, reading, names, blitz),
        ),
    )


def _flaw(this: _Scoring) -> Doubt | None:
    """Why witnesses that agree may be wrong together."""
    total_was_given = this.setup.piles is not None or this.setup.pile_total is not None
    if not total_was_given and this.seen.centre.may_hide_a_card:
        return witnesses.HIDDEN_TOP
    return witnesses.FAULTS_MAY_CANCEL if this.reading.counts.chance < SURE_CENTRE else None


def _players(this: _Scoring, order: Sequence[str]) -> list[Player]:
    lines = {name: line for line, name in zip(this.reading.lines, this.names, strict=True) if name}
    if this.setup.mode == "watch" and not order:
        # A side is a player if it has a row or a card, or if its leftovers were typed.
        order = [side for side in SIDES if side in lines or side in map(name_key, this.setup.left)]
    players = []
    for name in dict.fromkeys([*order, *lines]):
        line = lines.get(name)
        size = line.player.blitz_pile if line and line.player else BLITZ_PILE_SIZE
        known = line and (this.by_backs or line.seat_chance > SURE_CHANCE or (line.player and line.player.deck))
        deck = line.deck if line and known and this.setup.mode != "watch" else None
        players.append(Player(name, deck, blitz_pile=size))
    return players


def _asked(this: _Scoring, typed: Mapping[str, int]) -> tuple[float, list[Risk]]:
    """The chance that the round is exact, and if that is too low, what to ask."""
    seen, played, reading, names = this.seen, this.played, this.reading, this.names
    if not seen.has_cards:
        return 1.0, []
    counts = list(doubts.stack_risks(seen.sorting, reading, names)) if this.by_backs else []
    counts = counts or [*doubts.owner_risks(seen, played, reading, names), *doubts.pile_risks(seen)]
    blitz = [] if this.setup.mode == "count" else list(doubts.blitz_risks(played, reading, names))
    blitz = [risk for risk in blitz if risk.question.players[0] not in typed]
    seats = list(doubts.seat_risks(played, reading, names)) if blitz or not this.by_backs else []
    unowned = not this.by_backs and any(_owner(this, index) is None for index in range(len(played.rises)))
    chance = reading.counts.chance * (not unowned) * math.prod(1 - risk.chance for risk in blitz)
    # Seats are mistaken two at a time.
    chance *= 1 - max((risk.chance for risk in seats), default=0)
    return chance, doubts.worth_asking([*counts, *blitz, *seats], this.sure_chance) if chance < this.sure_chance else []


def _owner(this: _Scoring, index: int) -> str | None:
    line = this.reading.settled[index]
    seen = this.played.rises[index].since > -math.inf
    return this.names[line] if seen and (this.by_backs or this.reading.owners[index, line] > NO_OWNER) else None


def _plays(this: _Scoring, asked: Sequence[Risk]) -> Iterator[Play]:
    unsure = {play for risk in asked for play in risk.question.plays}
    for index, (rise, pile) in enumerate(zip(this.played.rises, this.played.piles, strict=True)):
        player, chance = _owner(this, index), this.reading.owners[index, this.reading.settled[index]]
        sure = player is not None and index not in unsure and bool(chance > SURE_CHANCE)
        yield Play(round(rise.landed_at, 2), COLOURS[rise.card // TOP_NUMBER], rise.number, pile, player, sure)


def _backs(this: _Scoring) -> dict[str | None, int]:
    """A total may choose among the sorting's own doubts. It mustn't invent a card, and is then left as a mismatch."""
    counts, alone = this.reading.counts, this.reading.evidence.backs
    if not counts.sorted_whole or not alone:
        return this.seen.sorting.backs
    invents = any(own[cards : cards + 1].sum() < 1 - SURE_CHANCE for own, cards in zip(alone, counts.best, strict=True))
    if invents and counts.chance < 0.5 and this.seen.centre.first_play == math.inf:
        return this.seen.sorting.backs
    return {line.deck: cards for line, cards in zip(this.reading.lines, counts.best, strict=True) if cards}


def _piles(this: _Scoring, players: int) -> Piles | None:
    if photo := this.setup.piles:
        return count_piles(photo.piles, players, [replace(doubt, photo=photo.photo) for doubt in photo.warnings])
    if this.setup.pile_total is not None:
        return Piles(this.setup.pile_total)
    if not (likely := this.seen.centre.likely):
        return None
    piles = [DutchPile(COLOURS[pile.growth.colour], pile.growth.height, i) for i, pile in enumerate(likely)]
    counted = count_piles(piles, max(players, len(this.played.seats)))
    return replace(counted, doubts=tuple(replace(doubt, cards=()) for doubt in counted.doubts))


def _dealt_leftovers(dealt: Sorting | None, players: Sequence[Player], to_picture: ToPicture) -> Count | None:
    if dealt is None or not dealt.backs:
        return None
    count = count_backs(dealt.backs, players)
    unsure = [stack.at for stack in dealt.stacks if dealt.counts[stack.deck].max() < SURE_CHANCE]
    message = "Count them by hand, as the camera didn't see each one land."
    every = [*count.doubts, *[Doubt(Code.UNSURE_DEAL, message, places=to_picture(unsure))] * bool(unsure)]
    return replace(
        count, doubts=tuple(replace(doubt, message=f"Leftover Blitz cards: {doubt.message}") for doubt in every)
    )


def _seats(this: _Scoring) -> dict[str, float]:
    return {
        name: round(this.played.seats[line.seat].degrees, 1)
        for line, name in zip(this.reading.lines, this.names, strict=True)
        if name and line.seat is not None and line.seat_chance > SURE_CHANCE
    }


def _piles_at(seen: Observed) -> float | None:
    if not seen.centre.likely:
        return None
    last = max(pile.rises[-1].by for pile in seen.centre.likely)
    return max(last, min(last + 1, seen.centre.gathered_at - 0.5, seen.ended_at))


def _spots(this: _Scoring) -> Iterator[Spot]:
    def place(pile: SeenPile) -> int | None:
        return pile.places[-1].number if pile.places else None

    for index, pile in enumerate(this.seen.centre.likely):
        yield Spot("dutch", pile.at, place(pile.piles[-1]), pile.growth.height, index)
    owners = {line.deck: name for line, name in zip(this.reading.lines, this.names, strict=True) if line.deck}
    for stack in (*(this.seen.leftovers or Sorting()).likely, *this.seen.sorting.likely):
        cards = stack.cards
        yield Spot(
            "stack", stack.at, place(stack.places[-1].pile), cards, None, owners.get(stack.deck or ""), stack.deck
        )
    for line, name in zip(this.reading.lines, this.names, strict=True):
        if line.seat is None:
            continue
        yield from (Spot("row", row.at, None, None, None, name, line.deck) for row in this.played.seats[line.seat].rows)
        blitz = this.played.blitz_piles[line.seat]
        if blitz and blitz.spot and blitz.spot.piles and line.left is not None:
            yield Spot(
                "blitz", blitz.spot.at, place(blitz.spot.piles[-1]), int(line.left.argmax()), None, name, line.deck
            )
