"""Events as a tracker would report them of a few moves."""

import math
from collections import defaultdict
from itertools import count

import numpy as np

from blitzcam.game.cards import COLOURS
from blitzcam.video.following import Follower
from blitzcam.video.setup import Setup
from blitzcam.vision.tracking.events import Belief, Covered, Emptied, Landed, Lifted, PlaneFitted, Reached, Showed

PUMP, PLOW, PAIL = "green-pump", "blue-plow", "yellow-pail"
STACKS = {PUMP: (-140, 0), PLOW: (0, 0), PAIL: (140, 0)}
SIDES = {"bottom": 0, "left": 90, "top": 180, "right": 270}


def belief(card):
    """Of a deck's name, of a face such as `r4`, or of one such as `r4|r5` that may be either."""
    if "-" in card:
        return Belief((0.0,) * 40, {card: 1.0})
    faces = [[colour[0] for colour in COLOURS].index(face[0]) * 10 + int(face[1:]) - 1 for face in card.split("|")]
    return Belief(tuple(np.eye(40)[faces].mean(axis=0)), {})


class Table:
    def __init__(self):
        self.time, self.places, self._numbers = 0.0, {}, count()
        self.events = [PlaneFitted(0, ((-600, -450), (600, -450), (600, 450), (-600, 450)), {})]

    def wait(self, seconds):
        self.time += seconds

    def show(self, at, card, changed=1.0, arm=None, since=None, uncovered=0.0, visibility=1.0):
        """A hand has just left the place. With `since`, the look is from another time."""
        if at in self.places:
            self.events.append(Covered(self.time - 0.1, self.places[at]))
        else:
            self.places[at] = next(self._numbers)
        time, since = self.time + 0.15, self.time - 0.15 if since is None else since
        self.events.append(
            Showed(time, self.places[at], at, 0, belief(card), changed, since, (), uncovered, visibility)
        )
        if arm:
            self.events.append(Reached(time, self.places[at], self.time, tuple(np.eye(24)[SIDES[arm] // 15])))

    def lay(self, at, card):
        """Before the video begins."""
        self.show(at, card, since=-math.inf)

    def play(self, at, cards, arm="top"):
        for card in cards.split():
            self.wait(1.2)
            self.show(at, card, arm=arm)

    def land(self, at, probability):
        self.events.append(Landed(self.time, self.places[at], probability))

    def lift(self, at, probability=0.85):
        self.events.append(Lifted(self.time, self.places[at], probability))

    def deal(self, deck, at=None, landed=0.95, changed=1.0):
        self.wait(0.6)
        at = at or STACKS[deck]
        if at in self.places:
            self.land(at, landed)
        self.show(at, deck, changed)

    def sort(self, rounds, **how):
        for deck in [*STACKS] * rounds:
            self.deal(deck, **how)

    def take(self, at):
        place = self.places.pop(at)
        self.events += [Covered(self.time - 0.3, place), Emptied(self.time, place, self.time - 0.3)]

    def rounds(self, mode, after_s=2, **setup):
        follower, ended = self.followed(mode, after_s, **setup)
        return ended + follower.finish()

    def followed(self, mode, after_s, **setup):
        frames = defaultdict(list)
        for event in sorted(self.events, key=lambda event: event.time):
            frames[math.ceil(event.time * 10)].append(event)
        follower = Follower(Setup(mode, **setup))
        ticks = range(math.ceil((self.time + after_s) * 10))
        return follower, [ended for tick in ticks for ended in follower.read(frames[tick], tick / 10)]


def piles(scored):
    return sorted(f"{pile.colour[0]}{pile.height}" for pile in scored.piles)


def flags(scored):
    """But for `one-witness`, which every lone play or sorting has."""
    return {warning.code for warning in scored.warnings if warning.needs_review} - {"one-witness"}
