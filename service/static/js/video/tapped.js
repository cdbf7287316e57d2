// Blitz cards left that were tapped in on this device. Each is kept, through reloads too, until the service has it.

import { Refusal } from "../api.js";
import { oneAtATime } from "../turns.js";
import { signal } from "../vendor/preact.js";

const STORAGE_KEY = "tapped-left";
/** The scene takes up to this long to show a number that the service has. */
const ECHO_MS = 1500;

/**
 * @typedef {object} Tap
 * @property {string} game
 * @property {string} name The player's, for saying that the tap was lost.
 * @property {{film: string | null, round: number, player: string, cards: number, was: number[]}} told
 */
/**
 * @typedef {object} Device
 * @property {(tap: Tap) => Promise<boolean>} post Resolves to false if the tap only waits for its turn in the service.
 * @property {() => Promise<unknown>} pause
 * @property {(key: string) => string | null} recall
 * @property {(key: string, value: string | null) => void} remember
 * @property {(tap: Tap) => void} lose
 */
/** @typedef {Pick<import("./filmed.js").Scene, "film" | "round" | "left">} Scene */

/** @param {Tap} tap @param {Scene} scene */
const isOf = ({ told }, { film, round }) => told.film === film && told.round === round;

export class TappedLeft {
  #hasFailed = signal(false);
  #unsent = signal(/** @type {Tap[]} */ ([]));
  #sent = signal(/** @type {Tap[]} */ ([]));
  #device;
  #inTurn = oneAtATime();
  #isTrying = false;

  /** @param {Device} device */
  constructor(device) {
    this.#device = device;
    this.#unsent.value = JSON.parse(device.recall(STORAGE_KEY) ?? "[]");
  }

  /** Whether the last try to send failed. */
  get isStuck() {
    return this.#hasFailed.value;
  }

  /** The numbers of the scene's round that it may not show yet, by player. @param {Scene} scene */
  of(scene) {
    const taps = [...this.#sent.value, ...this.#unsent.value].filter((tap) => isOf(tap, scene));
    return Object.fromEntries(taps.map(({ told }) => [told.player, told.cards]));
  }

  /** @param {string} game @param {Scene} scene @param {{id: string, name: string}} player @param {number} cards */
  add(game, scene, player, cards) {
    const older = this.#unsent.value.find((tap) => isOf(tap, scene) && tap.told.player === player.id);
    // An older tap may have arrived with no answer, and is then no other device's number.
    const earlier = [...(older?.told.was ?? []), this.of(scene)[player.id] ?? scene.left[player.id]];
    const was = [...new Set(earlier)].filter((number) => number !== undefined);
    const told = { film: scene.film, round: scene.round, player: player.id, cards, was };
    this.#keep([...this.#unsent.value.filter((tap) => tap !== older), { game, name: player.name, told }]);
    return this.sendUntilDone();
  }

  async sendUntilDone() {
    if (this.#isTrying) return;
    this.#isTrying = true;
    try {
      while (this.#unsent.value.length) await this.send().catch((error) => this.#waitOut(error));
    } finally {
      this.#isTrying = false;
    }
  }

  /** One try for each. Whatever is told to the camera after this comes after them. Throws a transient Refusal. */
  send() {
    return this.#inTurn(async () => {
      for (const tap of this.#unsent.value) await this.#sendOne(tap);
    });
  }

  /** @param {Tap} tap */
  async #sendOne(tap) {
    try {
      const isDone = await this.#device.post(tap);
      this.#hasFailed.value = false;
      if (!isDone) return;
      this.#sent.value = [...this.#sent.value, tap];
      setTimeout(() => {
        this.#sent.value = this.#sent.value.slice(1);
      }, ECHO_MS);
    } catch (error) {
      if (!(error instanceof Refusal) || error.transient) throw error;
      this.#hasFailed.value = false;
      this.#device.lose(tap);
    }
    this.#keep(this.#unsent.value.filter((other) => other !== tap));
  }

  /** @param {unknown} error */
  async #waitOut(error) {
    if (!(error instanceof Refusal)) throw error;
    this.#hasFailed.value = true;
    await this.#device.pause();
  }

  /** @param {Tap[]} unsent */
  #keep(unsent) {
    this.#unsent.value = unsent;
    this.#device.remember(STORAGE_KEY, unsent.length ? JSON.stringify(unsent) : null);
  }
}
