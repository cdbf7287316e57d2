// Builds elements. Text always goes in as text nodes, so a player's name can never become markup.

import { isValidElement, render } from "./vendor/preact.js";

const SVG = "http://www.w3.org/2000/svg";

/** @typedef {import("./html.js").Content | readonly unknown[]} Content */
/** @typedef {{[name: `on${string}`]: ((event: any) => unknown) | null | undefined, [name: string]: unknown}} Attributes */
/**
 * @template {string} Selector
 * @template Tags, Other
 * @typedef {Selector extends `${infer Tag}.${string}` ? ElementOf<Tag, Tags, Other>
 *   : Selector extends keyof Tags ? Tags[Selector] : Other} ElementOf
 */

/**
 * `h("button.primary", {onclick}, "Save")`. Keys that start with `--` set CSS variables.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {...(Attributes | Content)} content
 * @returns {ElementOf<Selector, HTMLElementTagNameMap, HTMLElement>}
 */
export function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes, content);
}

/**
 * @template {string} Selector
 * @param {Selector} selector
 * @param {...(Attributes | Content)} content
 * @returns {ElementOf<Selector, SVGElementTagNameMap, SVGElement>}
 */
export function svg(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS(SVG, tag), classes, content);
}

/** @type {(element: HTMLElement | SVGElement, classes: string[], content: any[]) => any} */
function fill(element, classes, content) {
  if (classes.length) element.classList.add(...classes);
  if (element instanceof HTMLButtonElement) element.type = "button";
  const attributes = content[0] && content[0].constructor === Object ? content.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name.startsWith("aria-") || typeof value !== "boolean") element.setAttribute(name, value);
    else element.toggleAttribute(name, value);
  }
  element.append(...shown(content));
  return element;
}

/** @type {(content: any[]) => (Node | string)[]} */
function shown(content) {
  return content
    .flat(Infinity)
    .filter((part) => part != null && part !== false)
    .flatMap(built);
}

/** Draws Preact's markup once. */
function built(part) {
  if (!isValidElement(part)) return [part];
  const holder = document.createElement("div");
  render(part, holder);
  return [...holder.childNodes];
}

/**
 * Replaces the children, and gives the keyboard's focus back to the one with the same `data-key`.
 * @param {Element} element
 * @param {...Content} content
 */
export function redraw(element, ...content) {
  const focused = document.activeElement;
  const key = focused && element.contains(focused) && focused.getAttribute("data-key");
  // Televisions have no `replaceChildren`.
  element.textContent = "";
  element.append(...shown(content));
  const heir = key && element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement || heir instanceof SVGElement) heir.focus({ preventScroll: true });
}

/**
 * A `redraw` that happens only when `facts` change, so that a button isn't replaced under a finger.
 * @param {Element} element
 * @returns {(facts: unknown, build: () => Content) => void}
 */
export function whenChanged(element) {
  let drawn = "";
  return (facts, build) => {
    const next = JSON.stringify(facts);
    if (next === drawn) return;
    drawn = next;
    redraw(element, build());
  };
}

/** An element that a component is drawn in, and that is hidden while it draws nothing. */
export function island(draw) {
  const element = h("div.contents");
  const update = (filmed) => {
    render(draw(filmed), element);
    element.hidden = !element.firstChild;
  };
  return { element, update };
}

export { newId } from "./ids.js";
