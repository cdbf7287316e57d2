"""Sends changed photos, frames and reviews under limits on time and memory, and prints how often each answer came.

python fuzz_uploads.py SCRATCH_FOLDER SEED TRIES

Any exception in the service ends it. The nets are left out, since they only see pixels that have been decoded.
"""

import io
import json
import os
import resource
import sys
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from random import Random

import pillow_heif
from fastapi.testclient import TestClient
from PIL import Image

from blitzcam import Card, Doubt, DutchPile, Table
from blitzcam.service.app import create_app
from blitzcam.service.network.access import Access
from blitzcam.service.network.limits import Limits
from blitzcam.service.storage.database import Database
from blitzcam.vision import pipeline
from blitzcam.vision.io.files import PICTURE_FORMATS

SPARE_MEMORY_BYTES = 2 << 30
MOST_CPU_S_A_TRY = 10
HEADER_BYTES = 400
VALUES = [None, True, -1, 0, 1, 11, 41, 999, 10**30, 1e308, "", "x", "watched", "\0", "\ud800", [], {}, [0, 0]]
CORNERS = ((0, 0), (40, 0), (40, 60), (0, 60))


def read(picture, *_):
    picture.at_least(100)
    cards = [
        Card((9, 9), CORNERS, "face", "red", 3, None, 1),
        Card((50, 9), CORNERS, "back", None, None, "red-plow", 1),
    ]
    doubts = Doubt("unsure-deck", "", (1,)), Doubt("maybe-missed", "", places=((5, 5),))
    return Table("", picture.size, tuple(cards), (DutchPile("red", 3, 0),), doubts)


def pictures():
    pillow_heif.register_heif_opener()
    picture, exif = Image.effect_mandelbrot((160, 120), (-2, -1, 1, 1), 50).convert("RGB"), Image.Exif()
    exif[0x0112] = 6
    for kind, options in [("JPEG", {"progressive": True}), *((kind, {}) for kind in PICTURE_FORMATS)]:
        picture.save(file := io.BytesIO(), kind.replace("HEIC", "HEIF"), exif=exif.tobytes(), **options)
        yield file.getvalue()


def changed_bytes(whole, random):
    """Half of the changes fall in the header."""
    data = bytearray(whole)
    for _ in range(random.randint(1, 4)):
        at = random.randrange(min(random.choice([HEADER_BYTES, len(whole)]), len(whole)))
        new = random.choice([random.randbytes(1), b"\xff\xff", b"\x7f", bytes(2)])
        data[at : at + random.choice([len(new), len(new), 0, 9])] = new
    return bytes(data[: random.randrange(len(data))] if random.random() < 0.1 else data)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


class Fuzzer:
    def __init__(self, client, random):
        self.client, self.random, self.pictures = client, random, list(pictures())

    def photo(self):
        data = changed_bytes(self.random.choice(self.pictures), self.random)
        return self.client.post(f"{self._draft()}/photos", files={"photo": data}, data={"kind": "piles"})

    def frames(self):
        frames = [changed_bytes(self.random.choice(self.pictures[:2]), self.random), self.pictures[1]]
        query = {"time": [0, self.random.choice([1, 1, 1, 0, "nan", 1e99])], "length": list(map(len, frames))}
        self._draft()
        path = self.game.replace("games", "video")
        claim = self.client.put(path, json={"device": "phone", "clock": 0}).json()
        answer = self.client.post(f"{path}/frames", params=query | {"claim": claim}, content=b"".join(frames))
        self.client.delete(path).raise_for_status()
        return answer

    def review(self):
        """A review that is accepted must also be saved or refused, and leave the game readable."""
        path = self._draft()
        self.client.post(f"{path}/photos", files={"photo": self.pictures[1]}, data={"kind": "piles"})
        other = io.BytesIO()
        Image.linear_gradient("L").save(other, "JPEG")
        draft = self.client.post(f"{path}/photos", files={"photo": other}, data={"kind": "backs"}).json()
        draft["review"]["blitz_left"] = dict.fromkeys(draft["review"]["seats"], 0)
        found = list(places(draft["review"]))
        for _ in range(self.random.randint(1, 2)):
            holder, key = self.random.choice(found)
            # A value from a field of the same name has the right type, and so gets past the first check.
            namesakes = [place for place in found if place[1] == key]
            source, source_key = self.random.choice(self.random.choice([found, namesakes]))
            holder[key] = json.loads(json.dumps(self.random.choice([self.random.choice(VALUES), source[source_key]])))
        answer = self.client.put(path, content=json.dumps(draft), headers={"Content-Type": "application/json"})
        if answer.is_error:
            return answer
        saving = {"revision": answer.json()["revision"]}
        doubts = self.client.post(f"{path}/save", json=saving).json().get("doubts", [])
        answer = self.client.post(f"{path}/save", json=saving | {"accepted": doubts})
        for route in self.game, "/internal/trust", "/internal/records", "/internal/labels.zip":
            self.client.get(route).raise_for_status()
        return answer

    def _draft(self):
        players = [{"name": "A", "deck": "red-plow"}, {"name": "B", "deck": "green-pump"}]
        self.game = f"/internal/games/{self.client.post('/api/games', json={'players': players}).json()['id']}"
        return f"{self.game}/drafts/{self.client.post(f'{self.game}/drafts', json={}).json()['id']}"


def main(scratch, seed, tries):
    os.environ["BLITZCAM_HOME"] = scratch
    pipeline.warm_up, pipeline.read_piles = dict, read
    pipeline.read_backs = lambda pictures, *_: [read(*pictures)]
    answers, slowest_s, random = Counter(), 0, Random(int(seed))
    with (
        closing(Database(Path(scratch))) as database,
        TestClient(create_app(database, Access(), Limits()), "http://127.0.0.1", client=("127.0.0.1", 1)) as client,
    ):
        fuzzer = Fuzzer(client, random)
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (in_use + SPARE_MEMORY_BYTES,) * 2)
        for _ in range(int(tries)):
            start = time.process_time()
            resource.setrlimit(resource.RLIMIT_CPU, (round(start + MOST_CPU_S_A_TRY), resource.RLIM_INFINITY))
            attempt = random.choice([fuzzer.photo, fuzzer.photo, fuzzer.frames, fuzzer.review])
            answer = attempt()
            assert not answer.is_server_error, answer.text
            answers[f"{attempt.__name__} {'taken' if answer.is_success else 'refused'}"] += 1
            slowest_s = max(slowest_s, time.process_time() - start)
            with database.writing() as db:
                db.execute("DELETE FROM games")
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(json.dumps({"answers": answers, "slowest_s": round(slowest_s, 2), "peak_mb": peak_mb}))


if __name__ == "__main__":
    main(*sys.argv[1:])
