"""A service in a process of its own, on loopback, and requests to it."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from secrets import token_hex
from typing import Any

from blitzcam.service.network.addresses import ServeError

PATIENCE_S = 300

_SERVE = "from blitzcam.service.server import serve; serve(port={}, lan=False, https=False, open_browser=False)"


@dataclass(frozen=True)
class Service:
    process: "subprocess.Popen[str]"
    port: int

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def request(self, method: str, path: str, body: bytes | None = None, kind: str = "") -> tuple[int, bytes]:
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)) as connection:
            connection.request(method, path, body, {"Content-Type": kind} if kind else {})
            response = connection.getresponse()
            return response.status, response.read()

    def call(self, method: str, path: str, content: object = None) -> Any:
        body = None if content is None else json.dumps(content).encode()
        return _answer(*self.request(method, path, body, "application/json"))

    def upload(self, path: str, jpeg: bytes) -> Any:
        boundary = token_hex()
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="photo"; filename="photo.jpg"\r\n\r\n'
        body = head.encode() + jpeg + f"\r\n--{boundary}--\r\n".encode()
        return _answer(*self.request("POST", path, body, f"multipart/form-data; boundary={boundary}"))

    def wait_until_ready(self) -> None:
        while b'"starting"' in (health := self.request("GET", "/api/health"))[1]:
            time.sleep(0.05)
        _answer(*health)

    def peak_memory_bytes(self) -> int | None:
        """Where the system says, as Linux does."""
        status = Path(f"/proc/{self.process.pid}/status")
        peak = re.search(r"VmHWM:\s*(\d+) kB", status.read_text()) if status.exists() else None
        return int(peak[1]) * 1024 if peak else None


@contextmanager
def running_service(home: Path, port: int = 0) -> Iterator[Service]:
    command, environment = [sys.executable, "-c", _SERVE.format(port)], {**os.environ, "BLITZCAM_HOME": str(home)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            announced = re.search(r":(\d+)/", process.stdout.readline() if process.stdout else "")
            if announced is None:
                raise ServeError("The service didn't start.")
            service = Service(process, int(announced[1]))
            service.wait_until_ready()
            yield service
        finally:
            process.kill()


def _answer(status: int, body: bytes) -> Any:
    if status >= 400:
        raise ServeError(f"The service answered {status}: {body.decode(errors='replace')}")
    return json.loads(body) if body else None
