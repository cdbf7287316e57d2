/**
 * Listens until `visit` is aborted. A television's browser ignores the `signal` option of `addEventListener`.
 * @param {EventTarget} target @param {string} type @param {() => unknown} listener @param {AbortSignal} visit
 */
export function listen(target, type, listener, visit) {
  if (visit.aborted) return;
  target.addEventListener(type, listener);
  visit.addEventListener("abort", () => target.removeEventListener(type, listener));
}
