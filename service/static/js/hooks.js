// Ties what isn't markup to the life of a component.

import { useLayoutEffect, useState } from "./vendor/preact.js";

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

/**
 * Gives a function that moves the focus to what a selector finds in `within`, once that has been drawn anew.
 * @param {{current: Element | null}} within @param {FocusOptions} [options]
 * @returns {(selector: string) => void}
 */
export function useFocusIn(within, options) {
  const [wanted, setWanted] = useState(/** @type {{selector: string} | null} */ (null));
  useLayoutEffect(() => {
    const control = wanted && within.current && within.current.querySelector(wanted.selector);
    if (control instanceof HTMLElement) control.focus(options);
  }, [wanted]);
  return (selector) => setWanted({ selector });
}
