// Keeps the screen on.

import { listen } from "../events.js";

/**
 * Until `signal` is aborted. The browser lets go whenever the page is hidden, and may refuse, as on a low battery.
 * WebKit refuses until it has once been asked during a tap.
 * @param {AbortSignal} signal
 */
export function keepAwake(signal) {
  if (!("wakeLock" in navigator)) return;
  /** @type {WakeLockSentinel | null} */
  let lock = null;
  const release = () => lock && lock.release();
  const request = async () => {
    if (document.hidden || signal.aborted || (lock && !lock.released)) return;
    const granted = await navigator.wakeLock.request("screen").catch(() => null);
    release();
    lock = granted;
    if (signal.aborted) release();
  };
  for (const type of ["visibilitychange", "click"]) listen(document, type, request, signal);
  signal.addEventListener("abort", release);
  request();
}
