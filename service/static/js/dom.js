// Builds elements. Text always goes in as text nodes, so a player's name can never become markup.

const SVG = "http://www.w3.org/2000/svg";

/** `h("button.primary", {onclick}, "Save")`. Keys that start with `--` set CSS variables. */
export function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes, content);
}

export function svg(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS(SVG, tag), classes, content);
}

function fill(element, classes, content) {
  if (classes.length) element.classList.add(...classes);
  if (element.localName === "button") element.type = "button";
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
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

function shown(content) {
  return [content].flat(Infinity).filter((part) => part != null && part !== false);
}

/** Replaces the children, and gives the keyboard's focus back to the one with the same `data-key`. */
export function redraw(element, ...content) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...shown(content));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** A `redraw` that happens only when `facts` change, so that a button isn't replaced under a finger. */
export function whenChanged(element) {
  let drawn;
  return (facts, build) => {
    const next = JSON.stringify(facts);
    if (next === drawn) return;
    drawn = next;
    redraw(element, build());
  };
}

/** Browsers give no `crypto.randomUUID` over plain HTTP. */
export function newId() {
  return [...crypto.getRandomValues(new Uint8Array(6))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
