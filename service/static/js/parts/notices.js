// Short messages that come and go, and words for screen readers alone.

import { classes, h } from "../html.js";
import { newId } from "../ids.js";
import { signal } from "../vendor/preact.js";
import { t } from "../words.js";
import { icon } from "./icons.js";

/** @typedef {{trouble?: boolean, stay?: boolean, action?: {label: string, run: () => unknown} | null}} Manner */
/** @typedef {Manner & {key: string, text: string}} Notice */

const SHOWN_MS = 4000;
const SHOWN_LONG_MS = 12_000;

const notices = signal(/** @type {Notice[]} */ ([]));
const spoken = signal({ key: "", text: "" });

/** @param {(notice: Notice) => unknown} isOver */
function remove(isOver) {
  notices.value = notices.peek().filter((notice) => !isOver(notice));
}

/**
 * A new notice replaces the last, unless that one was about trouble or is to `stay` until it is closed.
 * @param {string} text @param {Manner} manner
 */
export function notify(text, manner = {}) {
  const notice = { key: newId(), text, ...manner };
  remove((old) => !(old.trouble || old.stay) || old.text === text);
  notices.value = [...notices.peek(), notice];
  const shownMs = notice.trouble || notice.action ? SHOWN_LONG_MS : SHOWN_MS;
  if (!notice.stay) setTimeout(() => remove((each) => each === notice), shownMs);
}

/** For a new try, after which the last one's failure is old news. */
export const clearTroubles = () => remove((old) => old.trouble && !old.stay);

/** The same words are read out again, since the key makes them a new element. @param {string} text */
export function announce(text) {
  spoken.value = { key: newId(), text };
}

export function Notices() {
  const { key, text } = spoken.value;
  return [
    h("div", { id: "notices", role: "status" }, notices.value.map(noticeBox)),
    h("div.unseen", { id: "spoken", role: "status" }, h("span", { key }, text)),
  ];
}

/** @param {Notice} notice */
function noticeBox(notice) {
  const { key, text, trouble, stay, action } = notice;
  const close = () => remove((each) => each === notice);
  const act = () => {
    close();
    return action && action.run();
  };
  return h(
    "div.notice",
    { key, class: classes({ trouble, stay }) },
    h("span", text),
    action && h("button.act", { onClick: act }, action.label),
    h("button", { "aria-label": t("close"), onClick: close }, icon("close")),
  );
}
