"""Tells the open pages that something has changed, so that they fetch it again."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from typing import Literal, get_args

Topic = Literal["games", "camera", "decks"]


class Changes:
    """A version for each topic. They are random, so none comes round again after a restart."""

    def __init__(self, database_file: Path) -> None:
        self._database_file = database_file
        self._versions: dict[Topic, str] = dict.fromkeys(get_args(Topic), token_hex(4))

    def publish(self, topic: Topic) -> None:
        """Any thread may call it. Every write to the database publishes `games` by itself."""
        self._versions[topic] = token_hex(4)

    def versions(self) -> Mapping[Topic, str]:
        versions = dict(self._versions)
        # Another process, such as `blitzcam restore`, may write to the file too.
        with suppress(OSError):
            versions["games"] += f"{self._database_file.stat().st_mtime_ns:x}"
        return versions
