"""What each player has done over many games."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from statistics import fmean

from blitzcam.game.games import Game
from blitzcam.game.rounds import PlayerScore
from blitzcam.service.storage.regulars import Spellings
from blitzcam.service.storage.saved import SavedGame

TREND_GAMES = 12
"""As many points as a line the width of a phone can show."""
HANDICAP_ROUNDS = 30
"""About four games: enough to even out the shuffle, and few enough to follow a child who is getting better."""


@dataclass(frozen=True)
class HeadToHead:
    """Finished games against one opponent, by whose team was ahead."""

    name: str
    ahead: int
    behind: int


@dataclass(frozen=True)
class Record:
    name: str
    games: int
    finished: int
    wins: int
    rounds: int
    blitzes: int
    """The rounds that they ended with no Blitz card left."""
    best_round: int
    mean_round: float
    trend: tuple[float, ...]
    """Their points a round in each of their latest games, the oldest first."""
    head_to_head: tuple[HeadToHead, ...]
    cards_per_minute: float | None
    """In the quickest round that the camera followed."""
    longest_run: int | None


@dataclass(frozen=True)
class Participation:
    """One player in one game."""

    saved: SavedGame
    seat: int
    scores: Sequence[PlayerScore]


def records(games: Sequence[SavedGame], spellings: Spellings) -> list[Record]:
    """The most wins first. `games` are the newest first, and sample games don't count."""
    careers = _careers(games, spellings)
    names = {key: spellings.name(own[0].saved.members[own[0].seat].name) for key, own in careers.items()}
    ahead = _times_ahead(careers)
    found = []
    for key, career in careers.items():
        met = [HeadToHead(name, ahead[key, other], ahead[other, key]) for other, name in names.items()]
        found.append(_record(names[key], career, [each for each in met if each.ahead or each.behind]))
    return sorted(found, key=lambda record: (-record.wins, -record.mean_round, record.name))


def latest_points(games: Sequence[SavedGame], spellings: Spellings, planned: Game) -> list[list[int]]:
    """For each of its players, what their latest rounds would have scored in the planned game."""
    careers, points = _careers(games, spellings), []
    for player in planned.players:
        scores = [score for own in careers.get(spellings.key(player.name), ()) for score in own.scores[::-1]]
        rescored = (replace(each, rules=planned.rules, never_negative=player.never_negative) for each in scores)
        points.append([each.points for each in islice(rescored, HANDICAP_ROUNDS)])
    return points


def _careers(games: Sequence[SavedGame], spellings: Spellings) -> dict[str, list[Participation]]:
    careers = defaultdict(list)
    for saved in games:
        for seat, member in enumerate(() if saved.sample else saved.members):
            if scores := [played.scores[member.id] for played in saved.rounds if member.id in played.scores]:
                careers[spellings.key(member.name)].append(Participation(saved, seat, scores))
    return careers


def _times_ahead(careers: dict[str, list[Participation]]) -> Counter[tuple[str, str]]:
    results = defaultdict(list)
    for key, career in careers.items():
        for own in career:
            if (game := own.saved.game).winner:
                team = next(team for team in game.teams if own.seat in team.seats)
                results[own.saved.id].append((key, game.standing(team)))
    return Counter((a, b) for totals in results.values() for a, more in totals for b, less in totals if more > less)


def _record(name: str, career: Sequence[Participation], met: Sequence[HeadToHead]) -> Record:
    scores = [score for own in career for score in own.scores]
    points = [score.points for score in scores]
    timed = (played.paces.get(own.saved.members[own.seat].id) for own in career for played in own.saved.rounds)
    paces = [pace for pace in timed if pace]
    return Record(
        name=name,
        games=len(career),
        finished=sum(own.saved.game.winner is not None for own in career),
        wins=sum(own.seat in winner.seats for own in career if (winner := own.saved.game.winner)),
        rounds=len(scores),
        blitzes=sum(score.is_blitz for score in scores),
        best_round=max(points),
        mean_round=round(fmean(points), 1),
        trend=tuple(round(fmean(score.points for score in own.scores), 1) for own in career[:TREND_GAMES][::-1]),
        head_to_head=tuple(sorted(met, key=lambda each: -each.ahead - each.behind)),
        cards_per_minute=max((pace.cards_per_minute for pace in paces), default=None),
        longest_run=max((pace.longest_run for pace in paces), default=None),
    )
