"""Read: each steady reading of the table goes into the round as a photo would."""

import shutil
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import dist, inf
from sqlite3 import Connection

from blitzcam.game.doubts import Point
from blitzcam.service.camera.film import Film
from blitzcam.service.camera.scenes import Action, Alert, Scene, Shares, Spot, Way
from blitzcam.service.errors import RefusalError
from blitzcam.service.review.photos import ReadPhoto, cards_unaccounted_for, decks_in_play, stored_frame, with_photo
from blitzcam.service.review.state import Mark, Review, owners_by_deck
from blitzcam.service.storage import drafts, store
from blitzcam.service.storage.database import Database
from blitzcam.service.storage.drafts import Draft
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.table import Card
from blitzcam.vision.tracking import still as stills
from blitzcam.vision.tracking.still import LiveView, Still

MOST_LOST_BACKS = 2
"""With no total to go by, a spread that has shrunk by more than this is being gathered up."""
SAME_PLACE_CARD_WIDTHS = 0.25
"""A card that is this near one of the last round's, and of the same kind, hasn't been moved."""
OLD_CARDS_SHARE = 0.6
"""Of the cards in view. A new round's cards fall on the old ones' places far more rarely."""


class Reading:
    """One thread at a time may use it."""

    longest_backlog_s = 0.3
    """Only the table as it is now matters."""
    under_way = False
    """A reading is in the round from the moment that it is taken."""
    film_needed_from = inf

    def __init__(self, database: Database, game: str, film: Film) -> None:
        self._database, self._film = database, film
        with database.writing() as db:
            saved = store.load_game(db, game)
            self._draft = drafts.open_draft(db, saved, None)
            self._last_round = store.saved_review(db, saved.rounds[-1].id) if saved.rounds else None
        self._own_piles: str | None = None
        self._unwritten: list[Callable[[Connection], None]] = []
        self.restart()

    def assign(self, device: str | None, way: Way | None = None) -> None:
        """It has only one way, and nothing to go on from after a restart."""

    def note_gap(self, seconds: float) -> None:
        """A still loses nothing by one."""

    def restart(self) -> None:
        self._reader = stills.LiveReader(decks_in_play(self._draft.review), self._backs_wanted())
        self._view = LiveView()
        self._old_cards: Still | None = None

    def see(self, frame: Frame) -> None:
        self._view = self._reader.see(frame)
        if (taken := self._view.taken) and taken.table.cards:
            self._old_cards = taken if self._last_round and _shows_again(taken, self._last_round) else None
            if not self._old_cards:
                self._unwritten.append(partial(self._take, taken))

    def act(self, action: Action) -> None:
        if action.action == "again":
            self.restart()
            self._unwritten.append(self._take_back)
        elif action.action == "take" and self._old_cards:
            self._unwritten.append(partial(self._take, self._old_cards))
            self._old_cards = self._last_round = None

    def settle(self) -> None:
        """Write what has been seen, and learn what has been done to the round meanwhile."""
        while self._unwritten:
            with self._database.writing() as db:
                self._unwritten[0](db)
                self._catch_up(db)
            del self._unwritten[0]
        with self._database.reading() as db:
            self._catch_up(db)

    def close(self) -> None:
        # The round was saved or discarded, or its game deleted.
        with suppress(RefusalError):
            self.settle()
        shutil.rmtree(self._film.folder, ignore_errors=True)

    def scene(self) -> Scene:
        review, still = self._draft.review, self._view.latest
        taken = {} if review.pile_total is None else {"piles": review.pile_total}
        if (backs := _live_backs(review)) is not None:
            taken["backs"] = backs
        scene = Scene(
            way="live", step="backs" if taken else "piles", total=review.pile_total, hands=self._view.hands, taken=taken
        )
        if self._old_cards:
            scene.alerts = [Alert(code="old-cards")]
        if still is None or self._old_cards:
            return scene
        table, owners, size = still.table, owners_by_deck(review.seats), still.frame.size
        if still.shows == "piles":
            tops = [(table.cards[pile.card], pile) for pile in table.piles]
            scene.spots = [_spot(top, size, dutch=True, colour=pile.colour, cards=pile.height) for top, pile in tops]
            scene.cards = table.centre_cards
        else:
            scene.spots = [
                _spot(card, size, player=owners.get(card.deck)) for card in table.cards if card.side == "back"
            ]
            found = Counter(spot.player for spot in scene.spots)
            scene.step, scene.cards = "backs", len(scene.spots)
            scene.counts = {player: found[player] for player in review.seats}
        if self._view.bunched:
            scene.alerts = [Alert(code="bunched", places=tuple(_shares(place, size) for place in self._view.bunched))]
        return scene

    def _backs_wanted(self) -> int | None:
        missing, chance = cards_unaccounted_for(_without_live(self._draft.review, "backs"))
        return missing if chance == 1 else None

    def _catch_up(self, db: Connection) -> None:
        before, self._draft = self._draft.review, drafts.load_draft(db, self._draft.game, self._draft.id)
        self._reader.total = self._backs_wanted()
        # A reader doesn't take the same cards twice, so a reading that was removed needs a new reader.
        if before.seats != self._draft.review.seats or _live_kinds(before) - _live_kinds(self._draft.review):
            self.restart()

    def _take(self, still: Still, db: Connection) -> None:
        draft = drafts.load_draft(db, self._draft.game, self._draft.id)
        if not (self._betters_piles if still.shows == "piles" else _betters_backs)(draft.review, still):
            return
        key = _add_still(db, draft, _without_live(draft.review, still.shows), still)
        if still.shows == "piles":
            self._own_piles = key

    def _betters_piles(self, review: Review, still: Still) -> bool:
        """Piles that shrink are being picked up, and by then the first reading can't be taken again."""
        if not still.table.piles:
            return False
        if review.pile_total is None:
            return True
        newest = max(review.photos, key=lambda key: review.photos[key].order)
        return newest == self._own_piles and still.table.centre_cards >= review.pile_total

    def _take_back(self, db: Connection) -> None:
        draft = drafts.load_draft(db, self._draft.game, self._draft.id)
        last = "piles" if _live_backs(draft.review) is None else "backs"
        drafts.change_draft(db, draft, _without_live(draft.review, last))


def _add_still(db: Connection, draft: Draft, review: Review, still: Still) -> str:
    """Make `review` with the still the draft's, and return the still's id."""
    stored = stored_frame(still.frame.bgr)
    review, key = with_photo(review, ReadPhoto(still.shows, still.table, stored, "live"))
    drafts.add_photo(db, draft.game, key, stored.jpeg)
    drafts.change_draft(db, draft, review)
    # A long spreading would leave dozens of frames that no Undo brings back.
    for replaced in draft.review.photos.keys() - review.photos.keys():
        drafts.delete_photo(db, replaced)
    return key


def _betters_backs(review: Review, still: Still) -> bool:
    old, new = _live_backs(review), sum(still.table.backs.values())
    if old is None or review.pile_total is None:
        return old is None or new >= old - MOST_LOST_BACKS
    # The piles may have been misread, so more backs than they call for are taken too, and the review says so.
    return new >= old or abs(new - review.pile_total) <= abs(old - review.pile_total)


def _live_backs(review: Review) -> int | None:
    photos = [key for key in review.photos_of("backs") if review.photos[key].source == "live"]
    marks = review.counted_marks("backs").values()
    return sum(mark.photo in photos and mark.side == "back" for mark in marks) if photos else None


def _live_kinds(review: Review) -> set[str]:
    return {photo.kind for photo in review.photos.values() if photo.source == "live"}


def _without_live(review: Review, kind: str) -> Review:
    kept = {key: photo for key, photo in review.photos.items() if (photo.source, photo.kind) != ("live", kind)}
    return review.changed(photos=kept)


def _shows_again(still: Still, last: Review) -> bool:
    """By the cards' places for a camera that stood still, and by their numbers for one that is held."""
    table, owners = still.table, owners_by_deck(last.seats)
    marks = last.counted_marks(still.shows).values()
    cards: list[tuple[Card, object]]
    old: list[tuple[Mark, object]]
    if still.shows == "piles":
        cards = [(table.cards[pile.card], (pile.colour, pile.height)) for pile in table.piles]
        old = [(mark, (mark.colour, mark.height)) for mark in marks if mark.dutch]
    else:
        cards = [(card, (owners.get(card.deck), 1)) for card in table.cards if card.side == "back"]
        old = [(mark, (mark.owner, mark.cards)) for mark in marks if mark.side == "back"]
    unmoved = sum(
        any(
            kind == was and dist(card.at, mark.at) < SAME_PLACE_CARD_WIDTHS * dist(*card.corners[:2])
            for mark, was in old
        )
        for card, kind in cards
    )
    is_same_count = Counter(kind for _, kind in cards) == Counter(kind for _, kind in old)
    return bool(cards) and (is_same_count or unmoved >= OLD_CARDS_SHARE * len(cards))


def _spot(card: Card, size: Point, **facts: object) -> Spot:
    corners = [_shares(corner, size) for corner in card.corners]
    return Spot.model_validate({"at": _shares(card.at, size), "corners": corners, **facts})


def _shares(point: Point, size: Point) -> Shares:
    return round(point[0] / size[0], 3), round(point[1] / size[1], 3)
