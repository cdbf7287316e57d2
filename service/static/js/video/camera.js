// The browser's camera, open for as long as video is followed, with the screen kept awake.

import { recall, remember } from "../memory.js";
import { signal } from "../vendor/preact.js";
import { keepAwake } from "./wake.js";

const SHAPE = { width: { ideal: 1920 }, height: { ideal: 1080 }, frameRate: { ideal: 30, max: 30 } };
/** @typedef {"denied" | "busy" | "missing" | "unplugged" | "stalled"} Fault */
/** @type {Record<string, Fault>} */
const CAUSES = {
  NotAllowedError: "denied",
  SecurityError: "denied",
  NotReadableError: "busy",
  AbortError: "busy",
};

/** Browsers give a live camera only over HTTPS and on the computer itself. */
export const hasLiveCamera = () => isSecureContext && Boolean(navigator.mediaDevices?.getUserMedia);

/** @param {Error} error */
export const causeOf = (error) => CAUSES[error.name] ?? "missing";

/** The camera that was picked last, or else the one that faces away from the user. @param {MediaTrackConstraints} shape */
export async function openStream(shape) {
  /** @param {MediaTrackConstraints} which */
  const open = (which) => navigator.mediaDevices.getUserMedia({ video: { ...shape, ...which } });
  const picked = recall("camera");
  try {
    if (picked) return await open({ deviceId: { exact: picked } });
  } catch (error) {
    if (causeOf(error) !== "missing") throw error;
  }
  return open({ facingMode: "environment" });
}

/** @param {MediaStream | null} stream */
export function stopStream(stream) {
  for (const track of stream?.getTracks() ?? []) track.stop();
}

export class Camera {
  stream = signal(/** @type {MediaStream | null} */ (null));
  fault = signal(/** @type {Fault | null} */ (null));
  devices = signal(/** @type {MediaDeviceInfo[]} */ ([]));
  /** @type {AbortController | null} From when the camera is asked for until it is closed. */
  #wanted = null;

  constructor() {
    const revive = async () => {
      if (!this.#wanted || document.hidden) return;
      if (this.fault.value === "unplugged" || this.fault.value === "missing") await this.reopen();
      else await this.#listDevices();
    };
    document.addEventListener("visibilitychange", revive);
    navigator.mediaDevices?.addEventListener("devicechange", revive);
  }

  get deviceId() {
    return this.stream.value?.getVideoTracks()[0].getSettings().deviceId;
  }

  open() {
    if (!this.#wanted) this.reopen();
  }

  /** @param {string} deviceId */
  pick(deviceId) {
    remember("camera", deviceId);
    return this.reopen();
  }

  async reopen() {
    const wasUnplugged = this.fault.value === "unplugged";
    // A phone can't have two of its cameras open at once.
    this.close();
    this.#wanted = new AbortController();
    const wanted = this.#wanted.signal;
    try {
      const stream = await openStream(SHAPE);
      if (wanted.aborted) return stopStream(stream);
      this.stream.value = stream;
      stream.getVideoTracks()[0].addEventListener("ended", () => {
        this.fault.value = "unplugged";
      });
      keepAwake(wanted);
    } catch (error) {
      if (wanted.aborted) return;
      this.fault.value = wasUnplugged && causeOf(error) === "missing" ? "unplugged" : causeOf(error);
    }
    await this.#listDevices();
  }

  close() {
    this.#wanted?.abort();
    stopStream(this.stream.value);
    [this.stream.value, this.fault.value, this.#wanted] = [null, null, null];
  }

  async #listDevices() {
    const devices = await navigator.mediaDevices.enumerateDevices();
    this.devices.value = devices.filter((device) => device.kind === "videoinput" && device.deviceId);
  }
}
