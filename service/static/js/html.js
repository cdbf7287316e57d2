// Describes markup for Preact. Text always goes in as text, so a player's name can never become markup.

import { createElement } from "./vendor/preact.js";

/** @import { Attributes, ComponentChildren, JSX, VNode } from "preact" */
/** @typedef {VNode | string | number | boolean | null | undefined | readonly Content[]} Content */
/** @typedef {JSX.IntrinsicElements} Tags */
/** @typedef {keyof Tags | `${keyof Tags}.${string}`} Selector */
/**
 * @template {Selector} Of
 * @typedef {Tags[Of extends `${infer Tag extends keyof Tags}.${string}` ? Tag : Of & keyof Tags]
 *   & {[data: `data-${string}`]: unknown}} Props
 */

/**
 * `h("button.primary", {onClick}, "Save")` or `h(Stepper, {value, onChange})`. An element's props may be left out.
 * @type {{
 *   <Of extends Selector>(selector: Of, props: NoInfer<Props<Of>>, ...content: Content[]): VNode,
 *   (selector: Selector, ...content: Content[]): VNode,
 *   (component: () => Content, props?: Attributes): VNode,
 *   <P>(component: (props: P) => ComponentChildren, props: NoInfer<Omit<P, "children">> & Attributes, ...content: Content[]): VNode,
 * }}
 */
export const h = (/** @type {any} */ type, /** @type {any[]} */ ...content) => {
  const props = content[0] && content[0].constructor === Object ? content.shift() : {};
  if (typeof type !== "string") return createElement(type, props, ...content);
  const [tag, ...names] = type.split(".");
  const defaults = tag === "button" ? { type: "button" } : {};
  return createElement(
    tag,
    { ...defaults, ...props, class: [...names, props.class].join(" ").trim() || undefined },
    ...content,
  );
};

/** For `class`: `classes({ahead: rank === 1})`. @param {Record<string, unknown>} wanted */
export const classes = (wanted) =>
  Object.keys(wanted)
    .filter((name) => wanted[name])
    .join(" ");
