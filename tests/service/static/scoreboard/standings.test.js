import assert from "node:assert/strict";
import { test } from "node:test";
import { leader, news, standings } from "../../../../service/static/js/scoreboard/standings.js";

function game(totals, rounds = 1, more = {}) {
  const players = Object.entries(totals).map(([name, total]) => ({ name, total, status: "playing" }));
  return { players, teams: [], rounds: Array(rounds).fill({ scores: [] }), winner: null, unsaved: [], ...more };
}

const told = (before, now, steps = []) =>
  news({ game: before, scene: { step: steps[0] } }, { game: now, scene: { step: steps[1] } }).map(({ kind }) => kind);

test("equal totals share a rank, but not a row", () => {
  const places = standings(game({ A: 5, B: 9, C: 9 })).map(({ rank, row }) => `${rank}@${row}`);
  assert.deepEqual(places, ["3@2", "1@0", "1@1"]);
  assert.equal(leader(game({ A: 5, B: 9, C: 9 })), null);
});

test("someone who has left doesn't lead, and with teams a team does", () => {
  const played = game({ A: 5, B: 9, C: 4 });
  played.players[1].status = "left";
  assert.equal(leader(played), "A");
  played.teams = [
    { name: "North", total: 5, players: ["A"] },
    { name: "South", total: 13, players: ["B", "C"] },
  ];
  assert.equal(leader(played), "South");
});

test("a round is told, and then a new leader or the winner", () => {
  const before = game({ A: 5, B: 9 });
  assert.deepEqual(told(before, game({ A: 6, B: 19 }, 2)), ["round"]);
  assert.deepEqual(told(before, game({ A: 26, B: 19 }, 2)), ["round", "leader"]);
  assert.deepEqual(told(before, game({ A: 76, B: 19 }, 2, { winner: "A" })), ["round", "winner"]);
  assert.deepEqual(told(before, game({ A: 3, B: 0 }, 0)), []);
});

test("no winner is called until a correction that waits has been saved", () => {
  const over = (winner, unsaved) => game({ A: 76, B: 19 }, 1, { winner, unsaved, rounds: [{ id: "r", scores: [] }] });
  assert.deepEqual(told(over(null, []), over("A", ["r"])), []);
  assert.deepEqual(told(over("A", ["r"]), over("A", [])), ["winner"]);
});

test("Blitz is called once", () => {
  const now = game({ A: 5, B: 9 });
  assert.deepEqual(told(now, now, ["play", "blitz"]), ["blitz"]);
  assert.deepEqual(told(now, now, ["blitz", "blitz"]), []);
  const scored = game({ A: 5, B: 19 }, 2);
  scored.rounds[1] = { scores: [{ name: "B", blitz_left: 0 }] };
  assert.deepEqual(told(now, scored), ["blitz", "round"]);
  const scene = { sight: { view: "low" }, filming: true, step: "deal" };
  assert.equal(news({ game: now, scene }, { game: scored, scene }).length, 1);
});

test("a round that was typed as points calls no Blitz", () => {
  const scored = game({ A: 5, B: 19 }, 2);
  scored.rounds[1] = { scores: [{ name: "A", blitz_left: 0, points_only: true }] };
  assert.deepEqual(told(game({ A: 5, B: 9 }), scored), ["round"]);
});

test("a player on no team has a row of their own beside the teams", () => {
  const teams = [
    { name: "North", total: 14, players: ["A", "B"] },
    { name: "C", total: 4, players: ["C"] },
  ];
  const rows = standings(game({ A: 5, B: 9, C: 4 }, 1, { teams }));
  assert.deepEqual(
    rows.map(({ players }) => players.map(({ name }) => name)),
    [["A", "B"], ["C"]],
  );
});

test("a winner who has since left stays on the podium", () => {
  const won = game({ A: 76, B: 9 }, 1, { winner: "A" });
  won.players[0].status = "left";
  assert.equal(leader(won), "A");
});
