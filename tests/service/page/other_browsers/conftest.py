"""Firefox and WebKit, as Debian packs them. Playwright drives only builds of its own, so these speak WebDriver."""

import json
import math
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx
import pytest

from blitzcam.service.app import STATIC

PATIENCE_S = 60
POLL_S = 0.1
DOUBLE_TAP_S, SAME_PLACE_PX = 0.5, 50
"""A click that comes sooner and nearer, on something new, is taken for half of a double click."""
CENTRE = """
const element = document.evaluate(arguments[0], document).iterateNext();
element?.scrollIntoView({ block: "center" });
const box = element?.getBoundingClientRect();
return box ? [box.x + box.width / 2, box.y + box.height / 2] : [0, 0];
"""
"""WebDriver scrolls an element to the bottom, under the page's bar."""


class NotYetError(Exception):
    """WebDriver refused a command, as it does for an element that is missing, covered or redrawn."""


def eventually(attempt):
    deadline = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline:
        with suppress(NotYetError, OSError, httpx.TransportError):
            return attempt()
        time.sleep(POLL_S)
    return attempt()


class Browser:
    """`send(command, **arguments)` takes the names of Firefox's commands."""

    def __init__(self, send):
        self._send = send
        self._tapped_at, self._tapped_time = (0, 0), -math.inf

    def open(self, url):
        self._send("Navigate", url=url)

    def run(self, script, *arguments):
        return self._send("ExecuteScript", script=script, args=arguments)

    def find(self, xpath):
        return eventually(lambda: self._element(xpath))

    def tap(self, xpath):
        def click():
            element = self._element(xpath)
            at = self.run(CENTRE, xpath)
            if math.dist(at, self._tapped_at) < SAME_PLACE_PX:
                time.sleep(max(0, self._tapped_time + DOUBLE_TAP_S - time.monotonic()))
            self._send("ElementClick", id=element)
            self._tapped_at, self._tapped_time = at, time.monotonic()

        eventually(click)

    def type(self, xpath, text):
        eventually(lambda: self._send("ElementSendKeys", id=self._element(xpath), text=text))

    def _element(self, xpath):
        (element,) = self._send("FindElement", using="xpath", value=xpath).values()
        return element


def program(name):
    return shutil.which(name) or pytest.skip(f"this browser's test needs {name} on the PATH")


@contextmanager
def running(command, folder, **variables):
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8", **variables}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
    ) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def firefox(folder):
    # With no names resolved, and a proxy that never answers, it reaches nothing but loopback.
    with socket.socket() as nowhere:
        nowhere.bind(("127.0.0.1", 0))
        preferences = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 1}
        preferences |= {"network.proxy.socks": "127.0.0.1", "network.proxy.socks_port": nowhere.getsockname()[1]}
        preferences |= {"fission.autostart": False, "dom.ipc.processPrelaunch.enabled": False}
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
        (folder / "user.js").write_text("".join(lines))
        with running([program("firefox-esr"), "--headless", "--marionette", "--profile", folder], folder):
            port_file = folder / "MarionetteActivePort"
            link = eventually(lambda: socket.create_connection(("127.0.0.1", port_file.read_text()), PATIENCE_S))
            with link, link.makefile("rb") as answers:

                def receive():
                    return json.loads(answers.read(int(b"".join(iter(lambda: answers.read(1) or b":", b":")))))

                def send(command, **arguments):
                    message = json.dumps([0, 0, f"WebDriver:{command}", arguments]).encode()
                    link.sendall(b"%d:%b" % (len(message), message))
                    _, _, error, result = receive()
                    if error:
                        raise NotYetError(error["message"])
                    return result.get("value")

                receive()
                send("NewSession")
                yield Browser(send)


@contextmanager
def webkit(folder):
    routes = {
        "Navigate": "url",
        "ExecuteScript": "execute/sync",
        "FindElement": "element",
        "ElementClick": "element/{id}/click",
        "ElementSendKeys": "element/{id}/value",
    }
    driver = program("WebKitWebDriver")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with running([program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x1024x24"], folder) as screen:
        variables = {"DISPLAY": f":{int(screen.stdout.readline())}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        client = httpx.Client(base_url=f"http://127.0.0.1:{port}/session", trust_env=False, timeout=PATIENCE_S)
        with running([driver, f"--port={port}"], folder, **variables), client:

            def post(url, arguments):
                answer = client.post(url, json=arguments)
                if answer.is_error:
                    raise NotYetError(answer.text)
                return answer.json()["value"]

            session = eventually(lambda: post(f"http://127.0.0.1:{port}/session", {"capabilities": {}}))["sessionId"]
            yield Browser(lambda command, **given: post(f"{session}/{routes[command].format(**given)}", given))


@pytest.fixture(params=[firefox, webkit])
def other_browser(request, tmp_path):
    with request.param(tmp_path) as browser:
        yield browser
        # pytest shows it if the test has failed.
        print(browser.run("return [location.hash, window.errors, document.body.innerText]"))


@pytest.fixture
def page_files():
    """Each file by itself, as users get them."""
    return STATIC
