// Joins two sets of changes to one review, entry by entry.

/** @import { Review } from "./types.js" */

/** @typedef {Record<string, Record<string, unknown>>} Parts A review, whatever its entries hold. */

/** @type {Record<string, string[]>} */
const RIVALS = { centre: ["points"], blitz_left: ["points"], points: ["centre", "blitz_left"] };

/**
 * A field that is missing equals one that is null, since the service fills in its defaults.
 * @type {(a: unknown, b: unknown) => boolean}
 */
export function same(a, b) {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return (a ?? null) === (b ?? null);
  return Object.keys({ ...a, ...b }).every((key) => same(Reflect.get(a, key), Reflect.get(b, key)));
}

/** @typedef {{part: string, key: string, mine: unknown, theirs: unknown}} Difference */

/** @type {(mine: Parts, theirs: Parts) => Difference[]} */
export function differences(mine, theirs) {
  return Object.keys(theirs).flatMap((part) =>
    Object.keys({ ...theirs[part], ...mine[part] })
      .map((key) => ({ part, key, mine: mine[part]?.[key], theirs: theirs[part][key] }))
      .filter((entry) => !same(entry.mine, entry.theirs)),
  );
}

/**
 * `mine` and `theirs` both began as `base`. Where both changed an entry, theirs stands and counts as a clash.
 * `sent` is an earlier `mine` that may have arrived without an answer, so it is no clash to find it in `theirs`.
 * @param {Parts} base @param {Parts} mine @param {Parts} theirs @param {Parts | null} sent
 */
export function merge(base, mine, theirs, sent = null) {
  const review = structuredClone(theirs);
  /** @type {Difference[]} */
  const clashes = [];
  const versions = sent ? [base, sent] : [base];
  /** @param {unknown} value @param {unknown[]} earlier */
  const isNew = (value, earlier) => value !== undefined && !earlier.includes(value);
  // A player's points hide their two counts, so to type the one is to change the other.
  /** @param {Difference} difference */
  const crosses = ({ part, key, mine: own }) =>
    isNew(own, [base[part]?.[key]]) &&
    RIVALS[part]?.some((rival) =>
      isNew(
        theirs[rival][key],
        [mine, ...versions].map((each) => each[rival]?.[key]),
      ),
    );
  for (const difference of differences(mine, theirs)) {
    const { part, key, mine: own, theirs: other } = difference;
    const earlier = versions.map((version) => version[part]?.[key]);
    if (part === "seats") continue;
    if (crosses(difference)) {
      clashes.push(difference);
    } else if (earlier.some((was) => same(other, was))) {
      if (own === undefined) delete review[part][key];
      else review[part][key] = own;
    } else if (earlier.some((was) => !same(own, was))) {
      clashes.push(difference);
    }
  }
  return { review: tidied(/** @type {Review} */ (review)), clashes };
}

/** Drops what hangs on a photo, a card or a player that is gone, as the service does. @param {Review} review */
export function tidied(review) {
  for (const part of [review.marks, review.areas, review.questions, review.plays]) {
    for (const [key, entry] of Object.entries(part)) {
      const photoGone = [entry.photo, entry.twin].some((photo) => photo && !review.photos[photo]);
      if (photoGone || (entry.mark && !review.marks[entry.mark])) delete part[key];
      else if (entry.owner && !(entry.owner in review.seats)) part[key] = { ...entry, owner: null };
      else if (part === review.plays && entry.player && !(entry.player in review.seats))
        part[key] = { ...entry, player: null };
    }
  }
  return review;
}
