// Short messages that come and go, and words for screen readers alone.

import { byId, h } from "../dom.js";
import { t } from "../words.js";
import { icon } from "./icons.js";

const SHOWN_MS = 4000;
const SHOWN_LONG_MS = 12_000;

/**
 * A new notice replaces the last, unless that one was about trouble or is to `stay` until it is closed.
 * @param {string} text
 * @param {{trouble?: boolean, stay?: boolean, action?: {label: string, run: () => unknown} | null}} options
 */
export function notify(text, { trouble = false, stay = false, action = null } = {}) {
  const notices = byId("notices");
  for (const old of [...notices.children]) {
    if (!old.matches(".trouble, .stay") || old.children[0].textContent === text) old.remove();
  }
  const act = () => {
    notice.remove();
    return action && action.run();
  };
  const notice = h(
    trouble ? "div.notice.trouble" : "div.notice",
    h("span", text),
    action && h("button.act", { onclick: act }, action.label),
    h("button", { "aria-label": t("close"), onclick: () => notice.remove() }, icon("close")),
  );
  notice.classList.toggle("stay", stay);
  notices.append(notice);
  if (!stay) setTimeout(() => notice.remove(), trouble || action ? SHOWN_LONG_MS : SHOWN_MS);
}

/** For a new try, after which the last one's failure is old news. */
export function clearTroubles() {
  for (const old of document.querySelectorAll("#notices .trouble:not(.stay)")) old.remove();
}

/** @param {string} text */
export function announce(text) {
  byId("spoken").textContent = text;
}
