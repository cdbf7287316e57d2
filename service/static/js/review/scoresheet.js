// The page's copy of game/scoresheet.py, so that points follow a tap at once and without a network.
// Both must pass tests/game/scoresheet_cases.json. The service scores the round again when it saves.

import { DECK_SIZE, FEWEST_PLAYERS, MOST_PLAYERS } from "../game.js";

const SETTLED_BY_THE_TOTAL = ["unsure-face", "unsure-pile", "unsure-card", "maybe-missed"];
const ABOUT_A_FORGOTTEN_PLAYER = ["unknown-deck", "unowned-deck"];

/**
 * @typedef {{code: string, needs_review: boolean, rows?: Row[], question?: import("./types.js").Doubt}} Doubt
 *   `rows` are those that it is about.
 * @typedef {{cards: Record<string, number | null>, unowned: number, doubts: Doubt[]}} Count
 * @typedef {{blitz_bonus: number, left_penalty: number}} Rules
 * @typedef {{id: string, centre: number | null, left: number | null, points: number | null}} Row
 * @typedef {{id: string, blitz_pile: number, never_negative?: boolean}} Player
 * @typedef {object} Evidence As in game/evidence.py, with ids for names.
 * @property {Player[]} players
 * @property {Count | null} backs
 * @property {Count | null} plays
 * @property {{total: number, doubts: Doubt[]} | null} piles
 * @property {Count | null} leftovers
 * @property {Record<string, number>} typed_centre
 * @property {Record<string, number>} typed_left
 * @property {Record<string, number>} typed_points
 * @property {Rules} rules
 * @property {boolean} [needs_leftovers]
 */

/**
 * `total` is the number of centre cards that are accounted for, or null while anyone's is missing.
 * @param {Evidence} evidence
 */
export function scoreRound(evidence) {
  const rows = evidence.players.map((player) => rowOf(evidence, player));
  const total = centreTotal(evidence, rows);
  const agreed = evidence.piles?.total === total;
  const warnings = [
    ...standingDoubts(evidence, agreed),
    ...impossibilities(evidence, rows),
    ...endingDoubts(evidence, rows),
    ...(agreed ? [] : totalDoubts(evidence, rows, total)),
  ];
  return { rows, total, warnings };
}

/** @type {(rules: Rules, centre: number, left: number) => number} */
export const pointsOf = (rules, centre, left) => centre + (left ? -rules.left_penalty * left : rules.blitz_bonus);

/** @type {(code: string, rows?: Row[], needs_review?: boolean) => Doubt} */
const doubt = (code, rows = [], needs_review = true) => ({ code, rows, needs_review });

/** @type {(evidence: Evidence, player: Player) => Row} */
function rowOf(evidence, { id, never_negative }) {
  /** @type {(centre: number | null, left: number | null, points: number | null) => Row} */
  const row = (centre, left, points) => ({
    id,
    centre,
    left,
    points: never_negative ? points && Math.max(points, 0) : points,
  });
  if (id in evidence.typed_points) return row(null, null, evidence.typed_points[id]);
  /** @param {Record<string, number>} typed @param {Count | null} seen */
  const number = (typed, seen) => typed[id] ?? (seen && (id in seen.cards ? seen.cards[id] : 0));
  const centre = number(evidence.typed_centre, evidence.backs ?? evidence.plays);
  const left = number(evidence.typed_left, evidence.leftovers);
  return row(centre, left, centre === null || left === null ? null : pointsOf(evidence.rules, centre, left));
}

/** @type {(evidence: Evidence, rows: Row[]) => number | null} */
function centreTotal(evidence, rows) {
  if (rows.some((row) => row.centre === null)) return null;
  const seen = evidence.backs ?? evidence.plays;
  const unowned = seen && !Object.keys(evidence.typed_centre).length ? seen.unowned : 0;
  return rows.reduce((sum, row) => sum + (row.centre ?? 0), unowned);
}

/** @type {(evidence: Evidence, agreed: boolean) => Doubt[]} */
function standingDoubts(evidence, agreed) {
  const { players, backs, plays, typed_points } = evidence;
  /** @param {Count | null} seen @param {Record<string, number>} typed */
  const unlessTyped = (seen, typed) => {
    const unused = players.length > 0 && players.every(({ id }) => id in typed || id in typed_points);
    return (seen?.doubts ?? []).filter(({ code }) => !unused || ABOUT_A_FORGOTTEN_PLAYER.includes(code));
  };
  const centre = unlessTyped(backs ?? plays, evidence.typed_centre).filter(
    ({ code }) => !agreed || code !== "similar-photos",
  );
  const confirmed = agreed && (backs || !plays) && !centre.some((each) => each.needs_review);
  const piles = (evidence.piles?.doubts ?? []).map((each) =>
    confirmed && SETTLED_BY_THE_TOTAL.includes(each.code) ? { ...each, needs_review: false } : each,
  );
  return [...centre, ...piles, ...unlessTyped(evidence.leftovers, evidence.typed_left)];
}

/** @type {(evidence: Evidence, rows: Row[]) => Doubt[]} */
function impossibilities({ players, rules, backs, typed_points }, rows) {
  /** @param {Row} row @param {number} seat */
  const isPossible = ({ id, centre, left }, seat) => {
    const [dealt, points] = [players[seat].blitz_pile, typed_points[id] ?? null];
    if (centre !== null || left !== null) return (left ?? 0) <= dealt && (centre ?? 0) + (left ?? 0) <= DECK_SIZE;
    return points === null || (pointsOf(rules, 0, dealt) <= points && points <= pointsOf(rules, DECK_SIZE, 0));
  };
  const doubts = rows.filter((row, seat) => !isPossible(row, seat)).map((row) => doubt("impossible-score", [row]));
  const isOdd = rows.length > 0 && (rows.length < FEWEST_PLAYERS || rows.length > MOST_PLAYERS);
  return backs && isOdd ? [...doubts, doubt("player-count")] : doubts;
}

/** @type {(evidence: Evidence, rows: Row[]) => Doubt[]} */
function endingDoubts(evidence, rows) {
  const missing = rows.filter((row) => row.left === null && row.points === null);
  if (missing.length && evidence.needs_leftovers) return [doubt("missing-leftovers", missing)];
  const finishers = rows.filter((row) => row.left === 0);
  if (!rows.length || rows.some((row) => row.left === null) || finishers.length === 1) return [];
  const seen = (finishers.length ? finishers : rows).some((row) => !(row.id in evidence.typed_left));
  return [doubt(finishers.length ? "several-blitzes" : "no-blitz", finishers, seen)];
}

/** @type {(evidence: Evidence, rows: Row[], total: number | null) => Doubt[]} */
function totalDoubts({ backs, piles, typed_centre }, rows, total) {
  const doubts = piles && total !== null ? [doubt("count-mismatch")] : [];
  if (!backs) return doubts;
  if (!piles) doubts.push(doubt("unchecked-total", [], false));
  const absent = rows.filter((row) => row.centre === 0 && !(row.id in typed_centre));
  return absent.length ? [...doubts, doubt("no-centre-cards", absent)] : doubts;
}
