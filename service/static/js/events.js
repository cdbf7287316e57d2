/**
 * Listens until `signal` is aborted. A television's browser ignores the `signal` option of `addEventListener`.
 * @param {EventTarget} target @param {string} type @param {() => unknown} listener @param {AbortSignal} signal
 */
export function listen(target, type, listener, signal) {
  if (signal.aborted) return;
  target.addEventListener(type, listener);
  signal.addEventListener("abort", () => target.removeEventListener(type, listener));
}
