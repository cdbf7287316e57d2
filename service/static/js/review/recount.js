// Whose cards are quicker counted by hand than asked about.

import { isStill, TYPED_OVER } from "./counts.js";
import { scoreReview } from "./evidence.js";
import { FEW_QUESTIONS } from "./grouping.js";
import { least } from "./quads.js";

/** @import { Sheet } from "./evidence.js" */
/** @import { Counted, Doubt, Review } from "./types.js" */

const SETTLED_BY_COUNTING = ["spot", "card", "play"];

/** @typedef {{part: Counted, players: string[]}} Recount The players are ids. */

/**
 * Those whose decks were hard to read, and the fewest others whose counts would leave only a few questions. It is
 * everyone where the doubt is about a whole photo of backs, or where nothing is left to ask and the total is still wrong.
 * @type {(review: Review, sheet: Sheet) => Recount | null}
 */
export function recountFor(review, sheet) {
  const [first] = sheet.questions;
  /** @param {Doubt} question */
  const partOf = (question) => (question.play ? "centre" : TYPED_OVER[review.photos[question.photo].kind]);
  const part = first ? partOf(first) : "centre";
  if (!part) return null;
  const untyped = Object.keys(review.seats).filter((id) => !(id in review[part] || id in review.points));
  /** @param {string[]} players */
  const offer = (players) => (players.length ? { part, players } : null);
  if (!first) return sheet.flagged.some(({ code }) => code === "count-mismatch") ? offer(untyped) : null;
  if (first.topic === "photo" && isStill(review.photos[first.photo])) return offer(untyped);
  /** @param {string} id */
  const isHard = (id) =>
    sheet.questions.some(
      ({ topic, group }) => topic === "hard-to-read" && group.some(({ deck }) => deck === review.seats[id]),
    );
  const chosen = untyped.filter(isHard);
  if (first.topic === "hard-to-read") return offer(chosen);
  if (!SETTLED_BY_COUNTING.includes(first.topic)) return null;

  /** @param {string[]} players */
  const questionsLeft = (players) => {
    const seen = sheet.seen.filter(({ id }) => players.includes(id));
    const typed = Object.fromEntries(seen.map((row) => [row.id, (part === "centre" ? row.centre : row.left) ?? 0]));
    const { questions } = scoreReview({ ...review, [part]: { ...review[part], ...typed } });
    return questions.filter((each) => SETTLED_BY_COUNTING.includes(each.topic) && partOf(each) === part).length;
  };
  if (questionsLeft([]) <= FEW_QUESTIONS) return null;
  while (chosen.length < untyped.length && questionsLeft(chosen) > FEW_QUESTIONS) {
    const others = untyped.filter((id) => !chosen.includes(id));
    chosen.push(least(others, (id) => questionsLeft([...chosen, id])));
  }
  return offer(untyped.filter((id) => chosen.includes(id)));
}
