"""The exit statuses, and the one line that explains a failure."""

import sys

from blitzcam.game.errors import BlitzcamError, DeckError, RulesError
from blitzcam.game.names import printable

DONE = 0
UNUSABLE_INPUT = 1
WRONG_CALL = 2
INTERRUPTED = 130


class WrongCallError(BlitzcamError):
    """The options can't work together."""


def report(error: BlitzcamError | OSError) -> int:
    """Print the error, and return the exit status for it."""
    message = f"{error.filename}: {error.strerror}." if isinstance(error, OSError) and error.filename else str(error)
    print(f"blitzcam: {printable(message)}", file=sys.stderr)
    return WRONG_CALL if isinstance(error, WrongCallError | DeckError | RulesError) else UNUSABLE_INPUT
