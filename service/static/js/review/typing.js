// Which of a round's numbers is being entered, and what a key or a digit does to it.

import { signal } from "../vendor/preact.js";
import { nextEmpty, parsed, valueIn } from "./cells.js";
import { awaitsBacks } from "./counts.js";
import { setNumber } from "./edits.js";

/** @import { Cell } from "./cells.js" */
/** @import { Part } from "./types.js" */

/** Of a cell's field, or for null of the panel that holds them all. @param {Cell | null} cell */
export const idOf = (cell) => (cell ? `${cell.part}-${cell.player}` : "scores");

/** @param {Cell | null} cell */
export const elementOf = (cell) => document.getElementById(idOf(cell));

export class Typing {
  /** The cell that the keypad fills. Another device never moves it: a finger may be on its way. */
  active = signal(/** @type {{cell: Cell | null, byHand: boolean}} */ ({ cell: null, byHand: false }));
  /** What stands in the field that has the focus, which may be no number yet. */
  written = signal(/** @type {{cell: Cell, text: string} | null} */ (null));
  /** The digits of one visit to a field are undone as one. */
  #run = {};

  /** @param {import("./round.js").OpenRound} round @param {string} [only] The one player to enter, for a guest. */
  constructor(round, only) {
    this.round = round;
    this.only = only;
  }

  get players() {
    return this.round.players.filter(({ id }) => !this.only || id === this.only);
  }

  /** It changes when a photo comes, and when its questions have been answered. */
  get stage() {
    return JSON.stringify([this.#isBusy, this.#expectsBacks, Object.keys(this.round.draft.review.photos)]);
  }

  /** At a new stage, the keypad offers whatever is then left to type. */
  offerNext() {
    const { cell } = this.active.value;
    const isDue = cell?.part === "blitz_left" && !this.#isBusy && valueIn(this.round.sheet.rows, cell) === null;
    if (isDue || (cell && this.only)) return;
    this.active.value = { cell: this.#isBusy ? null : this.#following(null), byHand: false };
  }

  /** @param {Cell | null} cell */
  begin(cell) {
    this.active.value = { cell, byHand: true };
  }

  finish() {
    this.written.value = null;
    this.#run = {};
  }

  /** @param {Cell | null} cell */
  moveTo(cell) {
    this.begin(cell);
    elementOf(cell)?.focus({ preventScroll: true });
  }

  /** @param {Cell} from */
  moveOn(from) {
    this.moveTo(this.#following(from));
  }

  /** From the keyboard. @param {Cell} cell @param {string} text */
  write(cell, text) {
    this.written.value = { cell, text };
    this.#set(cell, parsed(text, cell.part), this.#run);
  }

  /** From the keypad. Null takes the typed number away. @param {Cell} cell @param {number | null} value */
  enter(cell, value) {
    this.finish();
    this.#set(cell, value);
    if (value !== null) this.moveOn(cell);
  }

  get #isBusy() {
    return !this.only && (this.round.sheet.questions.length > 0 || awaitsBacks(this.round.draft.review));
  }

  get #expectsBacks() {
    return this.round.waiting.length > 0 || awaitsBacks(this.round.draft.review);
  }

  /** @param {Cell | null} from */
  #following(from) {
    /** @type {Part[]} */
    const counts = this.only ? ["blitz_left", "centre"] : ["centre", "blitz_left"];
    const needed = this.#expectsBacks && from?.part !== "centre" ? counts.filter((part) => part !== "centre") : counts;
    const ids = this.players.map(({ id }) => id);
    return nextEmpty(this.round.sheet.rows, ids, from?.part === "points" ? ["points"] : needed, from);
  }

  /** @param {Cell} cell @param {number | null} value @param {unknown} [run] */
  #set(cell, value, run) {
    const { draft, sheet } = this.round;
    // The camera's own number goes on following the marks, unless it may answer a question or settle a number.
    const asked = sheet.questions.length > 0 || Object.values(draft.review.photos).some((photo) => photo.film);
    const agrees = cell.part !== "points" && value === valueIn(sheet.seen, cell) && !asked;
    draft.edit((review) => {
      setNumber(review, cell.part, cell.player, value);
      if (agrees) setNumber(review, cell.part, cell.player, null);
    }, run);
  }
}
