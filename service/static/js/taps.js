// Makes a double tap one action.
//
// The second half is dropped if it lands on a button or a link, or if the first has put something else under the finger.
// A field counts as unchanged while it is the same element, with the same text.
// Anything inside `[data-repeats]`, such as a stepper, takes taps at any speed.

const DOUBLE_TAP_MS = 500; // From lifting the finger. The systems' own double-click time.
const SAME_PLACE_PX = 48; // A fingertip.
const CONTROLS = "button, a, label, input, select, summary";
const ACTIONS = "button, a, summary";

/** @typedef {{x: number, y: number, target: Element | null, text: string | null | undefined, acts: boolean}} Spot */

/** @type {(x: number, y: number) => Spot} */
function spotAt(x, y) {
  const element = document.elementFromPoint(x, y);
  const control = element?.closest(CONTROLS);
  return { x, y, target: control ?? element, text: control?.textContent, acts: Boolean(control?.matches(ACTIONS)) };
}

export function guardAgainstDoubleTaps() {
  /** @type {Spot | null} */
  let first = null;
  /** @type {Spot | null} */
  let pressed = null;
  let [liftedAt, unmeant, stray] = [-Infinity, false, false];

  /** @param {PointerEvent} event */
  function isUnmeant(event) {
    if (!first || event.timeStamp - liftedAt > DOUBLE_TAP_MS) return false;
    if (Math.hypot(event.clientX - first.x, event.clientY - first.y) > SAME_PLACE_PX) return false;
    const now = spotAt(first.x, first.y);
    const isSameAction = now.acts && spotAt(event.clientX, event.clientY).target === now.target;
    return isSameAction || now.target !== first.target || now.text !== first.text;
  }

  /** @param {Event} event */
  function dropIfStray(event) {
    if (!stray) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** @type {<K extends keyof WindowEventMap>(type: K, listener: (event: WindowEventMap[K]) => void) => void} */
  const on = (type, listener) => addEventListener(type, listener, { capture: true });

  on("pointerdown", (event) => {
    unmeant = isUnmeant(event);
    stray = unmeant && event.pointerType !== "mouse";
    const repeats = event.target instanceof Element && event.target.closest("[data-repeats]");
    pressed = repeats ? null : spotAt(event.clientX, event.clientY);
    dropIfStray(event);
  });
  // The system counts a mouse's clicks, at the speed that its user has set.
  on("mousedown", (event) => {
    stray ||= unmeant && event.detail > 1;
    dropIfStray(event);
  });
  on("pointerup", (event) => {
    if (!stray) [first, liftedAt] = [pressed, event.timeStamp];
    dropIfStray(event);
  });
  // A click from the keyboard or from a script has no count.
  on("click", (event) => event.detail > 0 && dropIfStray(event));
}
