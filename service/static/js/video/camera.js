// The browser's camera, open for as long as video is followed, with the screen kept awake.

import { recall, remember } from "../memory.js";

const SHAPE = { width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 30, max: 30 } };
const CAUSES = {
  NotAllowedError: "denied",
  SecurityError: "denied",
  NotReadableError: "busy",
  AbortError: "busy",
};

/** Browsers give a live camera only over HTTPS and on the computer itself. */
export const hasLiveCamera = () => isSecureContext && Boolean(navigator.mediaDevices?.getUserMedia);

export const causeOf = (error) => CAUSES[error.name] ?? "missing";

/** The camera that was picked last, or else the one that faces away from the user. */
export async function openStream(shape) {
  const open = (which) => navigator.mediaDevices.getUserMedia({ video: { ...shape, ...which } });
  const picked = recall("camera");
  try {
    if (picked) return await open({ deviceId: { exact: picked } });
  } catch (error) {
    if (causeOf(error) !== "missing") throw error;
  }
  return open({ facingMode: "environment" });
}

export const stopStream = (stream) => stream?.getTracks().forEach((track) => track.stop());

/** Emits `change`. `fault` is null, or "denied", "busy", "missing", "unplugged" or "stalled". */
export class Camera extends EventTarget {
  stream = null;
  fault = null;
  devices = [];
  #wanted = false;
  #attempt = 0;
  #lock = null;

  constructor() {
    super();
    const revive = async () => {
      if (!this.#wanted || document.hidden) return;
      this.#stayAwake();
      if (["unplugged", "missing"].includes(this.fault)) await this.reopen();
      else await this.#listDevices();
    };
    document.addEventListener("visibilitychange", revive);
    navigator.mediaDevices?.addEventListener("devicechange", revive);
  }

  get deviceId() {
    return this.stream?.getVideoTracks()[0].getSettings().deviceId;
  }

  open() {
    if (!this.#wanted) this.reopen();
  }

  pick(deviceId) {
    remember("camera", deviceId);
    return this.reopen();
  }

  async reopen() {
    const wasUnplugged = this.fault === "unplugged";
    // A phone can't have two of its cameras open at once.
    this.close();
    this.#wanted = true;
    const attempt = this.#attempt;
    try {
      const stream = await openStream(SHAPE);
      if (attempt !== this.#attempt) return stopStream(stream);
      this.stream = stream;
      stream.getVideoTracks()[0].addEventListener("ended", () => this.setFault("unplugged"));
      this.#stayAwake();
    } catch (error) {
      if (attempt !== this.#attempt) return;
      this.fault = wasUnplugged && causeOf(error) === "missing" ? "unplugged" : causeOf(error);
    }
    await this.#listDevices();
  }

  close() {
    this.#attempt += 1;
    stopStream(this.stream);
    this.#lock?.release();
    [this.stream, this.fault, this.#wanted, this.#lock] = [null, null, false, null];
    this.#changed();
  }

  setFault(fault) {
    this.fault = fault;
    this.#changed();
  }

  async #listDevices() {
    const devices = await navigator.mediaDevices.enumerateDevices();
    this.devices = devices.filter((device) => device.kind === "videoinput" && device.deviceId);
    this.#changed();
  }

  // The browser lets go whenever the page is hidden, and may refuse, as on a low battery.
  async #stayAwake() {
    if (this.#lock && !this.#lock.released) return;
    const lock = await navigator.wakeLock?.request("screen").catch(() => null);
    if (this.#wanted && (!this.#lock || this.#lock.released)) this.#lock = lock;
    else lock?.release();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
