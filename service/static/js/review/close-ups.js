// The part of a photo that a question is about.

import { classes, h } from "../html.js";
import { pointIn } from "../parts/zoom.js";
import { useId } from "../vendor/preact.js";
import { spotNear, usualReach } from "./aiming.js";
import { markOf, marksOn } from "./counts.js";
import { LIT_CARDS, pointOf } from "./grouping.js";
import { overlay, photoImage, ring } from "./overlay.js";
import { cardLength, coverers } from "./quads.js";

/** @import { Content } from "../html.js" */
/** @import { Marked } from "./overlay.js" */
/** @import { Point, Spot } from "./types.js" */
/** @typedef {(spot: Spot) => unknown} OnSpot Is given the mark or the place that a tap means. */

const CLOSE_UP_CARDS = 1.4; // The least that it shows each way.
const MARGIN_CARDS = 0.75; // Round the marks that are to be checked.
const RING_CARDS = 0.1; // Of a card's length: less than the step from one mark to the next in a tight row.

/**
 * One card, lit and outlined where it shows, with its neighbours marked so that a card counted twice shows.
 * @param {Marked} marked @param {Spot} spot @param {OnSpot} [onSpot]
 */
export function closeUp(marked, spot, onSpot) {
  const [{ review }, { photo }] = [marked, spot];
  const [at, corners, length] = [
    pointOf(review, spot),
    markOf(review, spot)?.corners ?? spot.outline,
    cardLength(review, photo),
  ];
  const side = length * CLOSE_UP_CARDS;
  const covering = corners
    ? coverers({ at, corners }, marksOn(review, photo)).flatMap((mark) => (mark.corners ? [mark.corners] : []))
    : [];
  return framed(
    marked,
    photo,
    { xywh: [at[0] - side / 2, at[1] - side / 2, side, side], pinScale: length / 110, onSpot },
    corners ? h(Spotlight, { corners, covering, size: review.photos[photo].size }) : ring(at, length * RING_CARDS),
    overlay(marked, photo, [], spot.mark),
  );
}

/**
 * The marks to be checked: those round `points`, with the rest of the photo dimmed, or else all of them.
 * @param {Marked} marked @param {string} photo @param {Point[] | null} points @param {OnSpot} onSpot
 */
export function marksToCheck(marked, photo, points, onSpot) {
  const [{ size }, length] = [marked.review.photos[photo], cardLength(marked.review, photo)];
  const held = points ?? marksOn(marked.review, photo).map(({ at }) => at);
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const values = held.length ? held.map((point) => point[axis]) : [0, size[axis]];
    return [Math.min(...values) - MARGIN_CARDS * length, Math.max(...values) + MARGIN_CARDS * length];
  });
  const span = Math.max(right - left, 2 * (bottom - top));
  const pinScale = points ? Math.min(span / 300, length / 70) : span / 380;
  return framed(
    marked,
    photo,
    { xywh: [left, top, right - left, bottom - top], pinScale, onSpot, whole: !points },
    points && h(Lights, { points, r: LIT_CARDS * length, size }),
    overlay(marked, photo),
  );
}

/**
 * @param {Marked} marked @param {string} photo
 * @param {{xywh: number[], pinScale: number, onSpot?: OnSpot, whole?: boolean}} view @param {...Content} marks
 */
function framed(marked, photo, { xywh, pinScale, onSpot, whole }, ...marks) {
  const { review } = marked;
  return h(
    "svg.close-up",
    {
      viewBox: xywh.join(" "),
      style: { "--pin": pinScale },
      class: classes({ whole, tappable: onSpot }),
      "aria-hidden": true,
      onClick: ({ currentTarget: picture, clientX, clientY }) => {
        const point = pointIn(picture, [clientX, clientY]).map(Math.round);
        if (point.some((value, axis) => value < 0 || value >= review.photos[photo].size[axis])) return;
        onSpot?.(spotNear(review, photo, point, usualReach(review, photo, 1 / (picture.getScreenCTM()?.a ?? 1))));
      },
    },
    photoImage(marked, photo),
    marks,
  );
}

/** @param {{points: Point[], r: number, size: Point}} props */
function Lights({ points, r, size: [width, height] }) {
  const [id, lights] = [useId(), points.map(([cx, cy]) => h("circle", { cx, cy, r }))];
  return [
    h("mask", { id }, h("rect", { width, height, fill: "#fff" }), lights),
    h("rect.dimmed", { width, height, mask: `url(#${id})` }),
  ];
}

/**
 * Dims all but the part of a card that no other covers. Its whole outline would take in its neighbour's mark.
 * @param {{corners: Point[], covering: Point[][], size: Point}} props
 */
function Spotlight({ corners, covering, size: [width, height] }) {
  const [outside, uncovered, inside] = [useId(), useId(), useId()];
  /** @param {string} kind @param {Point[][]} quads @param {string} [fill] */
  const shapes = (kind, quads, fill) => quads.map((quad) => h(`polygon.${kind}`, { points: quad.join(" "), fill }));
  /** @param {Point[][]} quads */
  const edges = (quads) => [shapes("halo", quads), shapes("ring", quads)];
  const all = () => h("rect", { x: -width, y: -height, width: 3 * width, height: 3 * height, fill: "#fff" });
  /** @param {string} id @param {...Content} holes */
  const mask = (id, ...holes) =>
    h("mask", { id, maskUnits: "userSpaceOnUse", x: 0, y: 0, width, height }, all(), holes);
  return [
    mask(outside, shapes("cut-out", [corners], "#000"), shapes("cut-out", covering, "#fff")),
    mask(uncovered, shapes("cut-out", covering, "#000")),
    h("clipPath", { id: inside }, shapes("cut-out", [corners])),
    h("rect.dimmed", { width, height, mask: `url(#${outside})` }),
    h(
      "g",
      { mask: `url(#${uncovered})` },
      edges([corners]),
      h("g.cut-edges", { "clip-path": `url(#${inside})` }, edges(covering)),
    ),
  ];
}
