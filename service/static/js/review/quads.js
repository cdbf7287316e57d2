// Which cards lie on which, from their outlines alone.

/** @param {number[][]} corners Of a convex shape, in either direction. @param {number[]} point */
function encloses(corners, [x, y]) {
  const sides = corners.map(([ax, ay], index) => {
    const [bx, by] = corners[(index + 1) % corners.length];
    return Math.sign((bx - ax) * (y - ay) - (by - ay) * (x - ax));
  });
  return sides.every((side) => side >= 0) || sides.every((side) => side <= 0);
}

/** A mark is on a card's visible part, so one within our outline is on top. If ours is within theirs too, it is one card. */
export function coverers(card, marks) {
  return marks.filter(
    (other) => other.corners && encloses(card.corners, other.at) && !encloses(other.corners, card.at),
  );
}
