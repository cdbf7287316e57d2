// Controls that several screens share.

import { h } from "../dom.js";
import { icon } from "./icons.js";

/** A handler that ignores a second tap while the first is at work. */
export function once(work) {
  let busy = false;
  return async (event) => {
    event?.preventDefault();
    if (busy) return;
    busy = true;
    try {
      await work(event);
    } finally {
      busy = false;
    }
  };
}

export function titleBar(title, backLink, backLabel, ...extras) {
  return h(
    "div.title-bar",
    h("a.round", { href: backLink, "aria-label": backLabel }, icon("back")),
    h("h1", title),
    extras,
  );
}

/** Radio buttons that look like keys. `options` are `[value, label]` pairs. */
export function choices(name, options, chosen, choose) {
  return options.map(([value, label]) =>
    h(
      "label.choice",
      h("input", {
        type: "radio",
        name,
        value,
        checked: value === chosen,
        "data-key": `${name}-${value}`,
        onclick: () => choose(value),
      }),
      h("span", label),
    ),
  );
}

export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
