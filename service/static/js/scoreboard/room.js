// The scoreboard has the whole screen, and is left alone on it.

import { listen } from "../events.js";
import { onResize, useWhileShown } from "../hooks.js";
import { useState } from "../vendor/preact.js";
import { keepAwake } from "../video/wake.js";

const RESTING_AFTER_MS = 4000;

/** The page's own header goes, and the screen stays on. */
export function useWholePage() {
  useWhileShown((visit) => {
    document.body.classList.add("shows-board");
    visit.addEventListener("abort", () => document.body.classList.remove("shows-board"));
    keepAwake(visit);
  });
}

/** Whether nobody has touched anything for a while, so that the pointer and the tools may fade away. */
export function useIsResting() {
  const [isResting, setResting] = useState(false);
  useWhileShown((visit) => {
    let timer = 0;
    const wake = () => {
      setResting(false);
      clearTimeout(timer);
      timer = setTimeout(() => setResting(true), RESTING_AFTER_MS);
    };
    for (const type of ["pointermove", "pointerdown", "keydown"]) listen(window, type, wake, visit);
    wake();
  });
  return isResting;
}

/** A `ref` that lets the style sheet size an element's contents by it. Televisions have no container units. */
export const shareSize = onResize((/** @type {HTMLElement} */ element, { width, height }) => {
  element.style.setProperty("--room-width", `${width}px`);
  element.style.setProperty("--room-height", `${height}px`);
});
