// A photo with its cards marked, as SVG in the photo's own pixels.

import { newId, svg } from "../dom.js";
import { inkOf } from "../parts/badges.js";
import { pointIn } from "../parts/zoom.js";
import { spotNear, usualReach } from "./aiming.js";
import { areasOn, counts, heightOf, marksOn, showsPiles, showsStacks, whereCounted } from "./counts.js";
import { LIT_CARDS } from "./grouping.js";
import { cardLength, coverers } from "./quads.js";

const CLOSE_UP_CARDS = 1.4; // The least that it shows each way.
const MARGIN_CARDS = 0.75; // Round the marks that are to be checked.
const RING_CARDS = 0.1; // Of a card's length: less than the step from one mark to the next in a tight row.

export const photoAddress = (draft, photoId) => `/internal/games/${draft.game}/photos/${photoId}.jpg`;

export function photoImage(draft, photoId) {
  const [width, height] = draft.review.photos[photoId].size;
  return svg("image", { href: photoAddress(draft, photoId), width, height });
}

/**
 * The pins are drawn 10 across from the middle, and the CSS variable `--pin` scales them.
 * @param {any} review @param {string} photoId @param {any[]} players
 * @param {any[]} questions The doubts to point out. @param {string | null} hidden A mark that isn't drawn.
 */
export function overlay(review, photoId, players, questions = [], hidden = null) {
  const doubted = new Set(questions.map((question) => question.mark));
  const [isPiles, isStacks] = [showsPiles(review.photos[photoId].kind), showsStacks(review.photos[photoId])];
  const marks = marksOn(review, photoId).filter((mark) => mark.id !== hidden);
  return [
    areasOn(review, photoId).map(({ xyxy: [left, top, right, bottom] }) =>
      svg("rect.left-out", { x: left, y: top, width: right - left, height: bottom - top }),
    ),
    marks
      .filter((mark) => (isPiles ? mark.dutch : isStacks) && mark.corners && counts(review, mark))
      .map((mark) => svg("polygon.outline", { points: mark.corners.join(" ") })),
    marks.map((mark) => {
      const counted = whereCounted(review, { mark: mark.id }).mark;
      if (counted !== mark.id) return repeatPin(review, mark.at, review.marks[counted], players);
      const owner = players.find((player) => player.id === mark.owner);
      const ring = doubted.has(mark.id) ? ".doubted" : "";
      if (counts(review, mark) && isPiles && mark.dutch) return pin(mark.at, `.pile${ring}`, heightOf(mark) || "?");
      if (counts(review, mark) && isStacks) return stackPin(mark, owner, ring);
      if (counts(review, mark) && !isPiles && owner) return pin(mark.at, `.owned${ring}`, owner.label, inkOf(owner));
      return ring ? pin(mark.at, ".asked", "?") : pin(mark.at, ".uncounted", "");
    }),
    questions.filter((question) => question.place).map((question) => pin(question.place, ".asked", "?")),
  ];
}

function repeatPin(review, at, original, players) {
  const owner = counts(review, original) && players.find((player) => player.id === original.owner);
  return owner ? pin(at, ".owned.repeat", owner.label, inkOf(owner)) : pin(at, ".uncounted", "");
}

function stackPin(mark, owner, ring) {
  const element = owner ? pin(mark.at, `.owned${ring}`, owner.label, inkOf(owner)) : pin(mark.at, ".asked", "?");
  const count = svg(
    "g.stack-count",
    { transform: "translate(0 19)" },
    svg("circle", { r: 10 }),
    svg("text", mark.cards),
  );
  element.firstElementChild?.append(count);
  return element;
}

export function pin([x, y], kind, label, ink = {}) {
  return svg(
    "g",
    { transform: `translate(${x} ${y})` },
    svg(`g.pin${kind}`, ink, svg("circle", { r: label === "" ? 5 : 10 }), svg("text", label)),
  );
}

/** One card, lit and outlined where it shows, with its neighbours marked so that a card counted twice shows. */
export function closeUp(draft, spot, players) {
  const { review } = draft;
  const card = review.marks[spot.mark] ?? { at: spot.place, corners: spot.outline };
  const [x, y] = card.at;
  const length = cardLength(review, spot.photo);
  const side = length * CLOSE_UP_CARDS;
  const viewBox = [x - side / 2, y - side / 2, side, side].join(" ");
  return svg(
    "svg.close-up",
    { viewBox, "--pin": length / 110, "aria-hidden": true },
    photoImage(draft, spot.photo),
    card.corners
      ? spotlight(card.corners, coverers(card, marksOn(review, spot.photo)), review.photos[spot.photo].size)
      : ["halo", "ring"].map((kind) => svg(`circle.${kind}`, { cx: x, cy: y, r: length * RING_CARDS })),
    overlay(review, spot.photo, players, [], spot.mark),
  );
}

/** The marks to be checked: those round `points`, with the rest of the photo dimmed, or else all of them. */
export function marksToCheck(draft, photoId, players, points) {
  const { review } = draft;
  const [[width, height], length, id] = [review.photos[photoId].size, cardLength(review, photoId), newId()];
  const framed = points ?? marksOn(review, photoId).map(({ at }) => at);
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const values = framed.length ? framed.map((point) => point[axis]) : [0, [width, height][axis]];
    return [Math.min(...values) - MARGIN_CARDS * length, Math.max(...values) + MARGIN_CARDS * length];
  });
  const viewBox = [left, top, right - left, bottom - top].join(" ");
  const pinScale = Math.max(right - left, 2 * (bottom - top)) / (points ? 300 : 380);
  const lights = points?.map(([cx, cy]) => svg("circle", { cx, cy, r: LIT_CARDS * length }));
  return svg(
    points ? "svg.close-up" : "svg.close-up.whole",
    { viewBox, "--pin": points ? Math.min(pinScale, length / 70) : pinScale, "aria-hidden": true },
    photoImage(draft, photoId),
    points && [
      svg("mask", { id }, svg("rect", { width, height, fill: "#fff" }), lights),
      svg("rect.dimmed", { width, height, mask: `url(#${id})` }),
    ],
    overlay(review, photoId, players),
  );
}

/** Has a tap on a close-up give `onSpot` the mark or the place that it means. */
export function tappable(picture, draft, photoId, onSpot) {
  picture.classList.add("tappable");
  picture.addEventListener("click", ({ clientX, clientY }) => {
    const point = pointIn(picture, [clientX, clientY]).map(Math.round);
    const size = draft.review.photos[photoId]?.size;
    if (!size || point.some((value, axis) => value < 0 || value >= size[axis])) return;
    onSpot(spotNear(draft.review, photoId, point, usualReach(draft.review, photoId, 1 / picture.getScreenCTM().a)));
  });
  return picture;
}

/** Dims all but the part of a card that no other covers. Its whole outline would take in its neighbour's mark. */
function spotlight(corners, covering, [width, height]) {
  const [outside, uncovered, inside] = [newId(), newId(), newId()];
  const shape = (kind, points, fill) => svg(`polygon.${kind}`, { points: points.join(" "), fill });
  const all = (fill) => svg("rect", { x: -width, y: -height, width: 3 * width, height: 3 * height, fill });
  const mask = (id, ...shapes) => svg("mask", { id, maskUnits: "userSpaceOnUse", x: 0, y: 0, width, height }, shapes);
  const others = (fill) => covering.map((other) => shape("cut-out", other.corners, fill));
  const edges = (quads) => ["halo", "ring"].map((kind) => quads.map((quad) => shape(kind, quad)));
  return [
    mask(outside, all("#fff"), shape("cut-out", corners, "#000"), others("#fff")),
    mask(uncovered, all("#fff"), others("#000")),
    svg("clipPath", { id: inside }, shape("cut-out", corners)),
    svg("rect.dimmed", { width, height, mask: `url(#${outside})` }),
    svg(
      "g",
      { mask: `url(#${uncovered})` },
      edges([corners]),
      svg("g.cut-edges", { "clip-path": `url(#${inside})` }, edges(covering.map((other) => other.corners))),
    ),
  ];
}
