// What follows when a player says that a group of like backs are theirs.

import { countedMarks } from "./counts.js";

const isFewBeside = (few, many) => 2 * few.length < many.length;

const marksBeside = (review, [{ photo }]) => countedMarks(review, review.photos[photo].kind);

const hasPlayerWithoutCards = (review, marks) =>
  Object.keys(review.seats).some((id) => !marks.some(({ owner }) => owner === id));

/**
 * Whether they are the deck that the player holds, and not a few odd cards of it. A new design can pass for the deck
 * that someone was set up with: then that player seems to have two decks, and another none.
 */
export function isWholeDeck(review, group, playerId) {
  const marks = marksBeside(review, group);
  const own = marks.filter(({ owner }) => owner === playerId);
  if (isFewBeside(own, group)) return true;
  return !isFewBeside(group, own) && !own.some(({ answered }) => answered) && hasPlayerWithoutCards(review, marks);
}

/** Whether the next question is about another player's deck, so that the photo is best read again after that. */
export function awaitsDeck(review, questions, group) {
  const [next] = questions;
  const isDeck = next?.topic === "design" && !isFewBeside(next.group, group);
  return isDeck && hasPlayerWithoutCards(review, marksBeside(review, group));
}
