// Controls that several screens share.

import { h } from "../dom.js";
import { t } from "../words.js";
import { icon } from "./icons.js";

/** @typedef {import("../dom.js").Content} Content */

/**
 * A handler that ignores a second tap while the first is at work.
 * @param {(event: any) => unknown} work
 * @returns {(event?: Event) => Promise<void>}
 */
export function once(work) {
  let busy = false;
  return async (event) => {
    if (event) event.preventDefault();
    if (busy) return;
    busy = true;
    try {
      await work(event);
    } finally {
      busy = false;
    }
  };
}

/** @param {Content} title @param {string} backLink @param {string} backLabel @param {...Content} extras */
export function titleBar(title, backLink, backLabel, ...extras) {
  return h(
    "div.title-bar",
    h("a.round", { href: backLink, "aria-label": backLabel }, icon("back")),
    h("h1", title),
    extras,
  );
}

/**
 * Radio buttons that look like keys.
 * @param {string} name
 * @param {any[][]} options `[value, label]` pairs.
 * @param {unknown} chosen
 * @param {(value: any) => unknown} choose
 */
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

/** A row of `choices`. @param {string} label @param {Content} options */
export const segments = (label, options) => h("div.segments", { role: "radiogroup", "aria-label": label }, options);

/**
 * A whole number, typed or stepped.
 * @param {string} label
 * @param {{value: number, min: number, max: number, step?: number}} bounds
 * @param {(value: number) => void} changed
 */
export function stepper(label, { value, min, max, step = 1 }, changed) {
  const report = () => input.validity.valid && changed(input.valueAsNumber);
  const input = h("input", { type: "number", value, min, max, required: true, "aria-label": label, oninput: report });
  input.inputMode = min < 0 ? "" : "numeric";
  /** @param {string} name @param {number} by */
  const button = (name, by) => {
    const onclick = () => {
      input.valueAsNumber = Math.min(max, Math.max(min, Math.round(input.valueAsNumber || 0) + by));
      report();
    };
    // The keyboard has the field's own arrow keys.
    return h("button.round", { "aria-label": t(`stepper.${name}`, { label }), tabindex: -1, onclick }, icon(name));
  };
  return h("span.number-stepper", { "data-repeats": true }, button("minus", -step), input, button("plus", step));
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => void} changed @param {string} [spoken] */
export function tick(label, checked, changed, spoken) {
  const onchange = (event) => changed(event.target.checked);
  return h("label.tick", h("input", { type: "checkbox", checked, "aria-label": spoken, onchange }), label);
}

/** @param {number} first @param {number} last */
export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
