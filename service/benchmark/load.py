"""Many uploads and rounds at once, and how the service answers meanwhile."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from blitzcam.game.cards import PACKS
from blitzcam.service.benchmark.overlay import new_game
from blitzcam.service.benchmark.running import Service


@dataclass(frozen=True)
class Load:
    photos_read: int
    rounds_kept: int
    slowest_health_s: float


def under_load(service: Service, jpeg: bytes, uploads: int, rounds: int) -> Load:
    game = f"/api/games/{new_game(service)}"
    # No two are alike, so one stored twice can't hide one that was lost.
    sent = [[(number % 30, 0), (number // 30, 1), (5, 2), (7, 3)] for number in range(rounds)]
    health_s: list[float] = []
    with ThreadPoolExecutor(uploads + rounds) as senders:
        reads = [senders.submit(service.upload, "/api/read", jpeg) for _ in range(uploads)]
        saves = [senders.submit(service.call, "POST", f"{game}/rounds", _round(counts)) for counts in sent]
        while not health_s or not all(request.done() for request in (*reads, *saves)):
            start = time.perf_counter()
            service.call("GET", "/api/health")
            health_s.append(time.perf_counter() - start)
            time.sleep(0.05)
    stored = service.call("GET", game)["rounds"]
    kept = [[(score["centre"], score["blitz_left"]) for score in saved["scores"]] for saved in stored]
    return Load(
        photos_read=sum(read.exception() is None for read in reads),
        rounds_kept=sum(kept.count(counts) == 1 for counts in sent),
        slowest_health_s=max(health_s),
    )


def _round(counts: list[tuple[int, int]]) -> object:
    seats = zip(PACKS["original"], counts, strict=True)
    return {"scores": [{"name": name, "centre": centre, "blitz_left": left} for name, (centre, left) in seats]}
