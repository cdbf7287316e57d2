"""Who may use the service: this computer always, and other devices with the token while it is shared."""

import re
from dataclasses import dataclass
from pathlib import Path
from secrets import compare_digest, token_urlsafe
from time import monotonic

from blitzcam.service.network.addresses import lan_addresses, writing_to
from blitzcam.service.network.listeners import Listeners
from blitzcam.service.network.pairing import PairingCode
from blitzcam.service.storage.writing import write_whole

REMEMBERED_NAME = "shared-addresses"


@dataclass
class Access:
    token: str | None = None
    """None shuts every other device out."""
    listeners: Listeners | None = None
    """None where another program runs the app, which then can't be shared from the page."""
    visited_at: float | None = None
    """When another device was last let in, by the monotonic clock."""
    pairing: PairingCode | None = None

    def admits(self, token: str | None) -> bool:
        return bool(self.token and token and compare_digest(token.encode(errors="replace"), self.token.encode()))

    def visited_within(self, seconds: float) -> bool:
        return self.visited_at is not None and monotonic() - self.visited_at < seconds

    def join_urls(self) -> dict[str, str]:
        """The link with the token for each address of this computer, the likeliest first. They are looked up anew."""
        if not (self.token and self.listeners):
            return {}
        return {address: f"{self.listeners.url(address)}?token={self.token}" for address in lan_addresses()}


def is_remembered(folder: Path) -> bool:
    """Whether sharing is to start by itself on this network.

    A network is known by the computer's own address on it. Its range wouldn't do, since most routers use the same.
    """
    return not _remembered(folder).isdisjoint(lan_addresses()[:1])


def set_remembered(folder: Path, is_wanted: bool) -> None:
    """For this network only."""
    before, here = _remembered(folder), set(lan_addresses()[:1])
    if (addresses := before | here if is_wanted else before - here) != before:
        with writing_to(folder):
            write_whole(folder / REMEMBERED_NAME, "\n".join(sorted(addresses)).encode())


def _remembered(folder: Path) -> set[str]:
    try:
        return set((folder / REMEMBERED_NAME).read_text(encoding="ascii", errors="replace").split())
    except OSError:
        return set()


def kept_token(folder: Path) -> str:
    """The same from run to run, so that no phone has to scan the code twice."""
    path = folder / "access-token"
    if path.is_file() and re.fullmatch(rb"[\w-]{22,}", kept := path.read_bytes().strip()):
        return kept.decode()
    token = token_urlsafe(16)
    with writing_to(folder):
        write_whole(path, token.encode(), private=True)
    return token
