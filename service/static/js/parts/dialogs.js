// Modal dialogs. The browser keeps the focus inside one, and closes it on Escape.

import { h } from "../html.js";
import { newId } from "../ids.js";
import { createRef, signal, useLayoutEffect } from "../vendor/preact.js";
import { t } from "../words.js";
import { icon } from "./icons.js";

/** @import { RefObject } from "preact" */
/** @import { Content } from "../html.js" */
/** @typedef {{id: string, title: string, ref: RefObject<HTMLDialogElement | null>, content: Content, close: () => void}} Opened */

const opened = signal(/** @type {Opened[]} */ ([]));

/**
 * Resolves to what `close` was given, or undefined if it was dismissed.
 * @template Answer
 * @param {string} title
 * @param {(close: (answer?: Answer) => void) => Content} body It is drawn as a component, so it may use hooks.
 * @returns {Promise<Answer | undefined>}
 */
export function openDialog(title, body) {
  return new Promise((resolve) => {
    /** @type {Opened["ref"]} */
    const ref = createRef();
    /** @param {Answer} [answer] */
    const close = (answer) => {
      resolve(answer);
      // Only a dialog that the browser closes gives the focus back.
      if (ref.current) ref.current.close();
      opened.value = opened.peek().filter((each) => each.ref !== ref);
    };
    const content = h(() => body(close));
    opened.value = [...opened.peek(), { id: newId(), title, ref, content, close: () => close() }];
  });
}

export const Dialogs = () => opened.value.map((dialog) => h(Dialog, { key: dialog.id, dialog }));

/** @param {{dialog: Opened}} props */
function Dialog({ dialog: { id, title, ref, content, close } }) {
  useLayoutEffect(() => {
    if (ref.current) ref.current.showModal();
  }, [ref]);
  return h(
    "dialog",
    {
      ref,
      "aria-labelledby": id,
      onClose: close,
      // On the press, not the click: the tap that opened the dialog must not also close it.
      onMouseDown: (event) => event.target === event.currentTarget && close(),
    },
    h(
      "div.dialog-body",
      h(
        "header",
        h("h2", { id, tabindex: -1, autofocus: true }, title),
        h("button.round", { "aria-label": t("close"), onClick: close }, icon("close")),
      ),
      content,
    ),
  );
}

/**
 * A `danger` destroys something. Otherwise the safer answer, `no`, stands out if it is given.
 * @param {string} title @param {string[]} lines @param {string} yes
 * @param {{danger?: boolean, no?: string | null}} options
 * @returns {Promise<boolean | undefined>}
 */
export function confirmed(title, lines, yes, { danger = false, no = null } = {}) {
  return openDialog(title, (close) => [
    lines.map((line) => h("p", line)),
    h(
      "div.pair",
      h(no ? "button.button.primary" : "button.button", { onClick: () => close(false) }, no || t("cancel")),
      h(no ? "button.button" : `button.button.${danger ? "danger" : "primary"}`, { onClick: () => close(true) }, yes),
    ),
  ]);
}

export function closeDialogs() {
  for (const { close } of [...opened.peek()].reverse()) close();
}
