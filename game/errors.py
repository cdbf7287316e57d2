"""What a user can get wrong. Each message is one line that names the cause."""


class BlitzcamError(Exception):
    """The base of every error that an input can cause."""

    code = ""
    """Internal. Names the cause, for words in another language."""


class PhotoError(BlitzcamError):
    """A photo can't be used."""


class DeckError(BlitzcamError):
    """A deck's name is unknown, fits several decks, or can't be given to a deck."""


class TeachingError(BlitzcamError):
    """A deck can't be learned from the photos given."""


class RulesError(BlitzcamError):
    """The players or the numbers given are impossible in the game."""


class SourceError(BlitzcamError):
    """A camera, a video file or a stream can't be used, or gave out part-way."""
