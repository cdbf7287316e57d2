// Joins two sets of changes to one review, entry by entry.

export function same(a, b) {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return a === b;
  return Object.keys(a).length === Object.keys(b).length && Object.keys(a).every((key) => same(a[key], b[key]));
}

/**
 * `mine` and `theirs` both began as `base`. Where both changed an entry, theirs stands and counts as a clash.
 * `sent` is an earlier `mine` that may have arrived without an answer, so it is no clash to find it in `theirs`.
 */
export function merge(base, mine, theirs, sent = null) {
  const review = {};
  let clashes = 0;
  for (const part of Object.keys(theirs)) {
    review[part] = {};
    for (const key of Object.keys({ ...theirs[part], ...mine[part] })) {
      const [was, own, other] = [base[part][key], mine[part][key], theirs[part][key]];
      const untouched = same(other, was) || (sent && same(other, sent[part][key]));
      if (!untouched && !same(own, was) && !same(own, other)) clashes += 1;
      const value = untouched ? own : other;
      if (value !== undefined) review[part][key] = value;
    }
  }
  return { review: tidied(review), clashes };
}

/** Drops what hangs on a photo, a card or a player that is gone, as the service does. */
export function tidied(review) {
  for (const part of [review.marks, review.areas, review.questions, review.plays]) {
    for (const [key, entry] of Object.entries(part)) {
      const photoGone = [entry.photo, entry.twin].some((photo) => photo && !review.photos[photo]);
      if (photoGone || (entry.mark && !review.marks[entry.mark])) delete part[key];
      else if (entry.owner && !(entry.owner in review.seats)) part[key] = { ...entry, owner: null };
      else if (entry.player && !(entry.player in review.seats)) part[key] = { ...entry, player: null };
    }
  }
  return review;
}
