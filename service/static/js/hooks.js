// Ties what isn't markup to the life of a component.

import { useLayoutEffect } from "./vendor/preact.js";

/**
 * Calls `start` once the component is in the page. Its `visit` is aborted when the component goes.
 * @param {(visit: AbortSignal) => unknown} start
 */
export function useWhileShown(start) {
  useLayoutEffect(() => {
    const visit = new AbortController();
    start(visit.signal);
    return () => visit.abort();
  }, []);
}

/**
 * A `ref` that reports its element's size, at first and after each change. Make it once, outside any drawing.
 * @template {Element} Watched
 * @param {(element: Watched, size: DOMRectReadOnly) => void} report
 */
export const onResize = (report) => (/** @type {Watched | null} */ element) => {
  if (!element) return;
  const observer = new ResizeObserver(([{ contentRect }]) => report(element, contentRect));
  observer.observe(element);
  return () => observer.disconnect();
};

/** A `ref` for the control that takes the focus when it is first drawn with it. @param {HTMLOrSVGElement | null} control */
export function focusOnArrival(control) {
  if (control) control.focus();
}
