import assert from "node:assert/strict";
import { test } from "node:test";
import { awaitsDeck, isWholeDeck } from "../../../../service/static/js/review/claims.js";
import { reviewWith } from "./reviews.js";

const group = (size) => Array(size).fill({ photo: "p" });

/** Each letter is a back's owner, and a capital one is the players' word. */
function spread(owners) {
  const back = (letter) => ({ photo: "p", at: [0, 0], owner: letter.toLowerCase(), answered: letter < "a" });
  return reviewWith({ photos: { p: { kind: "backs" } }, marks: { ...[...owners].map(back) } });
}

for (const [owners, claimed, expected, why] of [
  ["ab", 6, true, "a few of theirs passed for the deck that they were set up with"],
  ["aaaaaa", 6, true, "what passed for their deck may be the cards of a player who has none"],
  ["aaaaaa", 2, false, "they are a few odd cards"],
  ["aaaaaab", 6, false, "nobody else lacks cards"],
  ["AAAAAA", 6, false, "they have claimed a deck already"],
]) {
  test(`claimed backs are ${expected ? "" : "not "}learned where ${why}`, () => {
    assert.equal(isWholeDeck(spread(owners), group(claimed), "a"), expected);
  });
}

test("the photo is read again unless another player's deck is the next question", () => {
  const waits = (owners, next) => awaitsDeck(spread(owners), [{ topic: "design", group: group(next) }], group(6));
  assert.deepEqual([waits("AAAAAA", 5), waits("AAAAAA", 2), waits("AAAAAAb", 5)], [true, false, false]);
});
