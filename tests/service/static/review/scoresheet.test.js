import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { scoreRound } from "../../../../service/static/js/review/scoresheet.js";

const CASES = JSON.parse(readFileSync(new URL("../../../game/scoresheet_cases.json", import.meta.url)));

function evidenceOf({ players = { A: 10, B: 10 }, never_negative = "", ...parts }) {
  const seen = (part) =>
    parts[part] && {
      unowned: 0,
      ...parts[part],
      doubts: (parts[part].doubts ?? []).map((code) => ({ code, needs_review: true })),
    };
  return {
    typed_centre: {},
    typed_left: {},
    typed_points: {},
    rules: { blitz_bonus: 0, left_penalty: 2 },
    ...parts,
    ...Object.fromEntries(["backs", "plays", "piles", "leftovers"].map((part) => [part, seen(part) ?? null])),
    players: Object.entries(players).map(([id, blitz_pile]) => ({
      id,
      blitz_pile,
      never_negative: never_negative.includes(id),
    })),
  };
}

for (const { name, evidence, ...expected } of CASES) {
  test(name, () => {
    const { rows, warnings } = scoreRound(evidenceOf(evidence));
    const codes = (flag) => warnings.filter((each) => each.needs_review === flag).map((each) => each.code);
    const numbers = rows.map((row) => [row.centre, row.left, row.points]);
    assert.deepEqual({ rows: numbers, flagged: codes(true), notes: codes(false) }, expected);
  });
}
