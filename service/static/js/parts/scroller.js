// A table that may be wider than the screen, with an arrow on each side that has more.

import { h } from "../dom.js";
import { t } from "../words.js";
import { icon } from "./icons.js";

const PAGE_SHARE = 0.6; // Of the width, so that a column of the last view stays in the next.

/** @param {string} label @param {HTMLElement} table */
export function scroller(label, table) {
  const view = h("div.scroller", { tabindex: 0, role: "group", "aria-label": label, onscroll: showArrows }, table);
  const [before, after] = [-1, 1].map((direction) => {
    const name = direction < 0 ? "back" : "next";
    const onclick = () => view.scrollBy({ left: direction * PAGE_SHARE * view.clientWidth });
    const attributes = {
      "aria-label": t(`scroller.${name}`),
      tabindex: -1,
      hidden: true,
      "data-repeats": true,
      onclick,
    };
    return h(`button.round.more-${name}`, attributes, icon(name));
  });

  function showArrows() {
    before.hidden = view.scrollLeft < 1;
    after.hidden = view.scrollLeft + view.clientWidth > view.scrollWidth - 1;
  }

  new ResizeObserver(showArrows).observe(view);
  return h("div.scrolling", view, before, after);
}
