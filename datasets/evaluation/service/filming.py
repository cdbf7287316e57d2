"""Plays a labelled film to the page as Chromium's webcam, with a scoreboard open.

A phone taps Save on each round that asks nothing. Prints the rounds beside their truth, and how far the two screens
lagged behind the table.
"""

import argparse
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import Any

import httpx
import numpy as np
import uvicorn
from playwright.sync_api import Browser, Page, sync_playwright

from blitzcam.datasets.evaluation.trials import no_taught_decks
from blitzcam.datasets.evaluation.video.truth import Truth, labelled_films
from blitzcam.game.cards import BLITZ_PILE_SIZE
from blitzcam.service.app import create_app
from blitzcam.service.camera.following import Following
from blitzcam.service.camera.frames import encoded
from blitzcam.service.camera.scenes import CameraScene
from blitzcam.service.network.access import Access
from blitzcam.service.network.addresses import listen
from blitzcam.service.network.limits import Limits
from blitzcam.service.storage.database import Database
from blitzcam.service.storage.drafts import coming_drafts
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.io.sources import open_source

WEBCAM_RATE = 30
"""Chromium plays a file of JPEGs at this rate, in a loop."""
BEFORE_S, AFTER_S = 3, 12
"""The first and the last frame are held, for the page to start and for the last round to end."""

_NOTE_COUNTS = """(selector) => {
  window.shown = [];
  new MutationObserver(() => {
    const cards = [...document.querySelectorAll(selector)].reduce((sum, each) => sum + Number(each.textContent), 0);
    if (cards !== shown.at(-1)?.[1]) shown.push([Date.now() / 1000, cards]);
  }).observe(document.body, { childList: true, subtree: true, characterData: true });
}"""

Changes = list[tuple[float, int]]
"""Unix times, each with the number of centre cards from then on."""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m blitzcam.datasets.evaluation.service.filming", description=__doc__)
    parser.add_argument("film", type=Path)
    ((film, truth),) = labelled_films(parser.parse_args().film)
    following, filmed, frames = _noting_frames()
    with TemporaryDirectory() as scratch, _serving(Path(scratch), following) as client:
        seconds = _write_webcam(film, webcam := Path(scratch) / "webcam.mjpeg")
        sizes = dict.fromkeys(truth.decks, BLITZ_PILE_SIZE) | truth.blitz_piles
        players = [{"name": name, "deck": deck, "blitz_pile": sizes[name]} for name, deck in truth.decks.items()]
        game = client.post("/api/games", json={"players": players, "target": 999}).json()["id"]
        camera, board = _play(client, game, webcam, seconds)
        scene = client.get(f"/internal/video/{game}").json()["scene"]
        _print_rounds(truth, client.get(f"/internal/games/{game}").json(), scene)
        _print_waiting(Path(scratch), game)
    print(f"Frames followed: {len(frames) / seconds:.1f} a second; longest gap {np.diff(frames).max():.2f} s")
    _print_lag("Camera's screen behind the table", filmed, camera)
    _print_lag("Scoreboard behind the table", filmed, board)
    _print_lag("Scoreboard behind the camera's screen", camera, board)


@contextmanager
def _serving(home: Path, following: type[Following]) -> Iterator[httpx.Client]:
    with no_taught_decks(), closing(Database(home)) as database, listen(0, False) as port:
        app = create_app(database, Access(), Limits(), following)
        server = uvicorn.Server(uvicorn.Config(app, log_level="error", ws="none"))
        thread = Thread(target=server.run, args=[[port]])
        thread.start()
        try:
            with httpx.Client(
                base_url=f"http://127.0.0.1:{port.getsockname()[1]}", trust_env=False, timeout=60
            ) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def _noting_frames() -> tuple[type[Following], Changes, list[float]]:
    """A change is dated by the first frame that can have brought it, so no lag is understated."""
    changes: Changes = []
    frames: list[float] = []

    class NotingFollowing(Following):
        _told = 0

        def see(self, frame: Frame) -> None:
            frames.append(self.setting.started + frame.time)
            super().see(frame)

        def scene(self) -> CameraScene:
            now = super().scene()
            if frames[self._told :] and (cards := sum(now.counts.values())) != (changes[-1][1] if changes else 0):
                changes.append((frames[self._told], cards))
            self._told = len(frames)
            return now

    return NotingFollowing, changes, frames


def _write_webcam(film: Path, webcam: Path) -> float:
    """Returns for how many seconds it can be played."""
    written = 0
    with webcam.open("wb") as file, closing(open_source(film).frames(Event())) as frames:
        for frame in frames:
            jpeg, due = encoded(frame).data, round((BEFORE_S + frame.time) * WEBCAM_RATE)
            written += file.write(jpeg * (due - written)) // len(jpeg)
        file.write(jpeg * 2 * AFTER_S * WEBCAM_RATE)
    return written / WEBCAM_RATE + AFTER_S


def _play(client: httpx.Client, game: str, webcam: Path, seconds: float) -> tuple[Changes, Changes]:
    url, looked_at = f"{client.base_url}/#/game/{game}", set[str]()
    flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[*flags, f"--use-file-for-fake-video-capture={webcam}"]
        )

        def opened(address: str, counts: str) -> Page:
            page = browser.new_page(viewport={"width": 640, "height": 480})
            page.goto(f"{url}/{address}")
            page.evaluate(_NOTE_COUNTS, counts)
            return page

        def save_what_waits() -> bool:
            """Returns whether there may be more to come of the frames so far."""
            filmed = client.get(f"/internal/video/{game}").json()
            if (waiting := filmed["question"]) and waiting["draft"] not in looked_at:
                looked_at.add(waiting["draft"])
                _tap_save(browser, url)
                return True
            time.sleep(1)
            return bool(filmed["scene"] and filmed["scene"]["behind_s"])

        board = opened("board", ".count.centre b")
        camera = opened("camera", ".count.centre b")
        ends_at = time.monotonic() + seconds
        while time.monotonic() < ends_at:
            save_what_waits()
        shown = camera.evaluate("shown"), board.evaluate("shown")
        camera.close()
        while save_what_waits():
            pass
        return shown


def _tap_save(browser: Browser, url: str) -> None:
    """A round that asks something is left waiting, and so are those behind it."""
    with closing(browser.new_page(locale="en-GB")) as phone:
        phone.goto(f"{url}/round")
        if phone.locator(".action-bar [role=status]").text_content() == "Ready to save":
            with phone.expect_response("**/save"):
                phone.get_by_role("button", name="Save", exact=True).click()


def _print_rounds(truth: Truth, game: dict[str, Any], scene: dict[str, Any]) -> None:
    for true in truth.rounds:
        print("True:", [(true.backs[deck], true.left.get(name)) for name, deck in truth.decks.items()])
    for saved in game["rounds"]:
        print("Saved:", [(score["centre"], score["blitz_left"]) for score in saved["scores"]])
    if scene["under_way"]:
        print("Under way:", [(cards, scene["left"].get(player)) for player, cards in scene["counts"].items()])


def _print_waiting(home: Path, game: str) -> None:
    with closing(Database(home)) as database, database.reading() as db:
        for review in (draft.review for draft in coming_drafts(db, game)):
            backs = {mark.owner: mark.cards for mark in review.counted_marks("backs").values()}
            scores = [(backs.get(player), review.seen_left.get(player)) for player in review.seats]
            print("Waiting:", scores, "asks", [str(question.code) for question in review.open_questions()])


def _print_lag(measure: str, ahead: Changes, behind: Changes) -> None:
    """Each number that was shown is matched with the nearest time at which the other had it."""
    lags = [
        min(gaps, key=abs) for at, cards in behind if (gaps := [at - then for then, same in ahead if same == cards > 0])
    ]
    if lags:
        median, most = np.percentile(lags, [50, 95])
        print(f"{measure}: median {median:.2f} s, 95% within {most:.2f} s, of {len(lags)} changes; target 0.5 s")


if __name__ == "__main__":
    main()
