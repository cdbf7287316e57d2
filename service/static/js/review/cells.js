// The numbers of a round as cells of a table, and which to ask for next. A cell is `{player, part}`.

import { DECK_SIZE } from "../game.js";
import { pointsOf } from "./scoresheet.js";

/** @import { Part } from "./types.js" */
/** @typedef {{player: string, part: Part}} Cell */
/** @typedef {import("./scoresheet.js").Row} Row */

/** @type {Part[]} */
export const PARTS = ["centre", "blitz_left", "points"];

/** @type {(rows: Row[], cell: Cell) => number | null} */
export function valueIn(rows, { player, part }) {
  return rows.find((row) => row.id === player)?.[part === "blitz_left" ? "left" : part] ?? null;
}

/** @type {(a: Cell | null, b: Cell | null) => boolean} */
export const sameCell = (a, b) => a?.player === b?.player && a?.part === b?.part;

/**
 * The first empty one of `parts` after `from`, player by player and round to the start. Null if there is none.
 * @param {Row[]} rows @param {string[]} players @param {Part[]} parts @param {Cell | null} from
 */
export function nextEmpty(rows, players, parts, from = null) {
  const cells = players.flatMap((player) => parts.map((part) => ({ player, part })));
  const start = cells.findIndex((cell) => sameCell(cell, from)) + 1;
  /** @param {Cell} cell */
  const isEmpty = (cell) => valueIn(rows, cell) === null && valueIn(rows, { ...cell, part: "points" }) === null;
  return [...cells.slice(start), ...cells.slice(0, start)].find(isEmpty) ?? null;
}

/**
 * The least and the most that it can hold.
 * @param {import("./scoresheet.js").Evidence} evidence @param {Cell} cell
 */
export function limitsOf({ players, rules }, { player, part }) {
  const dealt = players.find(({ id }) => id === player)?.blitz_pile ?? 0;
  if (part === "points") return [pointsOf(rules, 0, dealt) || 0, pointsOf(rules, DECK_SIZE, 0)];
  return [0, part === "centre" ? DECK_SIZE : dealt];
}

/** What is typed so far, as a number or null. Only points can be negative. @param {string} text @param {Part} part */
export function parsed(text, part) {
  const [digits] = text.match(/\d+/) ?? [];
  if (!digits) return null;
  return part === "points" && /^\s*[-−–]/.test(text) ? 0 - Number(digits) : Number(digits);
}
