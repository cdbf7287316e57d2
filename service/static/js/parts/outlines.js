// A photo with the outlines of the cards to learn from. Each can be switched off, and one can be drawn by its corners.

import { classes, h } from "../html.js";
import { useLayoutEffect, useMemo, useRef, useState } from "../vendor/preact.js";
import { t } from "../words.js";
import { ARROWS, Zoom, Zoomed } from "./zoom.js";

/** @typedef {number[][]} Outline Its four corners. */
/** @typedef {{address: string, size: number[], outlines: Outline[]}} OutlinedPhoto */

const KEY_STEP_SHARE = 0.004; // Of the view's longer side. With Shift, five times that.
const HANDLE_RADIUS_PX = 14;
const FIRST_CORNERS = [
  [-0.14, -0.2],
  [0.14, -0.2],
  [0.14, 0.2],
  [-0.14, 0.2],
];

/** @param {{photo: OutlinedPhoto, chosen: Outline[], choose: (outlines: Outline[]) => void}} props */
export function OutlineEditor({ photo: { address, size, outlines }, chosen, choose }) {
  const zoom = useMemo(() => new Zoom(size), [size]);
  const [isByHand, setByHand] = useState(!outlines.length);

  /** @param {Outline} corners @param {number} index */
  function switchable(corners, index) {
    const toggle = () => choose(outlines.filter((each) => chosen.includes(each) !== (each === corners)));
    return h("polygon.found", {
      role: "checkbox",
      tabindex: 0,
      "aria-checked": chosen.includes(corners),
      "aria-label": t("teach.card", { n: index + 1 }),
      points: corners.join(" "),
      onClick: toggle,
      onKeyDown: (event) => {
        if (![" ", "Enter"].includes(event.key)) return;
        event.preventDefault();
        toggle();
      },
    });
  }

  const drawByHand = () => {
    setByHand(true);
    choose([]);
  };
  const hint = outlines.length ? "teach.drag" : "teach.none-found";
  return [
    h("p", { "aria-live": "polite" }, isByHand ? t(hint) : t("teach.found", { n: outlines.length })),
    h(
      Zoomed,
      { zoom, class: classes({ outlines: true, drawing: isByHand }), "data-repeats": true },
      h("image", { href: address, width: size[0], height: size[1] }),
      isByHand ? h(Drawn, { zoom, drawn: chosen[0], draw: (corners) => choose([corners]) }) : outlines.map(switchable),
    ),
    h("div.tools", zoom.buttons(), !isByHand && h("button.link", { onClick: drawByHand }, t("teach.by-hand"))),
  ];
}

/**
 * Four corners to drag. They follow the view, and are no outline, until one has been moved.
 * @param {{zoom: Zoom, drawn?: Outline, draw: (corners: Outline) => void}} props
 */
function Drawn({ zoom, drawn, draw }) {
  const { size, level, middle } = zoom;
  const side = Math.min(...size) / level.value;
  const corners =
    drawn ?? FIRST_CORNERS.map((offset) => middle.value.map((value, axis) => Math.round(value + offset[axis] * side)));
  // The corner keeps its distance from the finger, so that it needn't be hidden under it.
  const grip = useRef([0, 0]);
  const first = useRef(/** @type {SVGGElement | null} */ (null));
  useLayoutEffect(() => first.current?.focus({ preventScroll: true }), []);
  /** @param {PointerEvent} event */
  const pointOf = (event) => zoom.pointAt([event.clientX, event.clientY]);

  /** @param {number[]} corner @param {number} index */
  function handle(corner, index) {
    /** @param {number[]} point */
    const moveTo = (point) => {
      const inside = point.map((value, axis) => Math.round(Math.min(Math.max(value, 0), size[axis] - 1)));
      draw(corners.map((each, at) => (at === index ? inside : each)));
    };
    return h(
      "g.handle",
      {
        ref: index ? undefined : first,
        role: "application",
        tabindex: 0,
        "aria-label": t("teach.corner", { n: index + 1 }),
        transform: `translate(${corner.join(" ")})`,
        onPointerDown: (event) => {
          event.stopPropagation();
          grip.current = pointOf(event).map((value, axis) => corner[axis] - value);
          event.currentTarget.setPointerCapture(event.pointerId);
        },
        onPointerMove: (event) =>
          event.currentTarget.hasPointerCapture(event.pointerId) &&
          moveTo(pointOf(event).map((value, axis) => value + grip.current[axis])),
        onKeyDown: (event) => {
          if (!ARROWS[event.key]) return;
          event.preventDefault();
          event.stopPropagation();
          const step = (Math.max(...size) * KEY_STEP_SHARE * (event.shiftKey ? 5 : 1)) / level.value;
          moveTo(corner.map((value, axis) => value + ARROWS[event.key][axis] * step));
        },
      },
      h("circle.reach", { r: 2 * HANDLE_RADIUS_PX }),
      h("circle", { r: HANDLE_RADIUS_PX }),
    );
  }

  return [h("polygon.drawn", { points: corners.join(" ") }), corners.map(handle)];
}
