// Pinch, wheel, drag and keys for an SVG picture. It tells `onTap` of a tap, in the picture's pixels.

import { h, svg } from "../dom.js";
import { icon } from "../parts/icons.js";
import { t } from "../words.js";

const MOST_ZOOM = 8;
const ZOOM_STEP = 1.6;
const TAP_SLACK_PX = 8;
const KEY_STEP_SHARE = 0.03;
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** From the screen's pixels to those of an SVG picture. @param {SVGGraphicsElement} element @param {number[]} point */
export function pointIn(element, [x, y]) {
  const point = new DOMPoint(x, y).matrixTransform(element.getScreenCTM()?.inverse());
  return [point.x, point.y];
}

export class Zoom {
  level = 1;
  #pointers = new Map();
  #moved = false;

  /** `onScale` is told how many of the picture's pixels make one of the screen's. */
  constructor(element, size, { onTap, onScale }) {
    this.element = element;
    this.size = size;
    this.onTap = onTap;
    this.onScale = onScale;
    this.middle = size.map((side) => side / 2);
    this.aim = [...this.middle];
    this.sight = svg("g.sight", svg("g.pin", svg("path", { d: "M-22 0h14M8 0h14M0-22v14M0 8v14" })));
    element.addEventListener("pointerdown", (event) => this.#press(event));
    element.addEventListener("pointermove", (event) => this.#move(event));
    for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
      element.addEventListener(type, (event) => this.#pointers.delete(event.pointerId));
    }
    element.addEventListener(
      "click",
      (event) => this.#moved || this.#tap(this.pointAt([event.clientX, event.clientY])),
    );
    element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    element.addEventListener("keydown", (event) => this.#key(event));
    new ResizeObserver(() => this.#show()).observe(element);
    this.#show();
  }

  by(factor, about = this.middle) {
    const level = clamp(this.level * factor, 1, MOST_ZOOM);
    this.middle = this.middle.map((value, axis) => about[axis] + ((value - about[axis]) * this.level) / level);
    this.level = level;
    this.#show();
  }

  buttons() {
    return [
      h("button.round", { "aria-label": t("viewer.zoom-out"), onclick: () => this.by(1 / ZOOM_STEP) }, icon("minus")),
      h("button.round", { "aria-label": t("viewer.zoom-in"), onclick: () => this.by(ZOOM_STEP) }, icon("plus")),
    ];
  }

  get scale() {
    const box = this.element.getBoundingClientRect();
    return Math.max(this.size[0] / (box.width || 1), this.size[1] / (box.height || 1)) / this.level;
  }

  #show() {
    const span = this.size.map((side) => side / this.level);
    this.middle = this.middle.map((value, axis) => clamp(value, span[axis] / 2, this.size[axis] - span[axis] / 2));
    const corner = this.middle.map((value, axis) => value - span[axis] / 2);
    this.aim = this.aim.map((value, axis) => clamp(value, corner[axis], corner[axis] + span[axis]));
    this.element.setAttribute("viewBox", [...corner, ...span].join(" "));
    // Until it is zoomed, a finger on the picture scrolls the page.
    this.element.classList.toggle("zoomed", this.level > 1);
    this.sight.setAttribute("transform", `translate(${this.aim.join(" ")})`);
    this.onScale(this.scale);
  }

  pointAt(point) {
    return pointIn(this.element, point);
  }

  #tap(point) {
    this.onTap(point.map((value, axis) => Math.round(clamp(value, 0, this.size[axis] - 1))));
  }

  #press(event) {
    this.#pointers.set(event.pointerId, [event.clientX, event.clientY]);
    this.#moved = this.#pointers.size > 1;
  }

  #move(event) {
    const [from, to] = [this.#pointers.get(event.pointerId), [event.clientX, event.clientY]];
    const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    if (!from || (!this.#moved && distance(from, to) < TAP_SLACK_PX)) return;
    this.#moved = true;
    this.#pointers.set(event.pointerId, to);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      this.by(distance(to, other) / (distance(from, other) || 1), this.pointAt(other));
    } else {
      this.middle = this.middle.map((value, axis) => value - (to[axis] - from[axis]) * this.scale);
      this.#show();
    }
  }

  #wheel(event) {
    // A trackpad's pinch comes as a wheel with Ctrl. A plain wheel scrolls the page until the picture is zoomed.
    if (!event.ctrlKey && this.level === 1) return;
    event.preventDefault();
    this.by(Math.exp(-clamp(event.deltaY, -30, 30) / 100), this.pointAt([event.clientX, event.clientY]));
  }

  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (ARROWS[event.key]) {
      const step = (Math.max(...this.size) * KEY_STEP_SHARE) / this.level;
      this.aim = this.aim.map((value, axis) => value + ARROWS[event.key][axis] * step);
      this.middle = [...this.aim];
      this.#show();
    } else if (["+", "=", "-"].includes(event.key)) {
      this.by(event.key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP, this.aim);
    } else if (["Enter", " "].includes(event.key)) {
      this.#tap(this.aim);
    } else {
      return;
    }
    event.preventDefault();
  }
}
