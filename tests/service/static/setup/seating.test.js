import assert from "node:assert/strict";
import { test } from "node:test";

import { deckOnReturn, faultIn, withUsualDecks } from "../../../../service/static/js/setup/seating.js";

const DECKS = { packs: { original: ["pump", "carriage", "pail", "plow"] }, taught: ["Moon"] };
const seats = (...names) => names.map((name) => ({ name, status: "playing", team: null }));

test("whoever has played most keeps a shared deck, and a removed deck is replaced", () => {
  const regulars = [
    { name: "Ben", deck: "pail", games: 2 },
    { name: "Anna", deck: "pail", games: 9 },
    { name: "Cy", deck: "Stars", games: 5 },
    { name: "Di", deck: "pump", games: 1 },
  ];
  const decks = (preset) => withUsualDecks(regulars, DECKS, preset).map((seat) => seat.deck);
  assert.deepEqual(decks("dutch-blitz"), ["carriage", "pail", "plow", "pump"]);
  assert.deepEqual(decks("ligretto"), ["Moon", "pail", null, "pump"]);
});

test("a player who left and comes back gets their deck again, unless it has been taken", () => {
  const rounds = ["pail", "plow"].map((deck) => ({ scores: [{ name: "Ben", deck }] }));
  const game = { players: [{ id: "b", name: "Ben", status: "left", deck: null }], rounds };
  const decks = ["pump", "plow"].map((deck) => deckOnReturn(game, { id: "b", name: "Benny" }, [{ deck }]));
  assert.deepEqual(decks, ["plow", null]);
});

for (const [players, stored, fault] of [
  [seats("Anna", "Ben"), [], undefined],
  [seats("Anna"), [], "setup.too-few"],
  [seats("Anna", "\u200b"), [], "setup.invisible"],
  [seats("Anna", "AN\u00adNA "), [], "setup.twice"],
  [seats("Anna", "Anna\u200b"), ["Anna", "Anna\u200b"], undefined],
  [seats("Anna", "Ben").map((seat) => ({ ...seat, team: "North" })), [], "setup.one-team"],
]) {
  test(`${JSON.stringify(players.map((seat) => seat.name))} gives ${fault}`, () => {
    assert.equal(faultIn(players, stored)?.[0], fault);
  });
}
