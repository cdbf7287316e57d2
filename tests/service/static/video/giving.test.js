import assert from "node:assert/strict";
import { test } from "node:test";
import { scoreReview } from "../../../../service/static/js/review/evidence.js";
import { givePlay } from "../../../../service/static/js/video/giving.js";
import { reviewWith } from "../review/reviews.js";

const play = (level, player) => ({ photo: "w", mark: "pile", level, number: level, player, sure: true });
const stack = (owner, cards) => ({ photo: "s", at: [0, 0], side: "back", owner, cards });
const watched = () => ({
  photos: { w: { kind: "watched", order: 1 } },
  marks: { pile: { photo: "w", at: [0, 0], side: "face", number: 3, dutch: true } },
  plays: { 1: play(1, "a"), 2: play(2, "b"), 3: play(3, "a") },
});
const centres = (review) => scoreReview(review).rows.map((row) => row.centre);

test("a card that is given away counts for its new player, whatever the round was counted by", () => {
  const sorted = watched();
  sorted.photos.s = { kind: "backs", order: 2 };
  Object.assign(sorted.marks, { a: stack("a", 2), b: stack("b", 1) });
  for (const parts of [watched(), sorted, { ...watched(), centre: { a: 2 } }]) {
    const review = reviewWith(parts);
    for (const [player, expected] of [
      ["b", [1, 2]],
      ["b", [1, 2]],
      ["a", [2, 1]],
    ]) {
      givePlay(review, "3", player);
      assert.deepEqual([review.plays[3].player, centres(review)], [player, expected]);
    }
  }
});
