"""After a restart, the round under way is followed again from its film.

A tracker that began in mid-round would lose whatever a hand was covering just then.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from math import inf

from blitzcam.service.camera.frames import has_shape
from blitzcam.service.camera.journal import Entry, NewTracker, PlaneCorners, Restarted, Seen
from blitzcam.service.camera.playback import Playback
from blitzcam.vision.io.frames import Frame

LEAD_S = 30.0
"""Before the round's first card, for the tracker to find the table in."""


def retraced_from(playback: Playback) -> float:
    return max(playback.fresh_at, playback.dealt_at - LEAD_S)


def is_all_filmed(entries: Sequence[Entry], since: float, times: Iterable[float]) -> bool:
    """Whether frames of these times are all that the journal has seen something in."""
    return {entry.time for entry in entries if isinstance(entry, Seen) and entry.time > since} <= set(times)


def retraced(entries: Sequence[Entry], since: float, frames: Iterable[Frame]) -> tuple[list[Entry], Playback]:
    """The journal with a new tracker's events for the frames after `since`, and each tap at its own time."""
    timed = list(_timed(entries))
    journal = [entry for time, entry in timed if time <= since]
    told = deque((time, entry) for time, entry in timed[len(journal) :] if not isinstance(entry, Seen | PlaneCorners))
    playback = Playback(journal, later=[entry for _, entry in told])
    if any(isinstance(entry, Seen) and entry.events for entry in journal):
        told.extendleft([(since, NewTracker(after=since)), (since, Restarted(at=since))])
        playback.follower.resume()

    def tell(before: float) -> None:
        while told and told[0][0] < before:
            _, note = told.popleft()
            journal.extend([Seen(playback.time, []), note])
            playback.apply(note)

    for frame in _of_one_shape(frames):
        tell(before=frame.time)
        journal += playback.see(frame)
    tell(before=inf)
    return journal, playback


def _timed(entries: Sequence[Entry]) -> Iterator[tuple[float, Entry]]:
    time = 0.0
    for entry in entries:
        time = entry.time if isinstance(entry, Seen) else time
        yield time, entry


def _of_one_shape(frames: Iterable[Frame]) -> Iterator[Frame]:
    """Those of a camera that was turned in mid-round are a gap."""
    shape = None
    for frame in frames:
        shape = shape or frame.size
        if has_shape(frame, shape):
            yield frame
