// This device's camera at work for one game. It belongs to no screen, because filming goes on during a review.

import { call, pause, Refusal } from "../api.js";
import { newId } from "../ids.js";
import { recall, remember } from "../memory.js";
import { notify } from "../parts/notices.js";
import { signal } from "../vendor/preact.js";
import { errorText } from "../words.js";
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

/** Whether another device is filming, or has a round under way. @param {import("./filmed.js").Scene | null} scene */
export const isOthers = (scene) =>
  Boolean(scene?.device && scene.device !== thisDevice && (scene.filming || scene.under_way));

class Capture {
  camera = new Camera();
  gameId = signal(/** @type {string | null} */ (null));
  trouble = signal(/** @type {Refusal | null} */ (null));
  /** Frames a second, once that is known. */
  rate = signal(/** @type {number | null} */ (null));
  /** How much video waits in the backlog, in whole seconds. */
  behindS = signal(0);
  backlog = new Backlog();
  #recent = new Backlog(RECENT_S);
  /** @type {Frames | null} */
  #frames = null;
  #run = new AbortController();
  #wake = () => {};

  get stream() {
    return this.camera.stream.value;
  }

  get running() {
    return this.gameId.value !== null;
  }

  /** @param {{id: string}} game */
  films(game) {
    return this.gameId.value === game.id;
  }

  /** With `take`, even from another device. @param {string} gameId */
  start(gameId, take = false) {
    this.#frames ??= new Frames(this.camera, (frame) => this.#add(frame));
    this.camera.open();
    if (gameId !== this.gameId.value) this.backlog = new Backlog();
    else if (!take) return;
    this.#reset(gameId, take);
  }

  /** After a reload. */
  resume() {
    const gameId = recall("camera-of", "sessionStorage");
    if (gameId && !this.running) this.start(gameId);
  }

  retry() {
    if (this.camera.fault.value) this.camera.reopen();
    if (this.trouble.value && !this.trouble.value.transient) this.#reset(this.gameId.value);
  }

  /** Turns the camera off. The service keeps the round as far as it has got. */
  release() {
    this.#reset(null);
    [this.backlog, this.#recent] = [new Backlog(), new Backlog(RECENT_S)];
    [this.rate.value, this.behindS.value] = [null, 0];
    this.camera.close();
  }

  /** Resolves when the service has every frame so far, so that a tap comes after the cards that came before it. */
  async flush() {
    const [run, now] = [this.#run.signal, clock()];
    while (this.running && this.backlog.frames[0]?.time <= now && !run.aborted) {
      if (this.trouble.value) throw this.trouble.value;
      await pause(FLUSH_POLL_MS);
    }
  }

  /** @param {string | null} gameId */
  #reset(gameId, take = false) {
    this.#run.abort();
    this.#wake();
    [this.#run, this.gameId.value, this.trouble.value] = [new AbortController(), gameId, null];
    remember("camera-of", gameId, "sessionStorage");
    if (gameId) this.#send(this.#run.signal, gameId, take);
  }

  /** @param {import("./backlog.js").Frame} frame */
  #add(frame) {
    this.#recent.add(frame);
    this.backlog.add(frame);
    const { frames, seconds } = this.#recent;
    this.rate.value = seconds > RECENT_S / 2 ? Math.round((frames.length - 1) / seconds) : null;
    this.behindS.value = Math.floor(this.backlog.seconds);
    this.#wake();
  }

  /** @param {AbortSignal} run @param {string} gameId @param {boolean} take */
  async #send(run, gameId, take) {
    const [path, { backlog }] = [videoPath(gameId), this];
    let claim = null;
    while (!run.aborted) {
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
        if (this.trouble.value) await tappedLeft.send();
        const now = clock();
        const waiting_s = Math.max(now - frames[0].time, 0);
        claim ??= await call("PUT", path, { device: thisDevice, take, clock: now, waiting_s });
        take = false;
        await call("POST", `${path}/frames?claim=${claim}&${query}`, body);
        backlog.acknowledge(frames[frames.length - 1].time);
        this.#report(run, null);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        if (error.code === "camera-unclaimed") claim = null;
        else if (error.code === "bad-frame") backlog.acknowledge(frames[frames.length - 1].time);
        else if (!this.#report(run, error)) return;
        await pause(RETRY_MS);
      }
    }
  }

  /** Returns whether sending is worth another try. @param {AbortSignal} run @param {Refusal | null} trouble */
  #report(run, trouble) {
    if (run.aborted) return false;
    if (trouble && ENDINGS.includes(trouble.code)) {
      this.release();
      if (trouble.code !== "game-over") notify(errorText(trouble));
      return false;
    }
    this.trouble.value = trouble;
    return Boolean(trouble?.transient);
  }
}

export const capture = new Capture();
