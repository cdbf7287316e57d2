import assert from "node:assert/strict";
import { test } from "node:test";
import { Refusal } from "../../../../service/static/js/api.js";
import { Drafts } from "../../../../service/static/js/review/drafts.js";
import { giveTo, setNumber } from "../../../../service/static/js/review/edits.js";
import { merge } from "../../../../service/static/js/review/merge.js";
import { reviewWith } from "./reviews.js";

/** A device whose service holds one draft, and takes whatever it is sent. */
async function device(review = reviewWith(), storage = new Map()) {
  const service = { draft: { id: "d", game: "g", round: null, revision: 1, review }, calls: 0, down: false };
  async function call(method, _path, body) {
    service.calls += 1;
    if (service.down) throw new Refusal(0, "offline", "");
    if (method === "PUT") service.draft = { ...service.draft, revision: body.revision + 1, review: body.review };
    return service.draft;
  }
  const recall = (key) => storage.get(key);
  const drafts = new Drafts({ call, recall, remember: (key, value) => storage.set(key, value) }, assert.fail);
  drafts.restore([...storage.keys()]);
  return { service, draft: await drafts.open("g", null) };
}

const type = (draft, player, value, run) => draft.edit((review) => setNumber(review, "centre", player, value), run);

test("the digits of one number are undone together, and another device's edit between them stays", async () => {
  const { draft, service } = await device(reviewWith({ centre: { a: 20 } }));
  type(draft, "a", 1, "run");
  await draft.sync();
  service.draft = { ...service.draft, revision: 9, review: reviewWith({ centre: { a: 1, b: 7 } }) };
  await draft.sync();
  type(draft, "a", 15, "run");
  draft.undo();
  assert.deepEqual([draft.review.centre, draft.canUndo], [{ a: 20, b: 7 }, false]);
});

test("a number that is typed back as it was leaves nothing to undo", async () => {
  const { draft } = await device(reviewWith({ centre: { a: 20 } }));
  for (const value of [2, 20]) type(draft, "a", value, "run");
  assert.equal(draft.canUndo, false);
});

test("Save waits for one exchange, however many edits were made while the network was away", async () => {
  const { draft, service } = await device();
  Object.assign(service, { down: true, calls: 0 });
  for (const value of [1, 2, 3, 4]) type(draft, "a", value);
  await assert.rejects(draft.save(draft.review, []), { code: "offline" });
  assert.equal(service.calls, 1);
});

test("edits that the first release kept on the device are sent", async () => {
  const { points, seen_left, ...base } = reviewWith();
  const kept = { revision: 1, base, review: { ...base, centre: { a: 13 } }, sent: null };
  const { draft, service } = await device(reviewWith(), new Map([["draft-d", JSON.stringify(kept)]]));
  await draft.sync();
  assert.deepEqual([service.draft.review, draft.unsent], [{ ...kept.review, points, seen_left }, false]);
});

for (const [own, other] of [
  ["centre", "points"],
  ["blitz_left", "points"],
  ["points", "centre"],
]) {
  test(`a player's ${own} clashes with ${other} that another device typed`, () => {
    const base = reviewWith({ centre: { a: 5, b: 5 }, blitz_left: { a: 1, b: 1 } });
    const [mine, theirs] = [structuredClone(base), structuredClone(base)];
    for (const player of ["a", "b"]) setNumber(mine, own, player, 7);
    setNumber(theirs, other, "a", 9);
    const { review, clashes } = merge(base, mine, theirs);
    assert.deepEqual([review[own].a, review[own].b, review[other].a], [base[own].a, 7, 9]);
    assert.deepEqual(clashes, [{ part: own, key: "a", mine: 7, theirs: base[own].a }]);
  });
}

test("two devices that answer one question add one card", () => {
  const question = { photo: "p", code: "maybe-missed", place: [5, 5] };
  const base = reviewWith({ photos: { p: { kind: "backs" } }, questions: { q: question } });
  const [mine, theirs] = [structuredClone(base), structuredClone(base)];
  for (const review of [mine, theirs]) giveTo(review, { id: "q", ...question }, "b");
  const { review, clashes } = merge(base, mine, theirs);
  assert.deepEqual([Object.keys(review.marks).length, review.questions, clashes], [1, {}, []]);
});

test("a question about a player who has been taken out of the round doesn't become one about its photo", () => {
  const questions = { q: { photo: "p", code: "unsure-blitz", player: "c" } };
  const theirs = reviewWith({ photos: { p: { kind: "watched" } }, questions });
  assert.deepEqual(merge(theirs, theirs, theirs).review, theirs);
});
