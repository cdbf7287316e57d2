"""A short code that lets a device in without the token, since a television has only its remote to type with."""

import re
from dataclasses import dataclass, field
from secrets import compare_digest, randbelow
from time import time

DIGITS = 6
LIFETIME_S = 10 * 60
MOST_TRIES = 5
"""From all devices together, so guessing succeeds for one code in 200,000."""


@dataclass
class PairingCode:
    digits: str = field(default_factory=lambda: f"{randbelow(10**DIGITS):0{DIGITS}}")
    made_at: float = field(default_factory=time)
    """By the wall clock, which goes on while a laptop sleeps."""
    tries_left: int = MOST_TRIES

    @property
    def is_valid(self) -> bool:
        return self.tries_left > 0 and 0 <= time() - self.made_at < LIFETIME_S

    def redeem(self, typed: str) -> bool:
        """It works once. Call it from the event loop only, so that no two tries count as one."""
        digits = re.sub(r"[^0-9]", "", typed)
        if not self.is_valid or len(digits) != DIGITS:
            return False
        is_right = compare_digest(digits, self.digits)
        self.tries_left = 0 if is_right else self.tries_left - 1
        return is_right
