// Modal dialogs. The browser keeps the focus inside one, and closes it on Escape.

import { h, newId } from "../dom.js";
import { t } from "../words.js";
import { icon } from "./icons.js";

/**
 * Resolves to what `close` was given, or undefined if it was dismissed.
 * @param {string} title
 * @param {(close: (answer?: any) => void) => import("../dom.js").Content} build Gives the content.
 * @returns {Promise<any>}
 */
export function openDialog(title, build) {
  return new Promise((resolve) => {
    const id = newId();
    /** @param {unknown} [answer] */
    const close = (answer) => {
      resolve(answer);
      dialog.close();
    };
    const onclose = () => {
      resolve(undefined);
      dialog.remove();
    };
    const dialog = h(
      "dialog",
      { "aria-labelledby": id, onclose },
      h(
        "div.dialog-body",
        h(
          "header",
          h("h2", { id, tabindex: -1, autofocus: true }, title),
          h("button.round", { "aria-label": t("close"), onclick: () => close() }, icon("close")),
        ),
        build(close),
      ),
    );
    // On the press, not the click: the tap that opened the dialog must not also close it.
    dialog.addEventListener("mousedown", (event) => event.target === dialog && close());
    document.body.append(dialog);
    dialog.showModal();
  });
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
      h(no ? "button.button.primary" : "button.button", { onclick: () => close(false) }, no || t("cancel")),
      h(no ? "button.button" : `button.button.${danger ? "danger" : "primary"}`, { onclick: () => close(true) }, yes),
    ),
  ]);
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}
