"""The time from sending a photo to seeing its cards marked."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from blitzcam.game.cards import PACKS
from blitzcam.service.benchmark.running import PATIENCE_S, Service

_TIME_THE_PAGE = """() => {
  window.overlaid = new Promise((resolve, fail) => {
    setTimeout(() => fail(new Error(`No overlay came. ${document.getElementById("notices").textContent}`)), 60000);
    let chosen;
    addEventListener("change", () => { chosen ??= performance.now(); }, { capture: true });
    const painted = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - chosen)));
    new MutationObserver(() => document.querySelector(".picture image")?.decode().then(painted))
      .observe(document.body, { childList: true, subtree: true });
  });
}"""


def new_game(service: Service) -> str:
    players = [{"name": deck, "deck": deck} for deck in PACKS["original"]]
    return str(service.call("POST", "/api/games", {"players": players, "target": 10_000})["id"])


@contextmanager
def overlay_timer(service: Service, photo: Path) -> Iterator[tuple[str, Callable[[], float]]]:
    """How the time is taken, and a function that takes it once, in seconds."""
    chromium = shutil.which("chromium")
    if chromium is None or find_spec("playwright") is None:
        yield "until the marks and the picture have arrived", lambda: _over_http(service, photo.read_bytes())
        return

    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 390, "height": 844})
        page.set_default_timeout(PATIENCE_S * 1000)

        def in_browser() -> float:
            page.goto("about:blank")
            page.goto(f"{service.url}/#/game/{new_game(service)}/round")
            page.wait_for_selector(".camera button")
            page.evaluate(_TIME_THE_PAGE)
            with page.expect_file_chooser() as chooser:
                page.locator(".camera button").first.click()
            chooser.value.set_files(photo)
            return float(page.evaluate("overlaid")) / 1000

        yield "until Chromium has painted them", in_browser


def _over_http(service: Service, jpeg: bytes) -> float:
    game = f"/internal/games/{new_game(service)}"
    draft = service.call("POST", f"{game}/drafts", {})["id"]
    start = time.perf_counter()
    (photo,) = service.upload(f"{game}/drafts/{draft}/photos", jpeg)["review"]["photos"]
    service.request("GET", f"{game}/photos/{photo}.jpg")
    return time.perf_counter() - start
