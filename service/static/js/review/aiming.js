// Which card a tap on a photo means.

import { marksOn, showsPiles, showsStacks } from "./counts.js";
import { cardLength, distance, least, usualStep } from "./quads.js";

/** @import { Doubt, Photo, Point, Review, Spot } from "./types.js" */

const FINGER_PX = 14;
const REACH_CARDS = { piles: 0.5, stacks: 0.6, backs: 0.25 };

/** What a photo's marks stand for. @param {Photo} photo */
export const shownBy = (photo) => (showsPiles(photo.kind) && "piles") || (showsStacks(photo) ? "stacks" : "backs");

/**
 * How far from a mark a tap still means it, in the photo's pixels. `scale` of those make one of the screen's.
 * @param {Review} review @param {string} photo @param {number} scale
 */
export function usualReach(review, photo, scale) {
  return Math.max(cardLength(review, photo) * REACH_CARDS[shownBy(review.photos[photo])], FINGER_PX * scale);
}

/**
 * The nearest mark or doubted place within `reach`, or else a new place. However small the photo is drawn, no mark
 * reaches more than halfway to where the next card would be.
 * @type {(review: Review, photo: string, point: Point, reach: number, doubts?: Doubt[]) => Spot}
 */
export function spotNear(review, photo, point, reach, doubts = []) {
  const marks = marksOn(review, photo);
  /** @type {{at: Point, spot: Spot}[]} */
  const spots = [
    ...marks.map(({ at, id }) => ({ at, spot: { photo, mark: id } })),
    ...doubts.flatMap((doubt) => (doubt.place ? [{ at: doubt.place, spot: doubt }] : [])),
  ];
  const nearest = least(spots, ({ at }) => distance(at, point));
  const isMeant = nearest && distance(nearest.at, point) <= Math.min(reach, usualStep(marks) / 2);
  return isMeant ? nearest.spot : { photo, place: point };
}
