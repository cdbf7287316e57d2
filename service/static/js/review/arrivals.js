// A photo's coming into a review, told apart from everything else that changed while it was read.

import { photosOf } from "./counts.js";
import { tidied } from "./merge.js";

/** @import { Photo, Review, WithId } from "./types.js" */

/**
 * `answered` is the service's review just after it added the photo, and `earlier` is ours from before that.
 * Gives the `photo`, and the earlier ones that it `replaced`: as the newer of its kind, or as a retake or a second
 * reading of the photo `replaces`.
 * @param {Review} answered @param {Review} earlier @param {string | null} replaces
 */
export function arrivalIn(answered, earlier, replaces) {
  const photo = photosOf(answered).reverse()[0];
  /** @param {WithId<Photo>} old */
  const gave = (old) => old.id === replaces || (old.kind === photo.kind && old.kind !== "backs");
  return { photo, replaced: photosOf(earlier).filter((old) => !answered.photos[old.id] && gave(old)) };
}

/**
 * The review as it would be had the photo never come.
 * @param {Review} review @param {ReturnType<typeof arrivalIn>} arrival @param {Review} earlier
 */
export function withoutArrival(review, { photo, replaced }, earlier) {
  const without = structuredClone(review);
  const returning = new Set(replaced.map((old) => old.id));
  delete without.photos[photo.id];
  for (const id of returning) without.photos[id] = earlier.photos[id];
  for (const part of /** @type {const} */ (["marks", "areas", "questions"])) {
    for (const [key, entry] of Object.entries(earlier[part])) {
      if (returning.has(entry.photo) || returning.has(entry.twin)) without[part][key] = entry;
    }
  }
  return tidied(without);
}
