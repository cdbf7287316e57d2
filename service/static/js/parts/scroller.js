// A table that may be wider than the screen, with an arrow on each side that has more.

import { onResize } from "../hooks.js";
import { h } from "../html.js";
import { useLayoutEffect, useRef, useState } from "../vendor/preact.js";
import { t } from "../words.js";
import { icon } from "./icons.js";

const PAGE_SHARE = 0.6; // Of the width, so that a column of the last view stays in the next.

/** @param {{label: string, children?: import("../html.js").Content}} props */
export function Scroller({ label, children }) {
  const view = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [[hasBefore, setBefore], [hasAfter, setAfter]] = [useState(false), useState(false)];

  function measure() {
    if (!view.current) return;
    const { scrollLeft, clientWidth, scrollWidth } = view.current;
    setBefore(scrollLeft >= 1);
    setAfter(scrollLeft + clientWidth <= scrollWidth - 1);
  }

  // An observer reports once at its start, so each new table is measured.
  useLayoutEffect(() => onResize(measure)(view.current));

  /** @param {string} name @param {number} direction @param {boolean} hasMore */
  function arrow(name, direction, hasMore) {
    const onClick = () => view.current?.scrollBy({ left: direction * PAGE_SHARE * view.current.clientWidth });
    return h(
      `button.round.more-${name}`,
      { "aria-label": t(`scroller.${name}`), tabindex: -1, hidden: !hasMore, "data-repeats": true, onClick },
      icon(name),
    );
  }

  return h(
    "div.scrolling",
    h("div.scroller", { ref: view, tabindex: 0, role: "group", "aria-label": label, onScroll: measure }, children),
    arrow("back", -1, hasBefore),
    arrow("next", 1, hasAfter),
  );
}
