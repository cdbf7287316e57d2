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

/** The whole table needs the pixels, and sorting needs the frames. A place is judged by the most pixels. */
const FORMATS = {
  setup: { rate: 15, side: 1920 },
  follow: { rate: 15, side: 1920 },
  watch: { rate: 15, side: 1920 },
  count: { rate: 30, side: 1280 },
  live: { rate: 10, side: 1920 },
};
/** The check of the camera's place takes this much video, and the frame rate is measured over it. */
const RECENT_S = 1.2;
const RETRY_MS = 700;
const FLUSH_POLL_MS = 50;
/** After these this device is no longer the game's camera. */
const ENDINGS = ["camera-taken", "camera-stopped", "camera-in-use", "game-over", "no-game", "review-closed"];

/** The same after a reload, so that the page gets its own camera back unasked. */
export const thisDevice = recall("device", "sessionStorage") ?? newId();
remember("device", thisDevice, "sessionStorage");

/** Emits `change`, and `ended` with the Refusal as its `detail` when the service has let this camera go. */
class Capture extends EventTarget {
  camera = new Camera();
  /** @type {string | null} */
  gameId = null;
  /** @type {string | null} A key of `FORMATS`. With "setup" no frame is sent to be followed. */
  way = null;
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

  /** Whether it goes on when the camera's screen is left. */
  get running() {
    return this.way !== null && this.way !== "setup" && this.way !== "live";
  }

  /** Frames a second, or null until that is known. */
  get rate() {
    const { frames, seconds } = this.recent;
    return seconds > RECENT_S / 2 && !this.camera.fault ? Math.round((frames.length - 1) / seconds) : null;
  }

  /** With `take`, even from another device, or from a round that this way would end. */
  start(gameId, way, take = false) {
    this.#frames ??= new Frames(this.camera, (frame) => this.#add(frame));
    this.camera.open();
    if (gameId === this.gameId && way === this.way && !take) return;
    // Follow, Watch and Count are one machine, so frames that wait for one of them do for the others.
    if (gameId !== this.gameId || !this.running || way === "live") {
      this.backlog = new Backlog(way === "live" || way === "setup" ? 0 : Infinity);
    }
    this.#frames.format = FORMATS[way];
    this.#reset(gameId, way);
    if (way !== "setup") this.#send(this.#run.signal, take);
  }

  /** After a reload. */
  resume() {
    const [gameId, way] = recall("filming", "sessionStorage")?.split(" ") ?? [];
    if (gameId && !this.way) this.start(gameId, way);
  }

  retry() {
    if (this.camera.fault) this.camera.reopen();
    if (!this.trouble || this.trouble.transient) return;
    this.#reset(this.gameId, this.way);
    this.#send(this.#run.signal, false);
  }

  /** Turns the camera off. The service keeps the round as far as it has got. */
  release() {
    this.#reset(null, null);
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

  #reset(gameId, way) {
    this.#run.abort();
    this.#wake();
    this.#run = new AbortController();
    Object.assign(this, { gameId, way, trouble: null });
    remember("filming", this.running ? `${gameId} ${way}` : null, "sessionStorage");
    this.#changed();
  }

  #add(frame) {
    this.recent.add(frame);
    this.backlog.add(frame);
    this.#wake();
  }

  async #send(signal, take) {
    const [path, { way, backlog }] = [videoPath(this.gameId), this];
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
        claim ??= await call("PUT", path, { device: thisDevice, way, take, clock: clock() });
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
