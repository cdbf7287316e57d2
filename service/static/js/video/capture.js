// This device's camera at work for one game. It belongs to no screen, because filming goes on during a review.

import { call, pause, Refusal } from "../api.js";
import { newId } from "../dom.js";
import { recall, remember } from "../memory.js";
import { Backlog, packed } from "./backlog.js";
import { Camera } from "./camera.js";
import { videoPath } from "./filmed.js";
import { Frames } from "./frames.js";
import { tappedLeft } from "./leftovers.js";
import { clock } from "./pictures.js";

/** The frame rate is measured over this much video. */
const RECENT_S = 1.2;
const RETRY_MS = 700;
const FLUSH_POLL_MS = 50;
/** After these this device is no longer the game's camera. */
const ENDINGS = ["camera-taken", "camera-stopped", "camera-in-use", "game-over", "no-game", "review-closed"];

/** The same after a reload, so that the page gets its own camera back unasked. */
export const thisDevice = recall("device", "sessionStorage") ?? newId();
remember("device", thisDevice, "sessionStorage");

/** Whether another device is filming, or has a round under way. */
export const isOthers = (scene) =>
  Boolean(scene?.device && scene.device !== thisDevice && (scene.filming || scene.under_way));

/** Emits `change`, and `ended` with the Refusal as its `detail` when the service has let this camera go. */
class Capture extends EventTarget {
  camera = new Camera();
  /** @type {string | null} */
  gameId = null;
  /** @type {Refusal | null} */
  trouble = null;
  recent = new Backlog(RECENT_S);
  backlog = new Backlog();
  /** @type {Frames | null} */
  #frames = null;
  #run = new AbortController();
  #wake = () => {};

  constructor() {
    super();
    this.camera.addEventListener("change", () => this.#changed());
  }

  get stream() {
    return this.camera.stream;
  }

  get running() {
    return this.gameId !== null;
  }

  /** Frames a second, or null until that is known. */
  get rate() {
    const { frames, seconds } = this.recent;
    return seconds > RECENT_S / 2 && !this.camera.fault ? Math.round((frames.length - 1) / seconds) : null;
  }

  /** With `take`, even from another device. */
  start(gameId, take = false) {
    this.#frames ??= new Frames(this.camera, (frame) => this.#add(frame));
    this.camera.open();
    if (gameId === this.gameId && !take) return;
    if (gameId !== this.gameId) this.backlog = new Backlog();
    this.#reset(gameId);
    this.#send(this.#run.signal, take);
  }

  /** After a reload. */
  resume() {
    const gameId = recall("camera-of", "sessionStorage");
    if (gameId && !this.running) this.start(gameId);
  }

  retry() {
    if (this.camera.fault) this.camera.reopen();
    if (!this.trouble || this.trouble.transient) return;
    this.#reset(this.gameId);
    this.#send(this.#run.signal, false);
  }

  /** Turns the camera off. The service keeps the round as far as it has got. */
  release() {
    this.#reset(null);
    [this.backlog, this.recent] = [new Backlog(), new Backlog(RECENT_S)];
    this.camera.close();
  }

  /** Resolves when the service has every frame so far, so that a tap comes after the cards that came before it. */
  async flush() {
    const [{ signal }, now] = [this.#run, clock()];
    while (this.running && this.backlog.frames[0]?.time <= now && !signal.aborted) {
      if (this.trouble) throw this.trouble;
      await pause(FLUSH_POLL_MS);
    }
  }

  #reset(gameId) {
    this.#run.abort();
    this.#wake();
    this.#run = new AbortController();
    Object.assign(this, { gameId, trouble: null });
    remember("camera-of", gameId, "sessionStorage");
    this.#changed();
  }

  #add(frame) {
    this.recent.add(frame);
    this.backlog.add(frame);
    this.#wake();
  }

  async #send(signal, take) {
    const [path, { backlog }] = [videoPath(this.gameId), this];
    let claim = null;
    while (!signal.aborted) {
      // A device with no picture asks for nothing, and so takes nothing from the one that films.
      if (!backlog.frames.length) {
        await new Promise((resolve) => {
          this.#wake = () => resolve(null);
        });
        continue;
      }
      const frames = backlog.batch();
      const [query, body] = packed(frames);
      try {
        // The frames that waited may end a round, which must have its numbers by then.
        if (this.trouble) await tappedLeft.send();
        claim ??= await call("PUT", path, { device: thisDevice, take, clock: clock() });
        take = false;
        await call("POST", `${path}/frames?claim=${claim}&${query}`, body);
        backlog.acknowledge(frames.at(-1)?.time);
        if (this.trouble) this.#report(signal, null);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        if (error.code === "camera-unclaimed") claim = null;
        else if (error.code === "bad-frame") backlog.acknowledge(frames.at(-1)?.time);
        else if (!this.#report(signal, error)) return;
        await pause(RETRY_MS);
      }
    }
  }

  /** Returns whether sending is worth another try. */
  #report(signal, trouble) {
    if (signal.aborted) return false;
    if (ENDINGS.includes(trouble?.code)) {
      this.release();
      this.dispatchEvent(new CustomEvent("ended", { detail: trouble }));
      return false;
    }
    this.trouble = trouble;
    this.#changed();
    return Boolean(trouble?.transient);
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

export const capture = new Capture();
