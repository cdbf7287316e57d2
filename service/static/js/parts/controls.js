// Controls that several screens share.

import { h } from "../html.js";
import { useLayoutEffect, useRef } from "../vendor/preact.js";
import { t } from "../words.js";
import { icon } from "./icons.js";

/** @import { Content } from "../html.js" */

/** A handler is made anew at each drawing, while its element stays. @type {WeakSet<object>} */
const busy = new WeakSet();

/**
 * A handler that ignores a second tap on its control while the first is at work.
 * @param {() => unknown} work
 * @returns {(event?: Event) => Promise<void>}
 */
export function once(work) {
  return async (event) => {
    if (event) event.preventDefault();
    const control = (event && event.currentTarget) || work;
    if (busy.has(control)) return;
    busy.add(control);
    try {
      await work();
    } finally {
      busy.delete(control);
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
 * @template {string | number | boolean | null} Value
 * @param {string} name
 * @param {(readonly [value: Value, label: Content])[]} options
 * @param {Value | null | undefined} chosen
 * @param {(value: Value) => unknown} choose
 */
export function choices(name, options, chosen, choose) {
  return options.map(([value, label]) =>
    h(
      "label.choice",
      { key: String(value) },
      h("input", {
        type: "radio",
        name,
        value: String(value),
        checked: value === chosen,
        onClick: () => choose(value),
      }),
      h("span", label),
    ),
  );
}

/** A row of `choices`. @param {string} label @param {Content} options */
export const segments = (label, options) => h("div.segments", { role: "radiogroup", "aria-label": label }, options);

/**
 * A whole number, typed or stepped. What is half typed stays in the field, and only a valid number is reported.
 * @param {{label: string, value: number, min: number, max: number, step?: number, onChange: (value: number) => void}} props
 */
export function Stepper({ label, value, min, max, step = 1, onChange }) {
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  /** @param {number} next */
  const fill = (next) => {
    if (field.current && field.current.valueAsNumber !== next) field.current.valueAsNumber = next;
  };
  useLayoutEffect(() => fill(value), [value]);
  /** @param {string} name @param {number} by */
  const button = (name, by) => {
    const onClick = () => {
      const next = Math.min(max, Math.max(min, Math.round((field.current && field.current.valueAsNumber) || 0) + by));
      fill(next);
      onChange(next);
    };
    // The keyboard has the field's own arrow keys.
    return h("button.round", { "aria-label": t(`stepper.${name}`, { label }), tabindex: -1, onClick }, icon(name));
  };
  return h(
    "span.number-stepper",
    { "data-repeats": true },
    button("minus", -step),
    h("input", {
      ref: field,
      type: "number",
      inputMode: min < 0 ? undefined : "numeric",
      min,
      max,
      required: true,
      "aria-label": label,
      onInput: ({ currentTarget }) => currentTarget.validity.valid && onChange(currentTarget.valueAsNumber),
    }),
    button("plus", step),
  );
}

/** @param {Content} label @param {boolean} checked @param {(checked: boolean) => void} changed @param {string} [spoken] */
export function tick(label, checked, changed, spoken) {
  return h(
    "label.tick",
    h("input", {
      type: "checkbox",
      checked,
      "aria-label": spoken,
      onChange: (event) => changed(event.currentTarget.checked),
    }),
    label,
  );
}

/** @param {number} first @param {number} last */
export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
