"""Reviews that aren't saved yet, and their photos. All devices share one draft of a round."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import IntEnum
from sqlite3 import Connection, Row

from blitzcam.game.errors import RulesError
from blitzcam.game.estimates import Estimates
from blitzcam.game.players import check_players
from blitzcam.game.rounds import check_score
from blitzcam.game.rules import LARGEST_BLITZ_PILE_CARDS
from blitzcam.game.scoresheet import Scoresheet, score_round
from blitzcam.service.errors import RefusalError
from blitzcam.service.review.estimates import after_review, first_estimates
from blitzcam.service.review.evidence import evidence_of
from blitzcam.service.review.state import Question, Review, owners_by_deck
from blitzcam.service.storage import store
from blitzcam.service.storage.current import resume_if_unfinished
from blitzcam.service.storage.database import new_id
from blitzcam.service.storage.saved import SavedGame


class Touched(IntEnum):
    """The column `touched`."""

    NEVER = 0
    UNSAVED = 1
    UNDONE = 2
    """It is as it began, but its photos are kept, since they can be put back."""


@dataclass(frozen=True)
class Draft:
    id: str
    game: str
    round: str | None
    """The saved round that it corrects, or None for the next round."""
    revision: int
    review: Review


def open_draft(db: Connection, game: SavedGame, round_id: str | None) -> Draft:
    if round_id:
        store.find_round(game, round_id)
    if draft := draft_of_round(db, game.id, round_id):
        return draft
    return new_draft(db, game, round_id)


def new_draft(db: Connection, game: SavedGame, round_id: str | None = None) -> Draft:
    draft = Draft(new_id(), game.id, round_id, 1, first_review(db, game, round_id))
    row = (draft.id, game.id, round_id, draft.revision, Touched.NEVER, draft.review.model_dump_json())
    db.execute("INSERT INTO drafts VALUES (?, ?, ?, ?, ?, ?)", row)
    return draft


def coming_drafts(db: Connection, game: str) -> list[Draft]:
    """The next round's, and those of watched rounds that ended before it was saved, in the order of play."""
    rows = db.execute("SELECT * FROM drafts WHERE game = ? AND round IS NULL ORDER BY rowid", (game,))
    return [_draft(db, row) for row in rows]


def load_draft(db: Connection, game: str, draft_id: str, revision: int | None = None) -> Draft:
    """With a `revision`, only if nobody has changed the draft since. That of a removed round is out of reach."""
    row = db.execute(
        """SELECT drafts.* FROM drafts LEFT JOIN rounds ON rounds.id = round
        WHERE drafts.id = ? AND drafts.game = ? AND removed_at IS NULL""",
        (draft_id, game),
    ).fetchone()
    if row is None:
        raise RefusalError(404, "review-closed", "This round was saved or discarded on another device.")
    if revision not in (None, row["revision"]):
        raise RefusalError(409, "changed-elsewhere", "This round was just changed on another device. Look at it again.")
    return _draft(db, row)


def change_draft(db: Connection, draft: Draft, review: Review) -> Draft:
    first = (
        first_review(db, store.load_game(db, draft.game), draft.round) if draft.round else Review(seats=review.seats)
    )
    touched = Touched.UNDONE if review == first else Touched.UNSAVED
    if db.execute("UPDATE drafts SET touched = ?1 WHERE id = ?2 AND touched != ?1", (touched, draft.id)).rowcount:
        store.touch(db, draft.game)
    return rewrite(db, draft, review)


def change_seats(db: Connection, draft: Draft, seats: dict[str, str | None]) -> Draft:
    """Put right who played a saved round, and with which deck. The coming rounds follow the game's own players."""
    members = {member.id: member for member in store.load_game(db, draft.game).members}
    if draft.round is None or not seats.keys() <= members.keys():
        raise RulesError("Only a saved round has players of its own, and each must be one of this game's.")
    check_players([replace(members[key].player, deck=deck) for key, deck in seats.items()])
    return change_draft(db, draft, _reseated(draft.review, seats))


def save_draft(
    db: Connection, draft: Draft, accepted: Collection[str] = (), estimates: Estimates | None = None
) -> list[str]:
    """Put the round on the sheet, or else return the codes of its doubts, of which some weren't `accepted`.

    `estimates` replace those of the saved round that it corrects.
    Raises RulesError if a number is missing or impossible.
    """
    game = store.load_game(db, draft.game)
    sheet = scoresheet_of(game, draft)
    for row in sheet.rows:
        if row.points is None:
            missing = "cards in the centre aren't counted" if row.centre is None else "Blitz cards left aren't entered"
            raise RulesError(f"{row.player.name}'s {missing} yet.")
        check_score(row.score, row.player.blitz_pile)
    doubts = list(dict.fromkeys(doubt.code for doubt in sheet.warnings if doubt.needs_review))
    if not set(doubts) <= set(accepted):
        return doubts
    seated = [member.id for member in game.members if member.id in draft.review.seats]
    scores = dict(zip(seated, (row.score for row in sheet.rows), strict=True))
    if round_id := draft.round:
        estimates = estimates or store.find_round(game, round_id).estimates
        estimates = after_review(estimates, scores, draft.review, first_review(db, game, round_id))
        store.change_round(db, game.id, round_id, scores, _dealt(game, round_id), draft.review, estimates)
        resume_if_unfinished(db, game.id)
    else:
        estimates = after_review(first_estimates(draft.review), scores, draft.review, None)
        round_id = store.add_round(db, game, list(scores.values()), draft.review, estimates)
    store.add_receipt(db, game.id, f"draft:{draft.id}", str(draft.revision))
    store.add_receipt(db, game.id, f"round-of:{draft.id}", round_id)
    close_draft(db, draft)
    return []


def scoresheet_of(game: SavedGame, draft: Draft) -> Scoresheet:
    dealt = _dealt(game, draft.round)
    players = {
        member.id: replace(member.player, blitz_pile=dealt[member.id] or LARGEST_BLITZ_PILE_CARDS)
        for member in game.members
        if member.id in draft.review.seats
    }
    return score_round(evidence_of(draft.review, players, game.rules))


def was_saved(db: Connection, game: str, draft_id: str, revision: int) -> bool:
    return store.receipt(db, game, f"draft:{draft_id}") == str(revision)


def saved_as(db: Connection, game: str, draft_id: str) -> str | None:
    """The round that a closed draft became, or None if it was discarded."""
    return store.receipt(db, game, f"round-of:{draft_id}")


def reseat(db: Connection, game: SavedGame) -> None:
    """Make the coming rounds' drafts follow a change of players."""
    for draft in coming_drafts(db, game.id):
        if draft.review.seats != _seats(game):
            rewrite(db, draft, _reseated(draft.review, _seats(game)))


def close_draft(db: Connection, draft: Draft) -> None:
    db.execute("DELETE FROM drafts WHERE id = ?", (draft.id,))
    store.touch(db, draft.game)
    store.sweep(db, draft.game)


def add_photo(db: Connection, game: str, photo_id: str, jpeg: bytes) -> None:
    db.execute("INSERT INTO photos VALUES (?, ?, ?)", (photo_id, game, jpeg))


def photo_ids(db: Connection, game: str) -> set[str]:
    return {row[0] for row in db.execute("SELECT id FROM photos WHERE game = ?", (game,))}


def photo_jpeg(db: Connection, game: str, photo_id: str) -> bytes:
    row = db.execute("SELECT jpeg FROM photos WHERE id = ? AND game = ?", (photo_id, game)).fetchone()
    if row is None:
        raise RefusalError(404, "no-photo", "That photo is no longer kept.")
    return bytes(row[0])


def _dealt(game: SavedGame, round_id: str | None) -> dict[str, int | None]:
    dealt: dict[str, int | None] = {member.id: member.blitz_pile for member in game.as_dealt}
    return {**dealt, **store.find_round(game, round_id).blitz_piles} if round_id else dealt


def _seats(game: SavedGame) -> dict[str, str | None]:
    return {member.id: member.deck for member in game.playing}


def _reseated(review: Review, seats: dict[str, str | None]) -> Review:
    """A card goes with its deck, so two players who had their decks mixed up get each other's cards."""
    holders = owners_by_deck(seats)
    heirs = {player: holders.get(deck) if deck else player for player, deck in review.seats.items()}
    marks = {
        key: mark.model_copy(update={"owner": heirs[mark.owner]}) if mark.owner else mark
        for key, mark in review.marks.items()
    }
    # A back without an owner is asked about anyway, but a face would drop out of the count unnoticed.
    orphans = {
        f"{key}-owner": Question(photo=mark.photo, code="face-up", mark=key)
        for key, mark in review.marks.items()
        if mark.side == "face" and mark.owner and heirs[mark.owner] not in seats
    }
    return review.changed(seats=seats, marks=marks, questions=review.questions | orphans)


def first_review(db: Connection, game: SavedGame, round_id: str | None) -> Review:
    if round_id is None:
        return Review(seats=_seats(game))
    scores = store.find_round(game, round_id).scores
    counts = {player: score for player, score in scores.items() if score.typed_points is None}
    return store.saved_review(db, round_id) or Review(
        seats={player: score.deck for player, score in scores.items()},
        centre={player: score.centre for player, score in counts.items()},
        blitz_left={player: score.blitz_left for player, score in counts.items()},
        points={player: score.points for player, score in scores.items() if player not in counts},
    )


def rewrite(db: Connection, draft: Draft, review: Review) -> Draft:
    """For a change that isn't the players' own to this draft, and so leaves it as touched as it was."""
    db.execute(
        "UPDATE drafts SET revision = revision + 1, review = ? WHERE id = ?", (review.model_dump_json(), draft.id)
    )
    return replace(draft, revision=draft.revision + 1, review=review)


def draft_of_round(db: Connection, game: str, round_id: str | None) -> Draft | None:
    row = db.execute("SELECT * FROM drafts WHERE game = ? AND round IS ? ORDER BY rowid", (game, round_id)).fetchone()
    return _draft(db, row) if row else None


def _draft(db: Connection, row: Row) -> Draft:
    """A damaged one starts again, or its game could take no more rounds."""
    review = store.stored_review(row["review"]) or first_review(db, store.load_game(db, row["game"]), row["round"])
    return Draft(row["id"], row["game"], row["round"], row["revision"], review)
