import re
import shutil
import subprocess
import threading
from pathlib import Path

import cv2
import httpx
import numpy as np
import pytest
import uvicorn

from blitzcam.service.app import STATIC, create_app
from blitzcam.service.network.access import Access
from blitzcam.service.network.addresses import listen
from blitzcam.service.network.limits import Limits
from blitzcam.service.routes import changes

NODE_TOOLS = Path(__file__).parents[3] / "node_modules" / ".bin"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DECKS = {"Anna": "green-pump", "Ben": "blue-plow", "Clara": "yellow-pail"}
PATIENCE_MS = 60_000
CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")
"""The first takes half the CPU time of the others."""
FRUGAL = ("--disable-gpu", "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup")
"""Otherwise a GPU is emulated, and each new phone loads two pages for an address bar that is never shown."""


@pytest.fixture(scope="package")
def webcam_file(tmp_path_factory):
    return tmp_path_factory.mktemp("webcam") / "video.mjpeg"


@pytest.fixture
def webcam(webcam_file):
    """The MJPEG file that Chromium plays in a loop as its camera, and reads anew whenever that is opened."""
    webcam_file.write_bytes(cv2.imencode(".jpg", np.full((240, 320, 3), 90, np.uint8))[1].tobytes() * 2)
    return webcam_file


@pytest.fixture(scope="package")
def browser(webcam_file):
    api = pytest.importorskip("playwright.sync_api", reason="the browser tests need Playwright")
    chromium = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if chromium is None:
        pytest.skip("the browser tests need chromium on the PATH")
    api.expect.set_options(timeout=PATIENCE_MS)
    with api.sync_playwright() as playwright:
        flags = [*FRUGAL, "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
        flags.append(f"--use-file-for-fake-video-capture={webcam_file}")
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def open_phone(browser, webcam):
    """Opens an address on a new phone. A script error on any of them fails the test."""
    contexts, errors = [], []

    def opened(url, **options):
        contexts.append(browser.new_context(**{"locale": "en-GB", "reduced_motion": "reduce", **PHONE, **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture(scope="session")
def page_files(tmp_path_factory):
    """The page as one script and one style sheet, where `npm ci` has been run.

    Fetching each of its files takes a new phone most of a test's time. The whole game, the television and the other
    browsers still do.
    """
    esbuild = shutil.which("esbuild", path=NODE_TOOLS)
    if esbuild is None:
        return STATIC
    folder = shutil.copytree(STATIC, tmp_path_factory.mktemp("page") / "static")
    # It takes the place of the one module that a test looks into.
    entry = b'import "./main.js"; export { capture } from "./video/capture.js";'
    options = ["--bundle", "--format=esm", f"--outfile={folder}/js/video/capture.js"]
    subprocess.run([esbuild, *options], input=entry, cwd=STATIC / "js", check=True)
    (folder / "js" / "main.js").write_text('import "./video/capture.js";')
    index, link = (STATIC / "index.html").read_text("utf-8"), r'<link rel="stylesheet" href="/static/(.*)">'
    first, *later = re.findall(link, index)
    (folder / first).write_bytes(b"".join((STATIC / sheet).read_bytes() for sheet in (first, *later)))
    (folder / "index.html").write_text(re.sub(link, lambda found: found[0] * (found[1] == first), index), "utf-8")
    return folder


@pytest.fixture
def site(database, photo, page_files, monkeypatch):
    """A client of a service on loopback that reads dictated photos."""
    monkeypatch.setattr("blitzcam.service.app.STATIC", page_files)
    # The page tries again when its long poll ends, and the service waits for that to stop.
    monkeypatch.setattr(changes, "LONGEST_WAIT_S", 0.5)
    config = uvicorn.Config(create_app(database, Access(), Limits()), log_level="error", ws="none")
    server = uvicorn.Server(config)
    with listen(0, lan=False) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        with httpx.Client(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", trust_env=False) as client:
            yield client
        server.should_exit = True
        thread.join()


@pytest.fixture
def game_url(site):
    players = [{"name": "Anna", "deck": "green-pump"}, {"name": "Ben", "deck": "blue-plow"}]
    return f"{site.base_url}/#/game/{site.post('/api/games', json={'players': players}).json()['id']}"


@pytest.fixture
def played(site):
    """Makes a game of these rounds, each `{name: (centre, blitz_left)}`, or adds them to one. Gives its address."""

    def play(*rounds, to=None, **options):
        players = [{"name": name, "deck": DECKS.get(name)} for name in rounds[0]]
        game = (
            to.rpartition("/")[2] if to else site.post("/api/games", json={"players": players, **options}).json()["id"]
        )
        for counts in rounds:
            scores = [{"name": name, "centre": centre, "blitz_left": left} for name, (centre, left) in counts.items()]
            site.post(f"/api/games/{game}/rounds", json={"scores": scores}).raise_for_status()
        return f"{site.base_url}/#/game/{game}"

    return play


@pytest.fixture
def page(game_url, open_phone):
    """The first round of Anna and Ben's game."""
    return open_phone(f"{game_url}/round")


@pytest.fixture
def upload():
    """Gives a file, or the bytes of one, to the page's Upload button."""

    def uploaded(page, file, button="Upload"):
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name=button, exact=True).last.click()
        content = {"name": "table.jpg", "mimeType": "image/jpeg", "buffer": file}
        chooser.value.set_files(content if isinstance(file, bytes) else file)

    return uploaded


@pytest.fixture
def tap_left():
    """Taps each player's Blitz cards left, given as `Anna=3`."""

    def tapped(page, **counts):
        for name, count in counts.items():
            page.get_by_label(f"Blitz cards left: {name}").fill(str(count))

    return tapped


@pytest.fixture
def tap_twice():
    """The second tap follows 300 ms after the first by the taps' own clock, however slow the machine is."""

    def tapped(page, control, appears):
        control.scroll_into_view_if_needed()
        box, touch = control.bounding_box(), page.context.new_cdp_session(page)
        at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        start = page.evaluate("Date.now()") / 1000
        for time in start, start + 0.3:
            touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [at], "timestamp": time})
            touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": [], "timestamp": time + 0.02})
            appears.wait_for()
        # Whatever the second tap has asked of the service is answered before this is.
        page.evaluate("fetch('/internal/regulars').then(() => null)")

    return tapped
