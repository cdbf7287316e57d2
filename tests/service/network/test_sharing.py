"""The real server. A second loopback address stands in for the network, so nothing can be reached from outside."""

import asyncio
import re
import socket
import ssl
import sys
import threading
from contextlib import ExitStack
from queue import Queue

import httpx
import pytest

from blitzcam.service import server
from blitzcam.service.network import access, addresses, listeners

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux answers on all of 127.0.0.0/8")

LAN = "127.0.0.2"
PATIENCE_S = 60


@pytest.fixture
def network(monkeypatch):
    found = [LAN]
    monkeypatch.setattr(addresses, "EVERY_NETWORK", LAN)
    for module in access, listeners:
        monkeypatch.setattr(module, "lan_addresses", lambda: tuple(found))
    return found


@pytest.fixture
def serve(network, photo, monkeypatch):
    """Starts a service, and gives its listeners and a client that keeps one connection open."""
    started, startup = Queue(), listeners.Listeners.startup

    async def announce(self, sockets=None):
        await startup(self, sockets)
        self.loop = asyncio.get_running_loop()
        started.put(self)

    monkeypatch.setattr(listeners.Listeners, "startup", announce)
    with ExitStack() as stack:

        def serving(lan=False, https=False):
            thread = threading.Thread(target=server.serve, args=[0, lan, https, False])
            thread.start()
            running = started.get(timeout=PATIENCE_S)
            running.thread = thread
            stack.callback(thread.join)
            stack.callback(setattr, running, "should_exit", True)
            url = running.url(LAN if lan else "127.0.0.1")
            client = httpx.Client(base_url=url, verify=False, trust_env=False, timeout=PATIENCE_S)
            return running, stack.enter_context(client)

        yield serving


def hosts(running):
    return [each.sockets[0].getsockname()[0] for each in running.servers]


def fetch(url, home):
    """Follows a link as a new device would, trusting only the service's own certificate."""
    trust = ssl.create_default_context(cafile=home / "https.pem") if url.startswith("https") else True
    return httpx.get(url, verify=trust, trust_env=False, follow_redirects=True, timeout=PATIENCE_S)


def test_the_switch_opens_and_closes_the_network_with_one_token(serve, network, home):
    running, client = serve()
    assert client.get("/internal/sharing").json() == {"switchable": True, "links": []} | dict.fromkeys(
        ("on", "remembered", "connected"), False
    )
    assert hosts(running) == ["127.0.0.1"]
    client.put("/internal/sharing", json={"on": True}).raise_for_status()
    ((_, link),) = client.get("/internal/sharing").json()["links"]
    assert link == f"http://{LAN}:{client.base_url.port}/?token={(home / 'access-token').read_text()}"
    assert "blitzcam" in fetch(link, home).text
    assert (hosts(running), (home / "https.pem").exists()) == ([LAN], False)

    client.put("/internal/sharing", json={"on": False}).raise_for_status()
    with pytest.raises(httpx.ConnectError):
        fetch(link, home)
    client.put("/internal/sharing", json={"on": True}).raise_for_status()
    network[:] = ["192.0.2.9"]
    assert client.get("/internal/sharing").json()["links"][0][1] == link.replace(LAN, "192.0.2.9")


@pytest.mark.parametrize(
    ("switches", "address", "is_shared"),
    [
        ([{"on": True}], LAN, False),
        ([{"on": True, "remembered": True}], LAN, True),
        ([{"on": True, "remembered": True}], "127.0.0.3", False),
        ([{"on": True, "remembered": True}, {"on": False}], LAN, False),
    ],
    ids=["not asked for", "remembered", "on another network", "turned off since"],
)
def test_sharing_starts_by_itself_only_on_a_network_that_was_remembered(serve, network, switches, address, is_shared):
    running, client = serve()
    for switch in switches:
        client.put("/internal/sharing", json=switch).raise_for_status()
    running.stop()
    running.thread.join()
    network[:] = [address]
    assert hosts(serve()[0]) == [LAN if is_shared else "127.0.0.1"]


def test_https_opens_when_asked_for_and_again_after_the_switch_was_off(serve, home, capsys):
    running, client = serve(lan=True)
    printed = capsys.readouterr().out
    assert re.search(rf"http://{LAN}:\d+/\?token={(home / 'access-token').read_text()}\n", printed)
    assert ("█" in printed, "firewall" in printed) == (True, True)
    url = client.post("/internal/sharing/https").json()["url"]
    assert client.post("/internal/sharing/https").json()["url"] == url
    assert "Secure" in fetch(url, home).history[0].headers["set-cookie"]
    client.put("/internal/sharing", json={"on": False}).raise_for_status()
    assert hosts(running) == ["127.0.0.1"]
    client.put("/internal/sharing", json={"on": True}).raise_for_status()
    assert hosts(running) == [LAN, LAN]


def test_with_https_from_the_start_the_switch_adds_the_address_to_the_certificate(serve, home):
    running, client = serve(https=True)
    client.put("/internal/sharing", json={"on": True}).raise_for_status()
    link = client.get("/internal/sharing").json()["links"][0][1]
    assert (link.startswith("https"), fetch(link, home).status_code, hosts(running)) == (True, 200, [LAN])


def test_a_port_that_is_taken_on_the_network_leaves_this_computer_served(serve, home):
    _, client = serve()
    with socket.create_server((LAN, client.base_url.port)):
        assert client.put("/internal/sharing", json={"on": True}).json()["code"] == "cannot-share"
    assert fetch(f"{client.base_url}internal/sharing", home).json()["on"] is False


def test_windows_gets_the_selector_loop_and_a_console_that_knows_escapes(serve, monkeypatch):
    calls = []
    monkeypatch.setattr(server.colorama, "just_fix_windows_console", lambda: calls.append("console"))
    monkeypatch.setattr(asyncio.events, "new_event_loop", lambda: pytest.fail("the system's default loop was made"))
    running, _ = serve(lan=True)
    assert (type(running.loop), calls) == (asyncio.SelectorEventLoop, ["console"])
