// Pinch, wheel, drag and keys for an SVG picture.

import { onResize } from "../hooks.js";
import { classes, h } from "../html.js";
import { batch, computed, signal } from "../vendor/preact.js";
import { t } from "../words.js";
import { icon } from "./icons.js";

/** @import { Content, Props } from "../html.js" */

const MOST_ZOOM = 8;
const ZOOM_STEP = 1.6;
const TAP_SLACK_PX = 8;
const KEY_STEP_SHARE = 0.03;
/** @type {Record<string, number[]>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
/** @type {(a: number[], b: number[]) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** From the screen's pixels to those of an SVG picture. @param {SVGGraphicsElement} element @param {number[]} point */
export function pointIn(element, [x, y]) {
  const point = new DOMPoint(x, y).matrixTransform(element.getScreenCTM()?.inverse());
  return [point.x, point.y];
}

/** The part of a picture that is in view. Points are in the picture's pixels. */
export class Zoom {
  level = signal(1);
  #box = signal([1, 1]);
  /** @type {SVGSVGElement | null} */
  #element = null;
  /** @type {Map<number, number[]>} */
  #pointers = new Map();
  #moved = false;

  /** @param {number[]} size */
  constructor(size) {
    this.size = size;
    this.middle = signal(size.map((side) => side / 2));
    /** Where the keyboard points. */
    this.aim = signal(this.middle.peek());
    /** How many of the picture's pixels make one of the screen's. */
    this.scale = computed(() => Math.max(...size.map((side, axis) => side / this.#box.value[axis])) / this.level.value);
  }

  ref = onResize((/** @type {SVGSVGElement} */ element) => {
    const { width, height } = element.getBoundingClientRect();
    this.#element = element;
    this.#box.value = [width || 1, height || 1];
  });

  get viewBox() {
    const span = this.size.map((side) => side / this.level.value);
    return [...this.middle.value.map((value, axis) => value - span[axis] / 2), ...span].join(" ");
  }

  /** @param {number} factor @param {number[]} about */
  by(factor, about = this.middle.value) {
    const level = clamp(this.level.value * factor, 1, MOST_ZOOM);
    const shrink = this.level.value / level;
    this.#look(
      this.middle.value.map((value, axis) => about[axis] + (value - about[axis]) * shrink),
      level,
    );
  }

  buttons() {
    return [
      h("button.round", { "aria-label": t("viewer.zoom-out"), onClick: () => this.by(1 / ZOOM_STEP) }, icon("minus")),
      h("button.round", { "aria-label": t("viewer.zoom-in"), onClick: () => this.by(ZOOM_STEP) }, icon("plus")),
    ];
  }

  /** @param {number[]} point On the screen. */
  pointAt(point) {
    return this.#element ? pointIn(this.#element, point) : this.middle.value;
  }

  /** @param {(point: number[]) => unknown} onTap @returns {Props<"svg">} */
  handlers(onTap) {
    /** @param {number[]} point */
    const tap = (point) => onTap(point.map((value, axis) => Math.round(clamp(value, 0, this.size[axis] - 1))));
    /** @param {PointerEvent} event */
    const lift = (event) => this.#pointers.delete(event.pointerId);
    return {
      onPointerDown: (event) => this.#press(event),
      onPointerMove: (event) => this.#move(event),
      onPointerUp: lift,
      onPointerCancel: lift,
      onPointerLeave: lift,
      onClick: (event) => this.#moved || tap(pointIn(event.currentTarget, [event.clientX, event.clientY])),
      onWheel: (event) => this.#wheel(event),
      onKeyDown: (event) => this.#key(event, tap),
    };
  }

  /** The view stays inside the picture, and the aim inside the view. @param {number[]} wanted */
  #look(wanted, level = this.level.value, aim = this.aim.value) {
    const reach = this.size.map((side) => side / level / 2);
    const middle = wanted.map((value, axis) => clamp(value, reach[axis], this.size[axis] - reach[axis]));
    batch(() => {
      this.level.value = level;
      this.middle.value = middle;
      this.aim.value = aim.map((value, axis) => clamp(value, middle[axis] - reach[axis], middle[axis] + reach[axis]));
    });
  }

  /** @param {PointerEvent} event */
  #press(event) {
    this.#pointers.set(event.pointerId, [event.clientX, event.clientY]);
    this.#moved = this.#pointers.size > 1;
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [from, to] = [this.#pointers.get(event.pointerId), [event.clientX, event.clientY]];
    if (!from || (!this.#moved && distance(from, to) < TAP_SLACK_PX)) return;
    this.#moved = true;
    this.#pointers.set(event.pointerId, to);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) this.by(distance(to, other) / (distance(from, other) || 1), this.pointAt(other));
    else this.#look(this.middle.value.map((value, axis) => value - (to[axis] - from[axis]) * this.scale.value));
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    // A trackpad's pinch comes as a wheel with Ctrl. A plain wheel scrolls the page until the picture is zoomed.
    if (!event.ctrlKey && this.level.value === 1) return;
    event.preventDefault();
    this.by(Math.exp(-clamp(event.deltaY, -30, 30) / 100), this.pointAt([event.clientX, event.clientY]));
  }

  /** @param {KeyboardEvent} event @param {(point: number[]) => unknown} tap */
  #key(event, tap) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (ARROWS[event.key]) {
      const step = (Math.max(...this.size) * KEY_STEP_SHARE) / this.level.value;
      const aim = this.aim.value.map((value, axis) => value + ARROWS[event.key][axis] * step);
      this.#look(aim, this.level.value, aim);
    } else if (["+", "=", "-"].includes(event.key)) {
      this.by(event.key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP, this.aim.value);
    } else if (["Enter", " "].includes(event.key)) {
      tap(this.aim.value);
    } else {
      return;
    }
    event.preventDefault();
  }
}

/**
 * The picture itself. From its scale `pin` gives `--pin`, which sizes marks. With `sight`, the keyboard's aim is drawn.
 * @param {Props<"svg"> & {zoom: Zoom, onTap?: (point: number[]) => unknown, pin?: (scale: number) => number,
 *   sight?: boolean, class?: string, children?: Content}} props
 */
export function Zoomed({ zoom, onTap = () => {}, pin = (scale) => scale, sight = false, children, ...props }) {
  return h(
    "svg",
    {
      ...props,
      ...zoom.handlers(onTap),
      ref: zoom.ref,
      viewBox: zoom.viewBox,
      // Until it is zoomed, a finger on the picture scrolls the page.
      class: classes({ [props.class ?? ""]: true, zoomed: zoom.level.value > 1 }),
      style: { "--shape": zoom.size.join(" / "), "--pin": pin(zoom.scale.value) },
    },
    children,
    sight &&
      h(
        "g.sight",
        { transform: `translate(${zoom.aim.value.join(" ")})` },
        h("g.pin", h("path", { d: "M-22 0h14M8 0h14M0-22v14M0 8v14" })),
      ),
  );
}
