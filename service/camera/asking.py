"""Asks about the round on the table while its cards still lie there, and lets the cards answer."""

from collections.abc import Mapping
from dataclasses import replace

from blitzcam.game.cards import DECK_SIZE
from blitzcam.game.doubts import Code
from blitzcam.game.estimates import FEWEST_SLID_CARDS, PARTS, Estimate, Part
from blitzcam.game.provisional import Told
from blitzcam.game.rules import check_whole_number
from blitzcam.game.showing import Shown
from blitzcam.game.slid_answers import FEWEST_ALONE, Counted, answers_in, is_row
from blitzcam.service.camera.playback import EndedRound, Playback
from blitzcam.service.camera.scenes import Action, Asked, Sliding, Tick
from blitzcam.service.camera.so_far import (
    as_followed,
    as_saved,
    blitz_piles_of,
    estimates_so_far,
    is_after_the_play,
)
from blitzcam.service.errors import RefusalError
from blitzcam.service.storage import settling, store
from blitzcam.service.storage.database import Database
from blitzcam.service.storage.saved import SavedGame, SavedRound
from blitzcam.service.storage.trust import Trust, trust

MOST_ASKED_STACKS = 4
"""With more in doubt, as when a big table sorts all at once, sliding them out is quicker."""


class Asking:
    """Its methods are given the playback, since a camera replaces that."""

    def __init__(self, database: Database, game: str) -> None:
        self._database, self._game = database, game
        self._saved: SavedRound | None = None
        """The last round that has ended, if it is on the sheet."""
        self._trust = Trust()
        self.has_used_old_cards = False
        """Whether the last reading, taken for the cards of the round before, has answered for them."""
        self._last: EndedRound | None = None
        self._unwritten: list[tuple[str, Told]] = []
        """Each with its round's id."""
        self._round = 0
        """How many had ended before the round that the next two are of."""
        self._ticks: dict[tuple[str, Part], int] = {}
        self._withheld: list[Shown] = []
        """Readings whose stacks were taken as answers."""
        self._placed_in: int | None = None
        """How many rounds had ended when the camera was last placed."""

    def place(self, playback: Playback) -> None:
        self._placed_in = playback.rounds

    def note_end(self, ended: EndedRound) -> None:
        self._last = ended
        # The next round is the first to be seen whole from the new place.
        if any(doubt.code == Code.CAMERA_MOVED for doubt in ended.followed.warnings):
            self._placed_in = ended.number

    def questions(self, playback: Playback) -> list[Asked]:
        """A Blitz Pile that wasn't seen has its keys instead. Slid-out stacks stay, and are asked about after those."""
        followed, showing = playback.so_far, playback.shown.so_far.showing
        if not is_after_the_play(playback):
            return []
        estimates = estimates_so_far(playback, followed)
        stacks = sum(own["centre"].status == "asked" for own in estimates.values())
        is_counted = not showing and stacks <= MOST_ASKED_STACKS and playback.shown.is_sorting_over(followed)
        return [
            Asked(**vars(own[part]), player=player, part=part)
            for part in PARTS
            for player, own in estimates.items()
            if own[part].status == "asked" and own[part].cards is not None and (is_counted or part != "centre")
        ]

    def told(self, playback: Playback, action: Action) -> Told:
        """A player's answer about the round on the table."""
        if action.player is None:
            raise RefusalError(422, "bad-request", "An answer names its player.")
        if action.action == "answer":
            most = DECK_SIZE if action.part == "centre" else blitz_piles_of(playback, playback.so_far)[action.player]
            check_whole_number("The answer", action.cards, 0, most)
        estimate = estimates_so_far(playback, playback.so_far)[action.player][action.part]
        if action.action == "too-late":
            status = "too-late" if estimate.is_provisional else estimate.status
            known = playback.told.get((action.player, action.part))
            cards = known.cards if known else None
        else:
            status, cards = "checked", action.cards
        return Told(
            player=action.player,
            part=action.part,
            estimate=replace(estimate, status=status),
            cards=cards,
        )

    def entries_for(self, playback: Playback, shown: Shown) -> list[Shown | Told]:
        """What to record of a reading. Cards that answer are kept from being counted as the round's stacks."""
        if self._round != playback.rounds and playback.under_way:
            self._round, self._ticks, self._withheld = playback.rounds, {}, []
        self.has_used_old_cards = False
        is_saved, counted = self._counted(playback)
        answers = _answers(shown, {each.player: each for each in counted}, playback)
        decks = {member.deck for member in playback.setting.members if answers.get(member.id) is not None}
        others = tuple(stack for stack in shown.stacks if stack.deck not in decks)
        are_all_answers = bool(decks) and not any(map(is_row, others))
        told = [
            each
            for own in answers.values()
            for each in own or ()
            if are_all_answers or is_saved or each.part != "centre"
        ]
        self._tick(playback.rounds - is_saved, told)
        if is_saved and self._saved:
            self._unwritten += [(self._saved.id, each) for each in told]
            self.has_used_old_cards = are_all_answers
            return [shown]
        blitz = {playback.shown.showing.decks[player] for player, part in self._ticks if part == "blitz_left"}
        stacks = replace(shown, stacks=tuple(stack for stack in shown.stacks if stack.deck not in decks & blitz))
        if are_all_answers:
            self._withheld.append(stacks)
            return [replace(shown, stacks=others), *told]
        if not any(map(is_row, others)):
            return [shown]
        # The stacks are being counted afresh after all, and nobody is to show theirs twice.
        earlier, self._withheld = self._withheld, []
        return [*earlier, stacks, *told]

    def write(self) -> None:
        """What the cards have said about a round that is on the sheet."""
        while self._unwritten:
            round_id, told = self._unwritten[0]
            with self._database.writing() as db:
                for saved in store.load_game(db, self._game).rounds:
                    if saved.id == round_id and told.player in saved.scores:
                        settling.by_the_cards(db, self._game, saved, told.player, told.part, told.estimate, told.cards)
            del self._unwritten[0]

    def learn(self, game: SavedGame, last_round: str | None) -> None:
        """`last_round` is the id of the last that has ended, which need not be on the sheet."""
        self._saved = next((saved for saved in game.rounds[-1:] if saved.id == last_round), None)
        with self._database.reading() as db:
            self._trust = trust(db)

    def sliding(self, playback: Playback) -> Sliding | None:
        """What the cards can answer just now, and what they have."""
        is_saved, counted = self._counted(playback)
        number = playback.rounds - is_saved
        if not counted:
            return None
        ticks = [
            Tick(player=each.player, part=part, cards=cards, is_settled=not each.estimates[part].is_provisional)
            for (player, part), cards in (self._ticks if self._round == number else {}).items()
            for each in counted
            if each.player == player and (getattr(each, part) == cards or each.estimates[part].is_provisional)
        ]
        decks = {member.id for member in playback.setting.members if member.deck}
        able = [each for each in counted if each.player in decks]
        stacks = [
            each
            for each in able
            if each.is_sorted and each.centre >= FEWEST_SLID_CARDS and each.estimates["centre"].status != "checked"
        ]
        if asked := [tick.player for tick in ticks if not tick.is_settled]:
            return Sliding(wanted="again", players=list(dict.fromkeys(asked)), ticks=ticks)
        if asked := [each.player for each in stacks if _may_be_slid(each.estimates["centre"])]:
            return Sliding(wanted="centre", players=asked, ticks=ticks)
        if asked := [e.player for e in able if e.may_show_blitz_pile and _may_be_slid(e.estimates["blitz_left"])]:
            return Sliding(wanted="blitz_left", players=asked, ticks=ticks)
        if stacks and (number == self._placed_in or self._trust.is_lost):
            return Sliding(wanted="check", players=[each.player for each in stacks], ticks=ticks, trust=self._trust)
        return Sliding(ticks=ticks, trust=self._trust) if ticks else None

    def _tick(self, number: int, told: list[Told]) -> None:
        if told and number != self._round:
            self._round, self._ticks = number, {}
        for each in told:
            self._ticks[each.player, each.part] = each.estimate.row.cards if each.estimate.row else each.cards or 0

    def _counted(self, playback: Playback) -> tuple[bool, list[Counted]]:
        """Whether cards that are shown now are of the last round, and not the one on the table; and that round.

        Cards answer by their deck, so they don't for those who may have swapped theirs.
        """
        if self._saved and self._last and playback.shown.takes_cards_for_old and not playback.under_way:
            return True, [each for each in as_saved(self._saved, self._last) if each.player not in self._last.swap]
        swap = playback.swap_in(playback.so_far)
        return False, [each for each in as_followed(playback) if each.player not in swap]


def _may_be_slid(estimate: Estimate) -> bool:
    return estimate.status == "asked" and estimate.most >= FEWEST_ALONE


def _answers(shown: Shown, counted: Mapping[str, Counted], playback: Playback) -> dict[str, list[Told] | None]:
    """By player, of those who have slid out one row. Two may be the stack and the Blitz Pile, or a long stack."""

    answers = {}
    for member in playback.setting.members:
        rows = [stack for stack in shown.stacks if is_row(stack) and member.deck and stack.deck == member.deck]
        if len(rows) == 1 and member.id in counted:
            answers[member.id] = answers_in(rows[0], playback.plane.on_table(rows[0].at), counted[member.id])
    return answers
