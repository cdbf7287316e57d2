"""What earlier rounds and games have used, so that it isn't taken for new."""

from sqlite3 import Connection

from blitzcam.service.review.state import Review
from blitzcam.service.storage import store
from blitzcam.service.storage.drafts import Draft


def other_reviews(db: Connection, draft: Draft) -> dict[int, Review]:
    """Those of the game's other rounds, by number. A sample game has the same photos in every round, so it has none."""
    game = store.load_game(db, draft.game)
    rounds = {number: each for number, each in enumerate(game.rounds, 1) if each.photos and each.id != draft.round}
    reviews = {number: store.saved_review(db, each.id) for number, each in rounds.items() if not game.sample}
    return {number: review for number, review in reviews.items() if review}


def deck_holders(db: Connection) -> dict[str, str]:
    """For each deck that any game names, the last player who had it."""
    return dict(db.execute("SELECT deck, name FROM players WHERE deck IS NOT NULL ORDER BY rowid").fetchall())
