// Short messages that come and go, and words for screen readers alone.

import { h } from "../dom.js";
import { t } from "../words.js";
import { icon } from "./icons.js";

const SHOWN_MS = 4000;
const SHOWN_LONG_MS = 12_000;

/** `action` is `{label, run}`. A new notice replaces the last, unless that one was about trouble. */
export function notify(text, { trouble = false, action = null } = {}) {
  const notices = document.getElementById("notices");
  for (const old of [...notices.children]) {
    if (!old.matches(".trouble") || old.firstChild.textContent === text) old.remove();
  }
  const act = () => {
    notice.remove();
    return action.run();
  };
  const notice = h(
    trouble ? "div.notice.trouble" : "div.notice",
    h("span", text),
    action && h("button.act", { onclick: act }, action.label),
    h("button", { "aria-label": t("close"), onclick: () => notice.remove() }, icon("close")),
  );
  notices.append(notice);
  setTimeout(() => notice.remove(), trouble || action ? SHOWN_LONG_MS : SHOWN_MS);
}

/** For a new try, after which the last one's failure is old news. */
export function clearTroubles() {
  for (const old of document.querySelectorAll("#notices .trouble")) old.remove();
}

export function announce(text) {
  document.getElementById("spoken").textContent = text;
}
