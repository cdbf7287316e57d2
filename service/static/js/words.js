// The page's language, chosen by the browser's.

import en from "./text/en.js";
import nb from "./text/nb.js";

/** @type {Record<string, Record<string, string | string[]>>} */
const TEXTS = { en, nb, no: nb, nn: nb };
const preferred = navigator.languages.find((tag) => Object.keys(TEXTS).includes(tag.split("-")[0])) || "en";
const texts = TEXTS[preferred.split("-")[0]];
const keys = new Set(Object.keys(texts));

export const language = texts === nb ? "nb" : "en";

const locale = language === "nb" ? "nb" : preferred;

/** @param {string} key */
export const has = (key) => keys.has(key);

/**
 * A text is a string with `{places}`, or a pair of them for `n` being one and not one.
 * @param {string} key
 * @param {Record<string, unknown>} values
 */
export function t(key, values = {}) {
  const text = texts[key];
  return (Array.isArray(text) ? text[values.n === 1 ? 0 : 1] : text).replace(/\{(\w+)\}/g, (_, name) =>
    String(values[name]),
  );
}

/**
 * For an error or a doubt from the service. Its `message` is in English, so only English texts have `{detail}`.
 * @param {string} group
 * @param {{code?: string, message?: string | null}} cause
 */
export function explained(group, { code, message }) {
  return t(has(`${group}.${code}`) ? `${group}.${code}` : `${group}.other`, { detail: message });
}

/** @param {{code?: string, message?: string | null}} error */
export const errorText = (error) => explained("error", error);

/** @param {Iterable<string>} names */
export const listed = (names) => new Intl.ListFormat(locale).format(names);
/** @param {number} value */
export const number = (value) => value.toLocaleString(locale).replace("-", "−");
/** @param {number} value */
export const signed = (value) => (value > 0 ? `+${value}` : number(value));
/** @param {string | number} iso */
export const when = (iso) => new Date(iso).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
