// What follows when a player says that a group of like backs are theirs.

import { countedMarks } from "./counts.js";

/** @import { Question } from "./grouping.js" */
/** @import { Doubt, Mark, Review } from "./types.js" */

/** @type {(few: unknown[], many: unknown[]) => boolean} */
const isFewBeside = (few, many) => 2 * few.length < many.length;

/** @param {Review} review @param {Doubt[]} group */
const marksBeside = (review, [{ photo }]) => countedMarks(review, review.photos[photo].kind);

/** @param {Review} review @param {Mark[]} marks */
const hasPlayerWithoutCards = (review, marks) =>
  Object.keys(review.seats).some((id) => !marks.some(({ owner }) => owner === id));

/**
 * Whether they are the deck that the player holds, and not a few odd cards of it. A new design can pass for the deck
 * that someone was set up with: then that player seems to have two decks, and another none.
 * @param {Review} review @param {Doubt[]} group @param {string} playerId
 */
export function isWholeDeck(review, group, playerId) {
  const marks = marksBeside(review, group);
  const own = marks.filter(({ owner }) => owner === playerId);
  if (isFewBeside(own, group)) return true;
  return !isFewBeside(group, own) && !own.some(({ answered }) => answered) && hasPlayerWithoutCards(review, marks);
}

/**
 * Whether the next question is about another player's deck, so that the photo is best read again after that.
 * @param {Review} review @param {Question[]} questions @param {Doubt[]} group
 */
export function awaitsDeck(review, [next], group) {
  const isDeck = next?.topic === "design" && !isFewBeside(next.group, group);
  return isDeck && hasPlayerWithoutCards(review, marksBeside(review, group));
}
