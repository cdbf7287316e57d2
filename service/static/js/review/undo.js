// Undo for what takes several requests, or reaches beyond the review: to the game's players, or to a taught deck.

import { same } from "./merge.js";

const PICTURED = /** @type {const} */ (["photos", "marks", "areas", "questions", "plays"]);

/** @import { Draft, Step } from "./draft.js" */
/** @typedef {(revert: () => Promise<unknown>) => void} OnUndo Takes what reverts one thing done outside the review. */

/**
 * All that `work` does becomes one step to undo, also if it fails halfway. A number typed meanwhile is a later step.
 * @param {Draft} draft @param {(onUndo: OnUndo) => Promise<unknown>} work
 */
export async function inOneStep(draft, work) {
  await draft.sync();
  const [start, place] = [draft.review, draft.history.length];
  /** @param {Step} step */
  const changesPictures = ({ before, after }) => PICTURED.some((part) => !same(before[part], after[part]));
  /** @type {(() => Promise<unknown>)[]} */
  const reverts = [];
  const revert = async () => {
    for (; reverts.length; reverts.pop()) await reverts[reverts.length - 1]();
  };
  try {
    await work((each) => reverts.push(each));
  } finally {
    const before = { ...draft.review, ...Object.fromEntries(PICTURED.map((part) => [part, start[part]])) };
    const step = { before, after: draft.review, revert };
    const typed = draft.history.slice(place).filter((each) => !changesPictures(each));
    const steps = reverts.length || changesPictures(step) ? [step] : [];
    draft.history = [...draft.history.slice(0, place), ...steps, ...typed];
  }
}

/**
 * Takes back the last thing done. If that takes a photo out of the round, it resolves to a function that puts it back.
 * @param {Draft} draft
 */
export async function undoLast(draft) {
  const last = draft.history.at(-1);
  if (last?.revert) {
    await last.revert();
    // A number may have been typed meanwhile.
    draft.history = [...draft.history.filter((step) => step !== last), last];
  }
  const digests = () => Object.values(draft.review.photos).map(({ digest }) => digest);
  const [before, putBack] = [digests(), draft.undo()];
  // A photo that was only read again is still there.
  return before.every((digest) => digests().includes(digest)) ? null : putBack;
}
