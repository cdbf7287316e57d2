"""The three commands from end to end, with the real recognisers."""

import json
from collections import Counter

from blitzcam.datasets.video.films import film, write_video

CALM = {"habits": (), "nudged": False, "cleared": False, "fps": 15}


def test_count_counts_a_rendered_deal(tmp_path, run):
    made = film("count", 2, cards=8, players=2, dealers=1, piles_first=False, mistakes=0, **CALM)
    write_video(tmp_path / "deal.mp4", made)
    status, out, _ = run("count", tmp_path / "deal.mp4", "--json")
    assert (status, json.loads(out)["backs"]) == (0, made.labels.backs)


def test_watch_follows_a_rendered_round(tmp_path, run):
    made = film("watch", 3, cards=8, own_piles=False, late_arms=0, misplays=0, **CALM)
    write_video(tmp_path / "play.mp4", made)
    seats = [f"--seat={name}={degrees}" for name, degrees in made.labels.seats.items()]
    status, out, _ = run("watch", tmp_path / "play.mp4", *seats, "--json")
    plays = Counter((play["colour"], play["number"], play["player"]) for play in json.loads(out)["plays"])
    assert (status, plays) == (0, Counter((p.colour, p.number, p.player) for p in made.labels.rounds[0].plays))


def test_follow_scores_a_rendered_round_from_its_first_card_to_its_sorting(tmp_path, run):
    habits = {"tidy": True, "stalled": False, "stuck": False, "sorters": 1, "dealt": False, "until": "sorted"}
    made = film("follow", 49, size_wh=(1120, 630), fps=10, players=2, blitz_pile=4, game="dutch-blitz", **habits)
    write_video(tmp_path / "round.mp4", made)
    [true], decks = made.labels.rounds, dict(zip(made.labels.seats, made.labels.conditions.decks, strict=True))
    options = [each for name in decks for each in (f"--player={name}={decks[name]}", f"--blitz-pile={name}=4")]
    status, out, _ = run("follow", tmp_path / "round.mp4", *options, "--json")
    scored = json.loads(out)
    scores = {player["name"]: (player["centre"], player["blitz_left"]) for player in scored["players"]}
    assert (status, scores) == (0, {name: (true.centre[name], true.blitz_left[name]) for name in decks})
    assert scored["witnesses"] == ["play", "sorting", "piles"]
