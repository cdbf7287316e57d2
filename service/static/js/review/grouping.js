// Joins the doubts that one answer settles into one question, and puts the questions in order.

import { isAboutPhoto, isStill, markOf, showsPiles, showsStacks } from "./counts.js";
import { cardLength, distance, hiddenness, least } from "./quads.js";

/** @import { Doubt, Point, Review, Spot } from "./types.js" */

export const FEW_QUESTIONS = 3; // Past this, to check all the piles at a glance or to count by hand is quicker.
const SPOT_CARDS = 0.9; // Of a card's length: how far from its riskiest doubt a spot reaches.
export const LIT_CARDS = 0.55; // Likewise: how far round each of its doubts the cards are to be checked.

/**
 * What a question is about. First come those that can make others needless: which photos to keep, a whole photo's
 * faults, and whose an unknown deck is. Within a rank, the riskiest is first.
 */
const RANKS = {
  "earlier-round": 0,
  repeat: 0,
  photo: 1,
  piles: 1,
  design: 2,
  spot: 3,
  card: 3,
  pile: 3,
  stack: 3,
  play: 3,
  leftovers: 3,
  role: 4,
  "hard-to-read": 5,
};

/** @typedef {keyof typeof RANKS} Topic */
/** @typedef {Doubt & {topic: Topic, risk: number}} Sorted */
/** @typedef {Sorted & {group: Doubt[]}} Question Its first doubt, with all of them as `group`. */

/**
 * Cards are often missed only because their deck isn't known yet, so that advice waits until it has been learned.
 * @param {Question} question
 */
function rankOf({ topic, group }) {
  const isTooUnclear = topic === "photo" && group.every(({ code }) => code === "maybe-missed");
  return isTooUnclear ? (RANKS.design + RANKS.spot) / 2 : RANKS[topic];
}

/** Where on its photo a doubt about a card or a place is. @param {Review} review @param {Spot} doubt */
export const pointOf = (review, doubt) => /** @type {Point} */ (markOf(review, doubt)?.at ?? doubt.place);

/**
 * Of doubts about like backs, the one whose card shows whole and is surest to be one card.
 * @param {Review} review @param {Doubt[]} group
 */
export function clearest(review, group) {
  const marks = Object.values(review.marks).filter(({ photo }) => photo === group[0].photo);
  const doubted = Object.values(review.questions).filter(({ code }) => code === "unsure-card");
  return least(group, (doubt) => {
    const [mark, unsure] = [markOf(review, doubt), doubted.find((other) => other.mark === doubt.mark)];
    return mark ? hiddenness(mark, marks) + (unsure?.risk ?? 0) : Infinity;
  });
}

/** @type {(review: Review, doubts: Doubt[]) => Question[]} */
export function inOrder(review, doubts) {
  let left = doubts
    .map((doubt) => ({ ...doubt, topic: topicOf(review, doubt, doubts), risk: doubt.risk ?? 0 }))
    .sort((a, b) => Number(b.topic === "spot") - Number(a.topic === "spot") || b.risk - a.risk);
  const questions = [];
  while (left.length) {
    const group = left.filter((doubt) => doubt === left[0] || joins(review, left[0], doubt));
    const topic = left[0].topic === "design" && group.length === 1 ? "card" : left[0].topic;
    questions.push({ ...left[0], topic, group, risk: group.reduce((sum, { risk }) => sum + risk, 0) });
    left = left.filter((doubt) => !group.includes(doubt));
  }
  /** @param {Question} question */
  const weight = ({ topic, group, risk }) => (topic === "design" ? group.length : risk);
  return questions.sort((a, b) => rankOf(a) - rankOf(b) || weight(b) - weight(a));
}

/** @type {(review: Review, doubt: Doubt, doubts: Doubt[]) => Topic} */
function topicOf(review, doubt, doubts) {
  const [photo, mark] = [review.photos[doubt.photo], markOf(review, doubt)];
  if (doubt.player) return "leftovers";
  if (doubt.play) return "play";
  if (doubt.twin) return "repeat";
  if (doubt.earlier_round) return "earlier-round";
  if (doubt.code === "maybe-blitz") return "role";
  if (doubt.code === "hard-to-read") return "hard-to-read";
  if (showsPiles(photo.kind) && isStill(photo) && doubt.code !== "unreadable-pile") {
    const aboutPiles = doubts.filter((other) => other.photo === doubt.photo && !isAboutPhoto(other));
    if (aboutPiles.length > FEW_QUESTIONS) return "piles";
  }
  if (isAboutPhoto(doubt)) return "photo";
  if (showsPiles(photo.kind)) return "pile";
  if (showsStacks(photo) && mark) return "stack";
  if (!mark || doubt.code === "unsure-card") return "spot";
  return !mark.owner && mark.design != null ? "design" : "card";
}

/** @param {Review} review @param {Sorted} first @param {Sorted} other */
function joins(review, first, other) {
  if (first.photo !== other.photo) return false;
  if (first.topic === "spot" && (other.topic === "spot" || (other.topic === "card" && other.code === "unsure-deck"))) {
    return distance(pointOf(review, first), pointOf(review, other)) < SPOT_CARDS * cardLength(review, first.photo);
  }
  if (first.topic !== other.topic) return false;
  if (first.topic === "design") return markOf(review, first)?.design === markOf(review, other)?.design;
  return ["photo", "piles", "hard-to-read"].includes(first.topic);
}
