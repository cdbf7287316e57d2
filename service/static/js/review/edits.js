// The corrections that a player can make. Each alters the review that it is given.

import { TOP_NUMBER } from "../game.js";
import { newId } from "../ids.js";
import { markOf, originalsOf, photosOf } from "./counts.js";

/** @import { Doubt, Mark, Part, Point, Review, Spot } from "./types.js" */

/**
 * A `value` of null goes back to what the camera saw. Points and counts are two ways to say one thing.
 * @param {Review} review @param {Part} part @param {string} player @param {number | null} value
 */
export function setNumber(review, part, player, value) {
  if (value === null) {
    delete review[part][player];
    return;
  }
  review[part][player] = value;
  if (part !== "points") delete review.points[player];
}

/** @param {Review} review @param {Spot} spot */
export function dismiss(review, spot) {
  for (const [id, question] of Object.entries(review.questions)) {
    if (id === spot.id || (spot.mark && question.mark === spot.mark)) delete review.questions[id];
  }
}

/** @param {Review} review @param {Spot} spot @param {Mark["side"]} side @param {Partial<Mark>} changes */
function setCard(review, spot, side, changes) {
  dismiss(review, spot);
  // Another device may have removed the card while its dialog was open here.
  const mark = spot.mark
    ? review.marks[spot.mark]
    : spot.place && {
        photo: spot.photo,
        at: spot.place,
        corners: spot.outline ?? null,
        side,
        colour: null,
        number: null,
        owner: null,
        dutch: false,
        cards: 1,
      };
  // Two devices that answer the same question must add one card between them, so it is named after the question.
  const id = spot.mark ?? (spot.id ? `${spot.id}-card` : newId());
  if (mark) review.marks[id] = { ...mark, ignored: false, answered: true, ...changes };
  return id;
}

/** @param {Review} review @param {Spot} spot @param {string} owner */
export function giveTo(review, spot, owner) {
  setCard(review, spot, "back", { owner });
}

/**
 * Leaves open whether the card has another mark too.
 * @param {Review} review @param {Doubt} question @param {string} owner
 */
export function sayWhose(review, question, owner) {
  delete review.questions[question.id];
  Object.assign(markOf(review, question) ?? {}, { owner, answered: true });
}

/**
 * Ties a question to its card's place, so that it outlasts a correction of that card and can be followed by others.
 * @param {Review} review @param {Doubt} question
 */
export function keepAsking(review, { id }) {
  const question = review.questions[id];
  const mark = question && markOf(review, question);
  if (mark) review.questions[id] = { ...question, mark: null, place: mark.at };
}

/** @param {Review} review @param {Spot} spot @param {string} owner @param {number} cards */
export function setStack(review, spot, owner, cards) {
  setCard(review, spot, "back", { owner, cards });
}

/**
 * A `player` of null says that nobody knows.
 * @param {Review} review @param {Pick<Doubt, "play">} question @param {string | null} player
 */
export function setPlayer(review, { play }, player) {
  if (play && review.plays[play]) Object.assign(review.plays[play], { player, answered: true });
}

/** @param {Review} review @param {Spot} spot */
export function ignore(review, spot) {
  setCard(review, spot, "back", { ignored: true });
}

/** @param {Review} review @param {Spot} spot @param {number} height @param {string | null} [colour] */
export function setPile(review, spot, height, colour) {
  const staysTurned = markOf(review, spot)?.side === "back" && height === TOP_NUMBER;
  /** @type {Partial<Mark>} */
  const face = { side: "face", number: height, owner: null, ...(colour && { colour }) };
  const mark = setCard(review, spot, "face", { dutch: true, ...(!staysTurned && face) });
  if (review.marks[mark] && review.photos[spot.photo]?.kind === "watched") addMissedPlays(review, mark, height);
}

/**
 * A watched pile that is made higher has cards that nobody was seen to play, and each becomes a question.
 * @param {Review} review @param {string} mark @param {number} height
 */
function addMissedPlays(review, mark, height) {
  const { photo, colour } = review.marks[mark];
  for (let level = 1; level <= height; level += 1) {
    const unseen = { player: null, sure: false, answered: false, frames: [] };
    review.plays[`${mark}-${level}`] ??= { photo, mark, level, colour, number: level, ...unseen };
  }
}

/** @param {Review} review @param {Spot} spot */
export function notPile(review, spot) {
  setCard(review, spot, "face", { dutch: false });
}

/** @param {Review} review @param {Spot} spot */
export function removeCard(review, spot) {
  dismiss(review, spot);
  const { mark } = spot;
  if (!mark) return;
  const repeats = Object.keys(review.marks).filter((id) => originalsOf(review, id).includes(mark));
  for (const id of [mark, ...repeats]) delete review.marks[id];
}

/** @param {Review} review @param {Spot} spot */
export function removePhoto(review, spot) {
  delete review.photos[spot.photo];
}

/** @param {Review} review @param {string} photo @param {Point} first @param {Point} opposite */
export function leaveOut(review, photo, [x1, y1], [x2, y2]) {
  review.areas[newId()] = { photo, xyxy: [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)] };
}

/** @param {Review} review @param {Doubt} question */
export function countAsBlitz(review, question) {
  dismiss(review, question);
  for (const earlier of photosOf(review, "blitz")) delete review.photos[earlier.id];
  review.photos[question.photo].kind = "blitz";
}

/**
 * Drops the photo that another one repeats or, if they only overlap, the second mark of each card.
 * @param {Review} review @param {Doubt} question
 */
export function countOnce(review, question) {
  dismiss(review, question);
  for (const mark of question.shared ?? []) ignore(review, { photo: question.photo, mark });
  if (question.twin && !question.shared?.length) delete review.photos[question.twin];
}

/** For backs that looked alike, but aren't. @param {Review} review @param {Spot} spot */
export function askAlone(review, spot) {
  Object.assign(markOf(review, spot) ?? {}, { design: null });
}
