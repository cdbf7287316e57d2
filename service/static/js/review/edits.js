// The corrections that a player can make. Each alters the review that it is given.
// A `spot` is `{photo, mark}` for a card that is marked, or `{photo, place}` for one that isn't; it may be a question.

import { newId } from "../dom.js";
import { TOP_NUMBER } from "../game.js";
import { originalsOf, photosOf } from "./counts.js";

/** A `value` of null goes back to what the camera saw. Points and counts are two ways to say one thing. */
export function setNumber(review, part, player, value) {
  if (value === null) {
    delete review[part][player];
    return;
  }
  review[part][player] = value;
  if (part !== "points") delete review.points[player];
}

export function dismiss(review, spot) {
  for (const [id, question] of Object.entries(review.questions)) {
    if (id === spot.id || (spot.mark && question.mark === spot.mark)) delete review.questions[id];
  }
}

function setCard(review, spot, side, changes) {
  dismiss(review, spot);
  // Another device may have removed the card while its dialog was open here.
  const mark = spot.mark
    ? review.marks[spot.mark]
    : {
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

export function giveTo(review, spot, owner) {
  setCard(review, spot, "back", { owner });
}

/** Leaves open whether the card has another mark too. */
export function sayWhose(review, question, owner) {
  delete review.questions[question.id];
  if (review.marks[question.mark]) Object.assign(review.marks[question.mark], { owner, answered: true });
}

/** Ties a question to its card's place, so that it outlasts a correction of that card and can be followed by others. */
export function keepAsking(review, { id }) {
  const [question, mark] = [review.questions[id], review.marks[review.questions[id]?.mark]];
  if (mark) review.questions[id] = { ...question, mark: null, place: mark.at };
}

export function setStack(review, spot, owner, cards) {
  setCard(review, spot, "back", { owner, cards });
}

/** A `player` of null says that nobody knows. */
export function setPlayer(review, question, player) {
  if (review.plays[question.play]) Object.assign(review.plays[question.play], { player, answered: true });
}

export function ignore(review, spot) {
  setCard(review, spot, "back", { ignored: true });
}

export function setPile(review, spot, height, colour) {
  const staysTurned = review.marks[spot.mark]?.side === "back" && height === TOP_NUMBER;
  const face = { side: "face", number: height, owner: null, ...(colour && { colour }) };
  const mark = setCard(review, spot, "face", { dutch: true, ...(!staysTurned && face) });
  if (review.marks[mark] && review.photos[spot.photo]?.kind === "watched") addMissedPlays(review, mark, height);
}

/** A watched pile that is made higher has cards that nobody was seen to play, and each becomes a question. */
function addMissedPlays(review, mark, height) {
  const { photo, colour } = review.marks[mark];
  for (let level = 1; level <= height; level += 1) {
    const unseen = { player: null, sure: false, answered: false, frames: [] };
    review.plays[`${mark}-${level}`] ??= { photo, mark, level, colour, number: level, ...unseen };
  }
}

export function notPile(review, spot) {
  setCard(review, spot, "face", { dutch: false });
}

export function removeCard(review, spot) {
  dismiss(review, spot);
  const repeats = Object.keys(review.marks).filter((id) => originalsOf(review, id).includes(spot.mark));
  for (const id of [spot.mark, ...repeats]) delete review.marks[id];
}

export function removePhoto(review, spot) {
  delete review.photos[spot.photo];
}

/** @param {any} review @param {string} photo @param {number[]} first @param {number[]} opposite */
export function leaveOut(review, photo, [x1, y1], [x2, y2]) {
  review.areas[newId()] = { photo, xyxy: [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)] };
}

export function countAsBlitz(review, question) {
  dismiss(review, question);
  for (const earlier of photosOf(review, "blitz")) delete review.photos[earlier.id];
  review.photos[question.photo].kind = "blitz";
}

/** Drops the photo that another one repeats or, if they only overlap, the second mark of each card. */
export function countOnce(review, question) {
  dismiss(review, question);
  for (const mark of question.shared ?? []) ignore(review, { mark });
  if (!question.shared?.length) delete review.photos[question.twin];
}

/** For backs that looked alike, but aren't. */
export function askAlone(review, spot) {
  if (review.marks[spot.mark]) review.marks[spot.mark].design = null;
}
