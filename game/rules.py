"""What a table may agree to do otherwise than the printed rules. Each player's own part is in `Player`."""

from dataclasses import dataclass

from blitzcam.game.errors import RulesError

LARGEST_BLITZ_PILE_CARDS = 30
"""A deck of 40 then still has its Post Piles and a Wood Pile."""
LARGEST_HEAD_START_POINTS = 1000
"""This and the limits below are far past any real game, and catch a slip of the finger."""
LARGEST_BONUS_POINTS = 100
LARGEST_PENALTY_POINTS = 10
MOST_ROUNDS = 1000


def check_whole_number(what: str, value: object, least: int, most: int) -> None:
    if type(value) is not int or not least <= value <= most:
        raise RulesError(f"{what} is a whole number from {least} to {most}, not {value!r}.")


@dataclass(frozen=True)
class Rules:
    """The defaults are the printed rules."""

    blitz_bonus: int = 0
    """Points for whoever has no Blitz card left."""
    left_penalty: int = 2
    """Points lost for each Blitz card left."""
    rounds: int | None = None
    """The game ends after this many, and not at the target."""
    winner_extra: bool = False
    """Whether each round that a player ends with no Blitz card left makes their Blitz Pile one card larger."""

    def check(self) -> None:
        """Raise RulesError for impossible ones."""
        check_whole_number("The bonus for Blitz", self.blitz_bonus, 0, LARGEST_BONUS_POINTS)
        check_whole_number("The penalty for a card left", self.left_penalty, 0, LARGEST_PENALTY_POINTS)
        if self.rounds is not None:
            check_whole_number("The number of rounds", self.rounds, 1, MOST_ROUNDS)

    def points(self, centre: int, blitz_left: int) -> int:
        return centre + (-self.left_penalty * blitz_left if blitz_left else self.blitz_bonus)


PRINTED_RULES = Rules()
