import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { spotNear } from "../../../../service/static/js/review/aiming.js";
import { removeCard, removePhoto } from "../../../../service/static/js/review/edits.js";
import { scoreReview } from "../../../../service/static/js/review/evidence.js";
import { clearest } from "../../../../service/static/js/review/grouping.js";
import { tidied } from "../../../../service/static/js/review/merge.js";
import { recountFor } from "../../../../service/static/js/review/recount.js";
import { swappedPair } from "../../../../service/static/js/review/swaps.js";
import { reviewWith } from "./reviews.js";

const CASES = JSON.parse(readFileSync(new URL("../../review/question_cases.json", import.meta.url), "utf8"));
const seats = { a: "green-pump", b: "blue-plow" };
const photo = (kind) => ({ kind, order: 1, source: "photo", size: [2000, 1500] });
const byId = (prefix, entries) => Object.fromEntries(entries.map((entry, index) => [prefix + index, entry]));
const asking = (questions) =>
  byId(
    "q",
    questions.map((question) => ({ photo: "p", ...question })),
  );

/** A card whose left edge is at `x`, and of which `shown` pixels show. */
function back(owner, x, shown = 57) {
  const corners = [0, 57, 57, 0].map((dx, corner) => [x + dx, corner < 2 ? 0 : 82]);
  return { photo: "p", at: [x + shown / 2, 41], corners, side: "back", owner, cards: 1 };
}

const spread = (marks, questions = [], more = {}) =>
  reviewWith({ seats, photos: { p: photo("backs") }, marks, questions: asking(questions), ...more });

for (const { name, questions, unowned = 0, centre = {}, piles, open } of CASES) {
  test(name, () => {
    const others = byId("u", Array(unowned).fill(back(null, 900)));
    const review = spread({ a0: back("a", 0), a1: back("a", 300), b0: back("b", 600), ...others }, questions, {
      centre,
    });
    if (piles) {
      review.photos.s = photo("piles");
      review.marks.top = { photo: "s", at: [0, 0], side: "face", number: piles, dutch: true };
    }
    assert.deepEqual([...new Set(scoreReview(review).flagged.map(({ code }) => code))], open);
  });
}

test("five doubts about two neighbours are one question", () => {
  const doubts = ["unsure-card", "unsure-deck"].flatMap((code) => ["m", "n"].map((mark) => ({ code, mark })));
  const review = spread({ m: back("a", 0, 25), n: back("b", 25) }, [
    ...doubts,
    { code: "maybe-missed", place: [30, 41] },
  ]);
  assert.deepEqual(
    scoreReview(review).questions.map(({ topic, group }) => [topic, group.length]),
    [["spot", 5]],
  );
});

test("many doubts about which cards are Dutch Piles are one question", () => {
  const face = (x) => ({ ...back(null, x), side: "face", number: 3, dutch: x < 400 });
  const marks = byId("m", [0, 200, 400, 600, 800].map(face));
  const doubts = Object.keys(marks).map((mark) => ({ code: "unsure-pile", mark }));
  const { questions } = scoreReview(spread(marks, doubts, { photos: { p: photo("piles") } }));
  assert.deepEqual(
    questions.map(({ topic }) => topic),
    ["piles"],
  );
});

test("past three questions, the player with the most is to be counted", () => {
  const marks = byId(
    "m",
    [..."aaab"].map((owner, place) => back(owner, 300 * place)),
  );
  const offer = (doubted) => {
    const review = spread(
      marks,
      doubted.map((mark) => ({ code: "unsure-card", mark })),
    );
    return recountFor(review, scoreReview(review));
  };
  assert.equal(offer(["m0", "m1", "m3"]), null);
  assert.deepEqual(offer(Object.keys(marks)), { part: "centre", players: ["a"] });
});

test("like backs are shown by the one that lies whole", () => {
  const review = spread(byId("m", [back(null, 0, 25), back(null, 25, 25), back(null, 50)]));
  const group = Object.keys(review.marks).map((mark) => ({ photo: "p", mark }));
  assert.equal(clearest(review, group).mark, "m2");
});

test("a tap in a row's gap means a new card, however far a finger reaches", () => {
  const row = [0, 25, 75, 100].map((x) => back("a", x, 25));
  const review = spread(byId("m", row));
  assert.deepEqual(spotNear(review, "p", [62, 41], 80), { photo: "p", place: [62, 41] });
  assert.deepEqual(spotNear(review, "p", [44, 41], 80), { photo: "p", mark: "m1" });
});

test("a Blitz photo says nothing of a player without a deck", () => {
  const { rows } = scoreReview(reviewWith({ photos: { p: photo("blitz") } }));
  assert.deepEqual(
    rows.map(({ left }) => left),
    [0, null],
  );
});

test("a card on two photos is counted, asked about and removed once, and stays with either photo", () => {
  const photos = { p: photo("backs"), s: { ...photo("backs"), repeats: { m: ["n"], q1: ["n"] } } };
  const doubts = [
    { code: "unsure-card", mark: "m" },
    { code: "maybe-missed", place: [900, 5] },
  ];
  const both = () => spread({ m: back("a", 0), n: { ...back("a", 0), photo: "s" } }, doubts, { photos: { ...photos } });
  const outcome = (edit) => {
    const review = both();
    edit(review);
    const { rows, questions } = scoreReview(tidied(review));
    return [rows[0].centre, questions.length];
  };
  assert.deepEqual(
    outcome(() => {}),
    [1, 0],
  );
  assert.deepEqual(
    outcome((review) => removePhoto(review, { photo: "s" })),
    [1, 2],
  );
  assert.equal(outcome((review) => removeCard(review, { mark: "n" }))[0], 0);
});

test("two players who typed each other's counts may have swapped decks", () => {
  const marks = byId(
    "m",
    [..."aaab"].map((owner) => back(owner, 0)),
  );
  const pairs = [{ a: 1, b: 3 }, { a: 3, b: 1 }, { a: 1, b: 4 }, { a: 1 }].map((centre) => {
    const review = spread(marks, [], { centre });
    return swappedPair(review, scoreReview(review));
  });
  assert.deepEqual(pairs, [["a", "b"], null, null, null]);
});
