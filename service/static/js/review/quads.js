// How the cards of a photo lie, from their marks alone.

import { marksOn } from "./counts.js";

/** @import { Mark, Point, Review } from "./types.js" */

/** @type {(a: number[], b: number[]) => number} */
export const distance = ([ax, ay], [bx, by]) => Math.hypot(ax - bx, ay - by);

/** @param {number[]} values */
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** The first of those with the least `cost`. @type {<Item>(items: Item[], cost: (item: Item) => number) => Item} */
export function least(items, cost) {
  const costs = items.map(cost);
  return items[costs.indexOf(Math.min(...costs))];
}

/** @param {number[][]} corners Of a convex shape, in either direction. @param {number[]} point */
export function encloses(corners, [x, y]) {
  const sides = corners.map(([ax, ay], index) => {
    const [bx, by] = corners[(index + 1) % corners.length];
    return Math.sign((bx - ax) * (y - ay) - (by - ay) * (x - ax));
  });
  return sides.every((side) => side >= 0) || sides.every((side) => side <= 0);
}

/**
 * A mark is on a card's visible part, so one within our outline is on top. If ours is within theirs too, it is one card.
 * @param {{at: Point, corners: Point[]}} card @param {Mark[]} marks
 */
export function coverers(card, marks) {
  return marks.filter(
    (other) => other.corners && encloses(card.corners, other.at) && !encloses(other.corners, card.at),
  );
}

/** The usual length of a card on this photo, in its pixels. @param {Review} review @param {string} photoId */
export function cardLength(review, photoId) {
  const lengths = marksOn(review, photoId).flatMap(({ corners }) =>
    corners ? [distance(corners[1], corners[2])] : [],
  );
  return median(lengths) || Math.max(...review.photos[photoId].size) / 12;
}

/** The usual distance from a mark to the nearest other. @param {Mark[]} marks */
export function usualStep(marks) {
  /** @param {Mark} mark */
  const step = (mark) => Math.min(...marks.filter((other) => other !== mark).map(({ at }) => distance(at, mark.at)));
  return median(marks.map(step)) ?? Infinity;
}

/**
 * How far a card is from lying whole and alone, in card lengths. Only then is its mark at its middle.
 * @param {Mark} card @param {Mark[]} marks
 */
export function hiddenness(card, marks) {
  const { corners } = card;
  if (!corners) return Infinity;
  const middle = [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / 4);
  const others = marks.filter((other) => other !== card && encloses(corners, other.at));
  return others.length + distance(card.at, middle) / distance(corners[1], corners[2]);
}
