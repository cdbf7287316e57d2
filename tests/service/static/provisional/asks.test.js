import assert from "node:assert/strict";
import { test } from "node:test";
import { answersTo, asksOf } from "../../../../service/static/js/provisional/asks.js";

const provisional = [
  { player: "anna", number: 2, status: "unasked", decides: true },
  { player: "ben", number: 2, status: "asked" },
  { player: "cy", number: 2, status: "too-late", decides: true },
  { player: "dag", number: 1, status: "asked", decides: true },
];
const game = { provisional, rounds: [{}, {}], winner: null, undecided: false };

for (const [name, filmed, guest, players] of [
  ["the last round's real doubts", { game }, null, ["ben"]],
  ["a guest's own number that lacks a witness", { game }, "anna", ["anna"]],
  ["nothing once the cards are in the next round", { game, scene: { under_way: true, asked: [] } }, null, []],
  ["the round on the table first", { game, scene: { asked: [{ player: "cy" }] } }, null, ["cy"]],
  ["only what could change the winner", { game: { ...game, undecided: true } }, null, ["anna", "dag"]],
  ["nothing after the win", { game: { ...game, winner: "anna" } }, null, []],
]) {
  test(`asks about ${name}`, () => {
    assert.deepEqual(
      asksOf(filmed, guest).map(({ player }) => player),
      players,
    );
  });
}

test("offers the two likely answers, or else the whole range", () => {
  assert.deepEqual(answersTo({ likely: [7, 8], least: 6, most: 9 }), [7, 8]);
  assert.deepEqual(answersTo({ likely: [], least: 1, most: 3 }), [1, 2, 3]);
});
