import assert from "node:assert/strict";
import { test } from "node:test";
import { limitsOf, nextEmpty, parsed } from "../../../../service/static/js/review/cells.js";
import { scoreReview } from "../../../../service/static/js/review/evidence.js";
import { coverers } from "../../../../service/static/js/review/quads.js";
import { reviewWith } from "./reviews.js";

const back = (owner, more) => ({ photo: "p", at: [0, 0], side: "back", owner, cards: 1, ...more });
const asked = (code, more) => ({ photo: "p", code, ...more });
const photos = { p: { kind: "backs", order: 1, size: [1000, 750] }, q: { kind: "backs", order: 2 } };

test("questions that can settle others come first, then the riskiest, and like backs are one question", () => {
  const marks = {
    m: back("a"),
    n: back("b", { at: [500, 0] }),
    u: back(null, { design: 0 }),
    v: back(null, { design: 0 }),
  };
  const questions = {
    role: asked("maybe-blitz"),
    low: asked("unsure-card", { mark: "m", risk: 0.1 }),
    high: asked("unsure-deck", { mark: "n", risk: 0.4 }),
    dark: asked("too-dark"),
    blur: asked("blurred"),
    twin: asked("same-cards", { twin: "q" }),
  };
  const order = scoreReview(reviewWith({ photos, marks, questions })).questions;
  assert.deepEqual(
    order.map(({ group }) => group.map(({ id }) => id).join("+")),
    ["twin", "dark+blur", "u+v", "high", "low", "role"],
  );
});

test("unknown decks are learned before a photo is called too unclear", () => {
  const marks = { u: back(null, { design: 0 }), v: back(null, { design: 0 }) };
  const { questions } = scoreReview(reviewWith({ photos, marks, questions: { unclear: asked("maybe-missed") } }));
  assert.deepEqual(
    questions.map(({ topic }) => topic),
    ["design", "photo"],
  );
});

test("an unsure pile isn't asked about once the backs give its total", () => {
  const top = { photo: "s", at: [0, 0], side: "face", number: 2, dutch: true };
  const parts = {
    photos: { ...photos, s: { kind: "piles" } },
    questions: { s: asked("unsure-face", { photo: "s", mark: "top" }) },
  };
  const open = (marks) => scoreReview(reviewWith({ ...parts, marks: { top, ...marks } })).questions.length;
  assert.deepEqual([open({ m: back("a") }), open({ m: back("a"), n: back("b") })], [1, 0]);
});

test("a question about a player's leftovers lasts until they are typed", () => {
  const parts = { photos, seen_left: { b: 3 }, questions: { left: asked("unsure-blitz", { player: "b" }) } };
  const [before, after] = [{}, { b: 2 }].map((blitz_left) => scoreReview(reviewWith({ ...parts, blitz_left })));
  assert.deepEqual([before.rows[1].left, before.questions.length, before.rows[0].left], [3, 1, null]);
  assert.deepEqual([after.rows[1].left, after.questions.length, after.seen[1].left], [2, 0, 3]);
});

test("the keypad goes on to the next empty cell, and skips a player whose points are typed", () => {
  const { rows } = scoreReview(reviewWith({ blitz_left: { a: 0 }, points: { b: 4 } }));
  const from = { player: "a", part: "blitz_left" };
  assert.deepEqual(nextEmpty(rows, ["a", "b"], ["centre", "blitz_left"], from), { player: "a", part: "centre" });
  assert.equal(nextEmpty(rows, ["a", "b"], ["blitz_left"], from), null);
});

test("the keys follow the house rules", () => {
  const game = { players: [{ id: "a", blitz_pile: 12 }], rules: { blitz_bonus: 5, left_penalty: 1 } };
  const limits = (part) => limitsOf(scoreReview(reviewWith(), game).evidence, { player: "a", part });
  assert.deepEqual([...limits("blitz_left"), ...limits("points")], [0, 12, -12, 45]);
});

test("points are typed with any minus sign", () => {
  const texts = ["-7", "−7", "+7", "-0", "-", ""];
  assert.deepEqual(
    texts.map((text) => parsed(text, "points")),
    [-7, -7, 7, 0, null, null],
  );
});

test("a card's outline leaves out the neighbour that lies on it, but not a second mark of itself", () => {
  const card = (x, at) => ({ at: [at, 40], corners: [0, 57, 57, 0].map((dx, i) => [x + dx, i < 2 ? 0 : 82]) });
  const [under, asking, over, again] = [card(-25, -12), card(0, 12), card(25, 37), card(2, 14)];
  assert.deepEqual(coverers(asking, [under, asking, over, again]), [over]);
});
