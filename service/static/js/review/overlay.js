// A photo and the marks on its cards, as SVG in the photo's own pixels.

import { h } from "../html.js";
import { inkOf } from "../parts/badges.js";
import { areasOn, counts, heightOf, markOf, marksOn, showsPiles, showsStacks, whereCounted } from "./counts.js";

/** @import { Content } from "../html.js" */
/** @import { BadgedPlayer } from "../parts/badges.js" */
/** @import { Doubt, Mark, Point, Review, WithId } from "./types.js" */
/** @typedef {{game: string, review: Review, players: BadgedPlayer[]}} Marked */

/** @param {string} game @param {string} photoId */
export const photoAddress = (game, photoId) => `/internal/games/${game}/photos/${photoId}.jpg`;

/** @param {Marked} marked @param {string} photoId */
export function photoImage({ game, review }, photoId) {
  const [width, height] = review.photos[photoId].size;
  return h("image", { href: photoAddress(game, photoId), width, height });
}

/**
 * @param {Marked} marked @param {string} photoId
 * @param {Doubt[]} doubts Those to point out. @param {string | null} hidden A mark that isn't drawn.
 */
export function overlay({ review, players }, photoId, doubts = [], hidden = null) {
  const doubted = new Set(doubts.map((doubt) => doubt.mark));
  const [isPiles, isStacks] = [showsPiles(review.photos[photoId].kind), showsStacks(review.photos[photoId])];
  const marks = marksOn(review, photoId).filter((mark) => mark.id !== hidden);

  /** @param {WithId<Mark>} mark */
  function markPin(mark) {
    const spot = whereCounted(review, { photo: photoId, mark: mark.id });
    const [{ at }, counted, doubt] = [mark, markOf(review, spot) ?? mark, doubted.has(mark.id) ? ".doubted" : ""];
    const owner = counts(review, counted) && players.find((player) => player.id === counted.owner);
    if (spot.mark !== mark.id)
      return owner ? pin(at, ".owned.repeat", owner.label, inkOf(owner)) : pin(at, ".uncounted", "");
    if (counts(review, mark) && isPiles && mark.dutch) return pin(at, `.pile${doubt}`, heightOf(mark) || "?");
    const cards = isStacks && counts(review, mark) && stackCount(mark.cards);
    if (owner && !isPiles) return pin(at, `.owned${doubt}`, owner.label, inkOf(owner), cards);
    return doubt || cards ? pin(at, ".asked", "?", {}, cards) : pin(at, ".uncounted", "");
  }

  return [
    areasOn(review, photoId).map(({ xyxy: [left, top, right, bottom] }) =>
      h("rect.left-out", { x: left, y: top, width: right - left, height: bottom - top }),
    ),
    marks
      .filter((mark) => (isPiles ? mark.dutch : isStacks) && counts(review, mark))
      .map(({ corners }) => corners && h("polygon.outline", { points: corners.join(" ") })),
    marks.map(markPin),
    doubts.map(({ place }) => place && pin(place, ".asked", "?")),
  ];
}

/** @param {number} cards */
const stackCount = (cards) =>
  h("g.stack-count", { transform: "translate(0 19)" }, h("circle", { r: 10 }), h("text", cards));

/**
 * It is drawn 10 across from the middle, and the CSS variable `--pin` scales it.
 * @param {Point} at @param {string} kind Its classes, each after a dot. @param {string | number} label
 * @param {Record<string, string>} style @param {Content} [below]
 */
export function pin([x, y], kind, label, style = {}, below) {
  return h(
    "g",
    { transform: `translate(${x} ${y})` },
    h(`g.pin${kind}`, { style }, h("circle", { r: label === "" ? 5 : 10 }), h("text", label), below),
  );
}

/** @param {Point} at @param {number} r */
export const ring = ([cx, cy], r) => ["halo", "ring"].map((part) => h(`circle.${part}`, { cx, cy, r }));
