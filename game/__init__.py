"""The rules of the game: no pixels and no I/O. Internal."""
