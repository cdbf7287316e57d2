// What this device remembers about its camera. Storage may be full or switched off, and then it forgets.

export const WAYS = ["live", "count", "watch"];

export function recall(key, storage = "localStorage") {
  try {
    return window[storage].getItem(key);
  } catch {
    return null;
  }
}

export function remember(key, value, storage = "localStorage") {
  try {
    if (value === null) window[storage].removeItem(key);
    else window[storage].setItem(key, value);
  } catch (error) {
    console.warn(error);
  }
}

/** One of `WAYS`, or "photo". */
export const lastWay = () => WAYS.find((way) => way === recall("way")) ?? "photo";

/** Someone who has never used video begins by placing the camera. */
export const lastVideoWay = () => WAYS.find((way) => way === recall("video-way")) ?? "setup";

export function rememberWay(way) {
  remember("way", way);
  if (way !== "photo") remember("video-way", way);
}
