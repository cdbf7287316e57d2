"""This computer's names and addresses, and a port to listen on."""

import errno
import re
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ipaddress import IPv4Address
from pathlib import Path

import ifaddr

from blitzcam.game.errors import BlitzcamError

DEFAULT_PORT = 7575
SPARE_PORTS = 20
EVERY_NETWORK = "0.0.0.0"
LOOPBACK = "127.0.0.1"

_BEYOND_THE_ROUTER = ("192.0.2.1", 9)
"""Reserved for documentation, so only the default route leads there."""
_VPN = re.compile(r"(?i)^(u?tun|tap|wg)|vpn|tailscale|wireguard|zerotier|tunnel")
_VIRTUAL = re.compile(r"(?i)^(docker|br-|bridge|veth|virbr|vmnet|vbox)|hyper-v|virtualbox|vmware")


class ServeError(BlitzcamError):
    """The service can't start, or can't be shared."""


class PortTakenError(ServeError):
    def __init__(self, port: int) -> None:
        super().__init__(f"Port {port} is taken, perhaps by another blitzcam. Choose another with --port.")


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ServeError(f"The data folder {folder} can't be written: {error.strerror}.") from error


def listen(port: int, lan: bool) -> socket.socket:
    try:
        listener = socket.create_server((EVERY_NETWORK if lan else LOOPBACK, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PortTakenError(port) from None
        raise ServeError(f"Port {port} can't be used: {error.strerror}.") from error
    # Connections inherit it. Without it, a small answer waits 40 ms for a delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def listen_from(first_port: int, lan: bool) -> socket.socket:
    """On that port, or else on the first free one after it."""
    for port in range(first_port, first_port + SPARE_PORTS):
        with suppress(PortTakenError):
            return listen(port, lan)
    raise PortTakenError(first_port)


def own_names(lan: bool) -> tuple[str, ...]:
    name = socket.gethostname().lower().removesuffix(".local")
    on_the_network = (name, f"{name}.local") if lan and name and name.isascii() else ()
    return ("localhost", LOOPBACK, "::1", *on_the_network)


def lan_addresses() -> tuple[str, ...]:
    """The IPv4 addresses of this computer, the likeliest to be the home network's first."""
    routed = _default_route_address()
    ranks = {}
    for adapter in ifaddr.get_adapters():
        # A VPN takes the default route, but no phone is on it.
        vpn, virtual = (bool(kind.search(adapter.nice_name)) for kind in (_VPN, _VIRTUAL))
        for address in (IPv4Address(each.ip) for each in adapter.ips if each.is_IPv4):
            if not (address.is_loopback or address.is_link_local):
                ranks[str(address)] = (vpn, str(address) != routed, virtual, not address.is_private)
    return tuple(sorted(ranks, key=ranks.__getitem__))


def _default_route_address() -> str | None:
    """Connecting a datagram socket only chooses a route. Nothing is sent."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_BEYOND_THE_ROUTER)
        return str(probe.getsockname()[0])
    return None
