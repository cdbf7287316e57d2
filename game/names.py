"""How the names that people type are checked and compared."""

import unicodedata

LONGEST_NAME_CHARS = 60

# Controls, lone surrogates, and line and paragraph breaks.
_UNPRINTABLE_CATEGORIES = frozenset({"Cc", "Cs", "Zl", "Zp"})
_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, spacing, or how an accent is encoded."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def is_unprintable(character: str) -> bool:
    """Whether it would break a line, or steer a terminal, rather than show."""
    return unicodedata.category(character) in _UNPRINTABLE_CATEGORIES or character in _DIRECTION_OVERRIDES


def printable(text: str) -> str:
    """The text on one line, with its unprintable characters spelled out as escapes."""
    return "".join(ascii(character)[1:-1] if is_unprintable(character) else character for character in text)


def name_fault(name: object) -> str | None:
    """Why this can't be a name, as the end of a sentence, or None if it can."""
    if not isinstance(name, str):
        return f"must be text, not {type(name).__name__}"
    if not name.strip():
        return "can't be empty"
    if len(name) > LONGEST_NAME_CHARS:
        return f"can't be longer than {LONGEST_NAME_CHARS} characters"
    if any(is_unprintable(character) for character in name):
        return f"can't contain control characters, as {name!r} does"
    return None
