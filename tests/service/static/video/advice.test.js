import assert from "node:assert/strict";
import { test } from "node:test";

import en from "../../../../service/static/js/text/en.js";
import { sightLine } from "../../../../service/static/js/video/advice.js";

const CASES = [
  [{ view: "nothing" }, 4, "sight.nothing"],
  [{ view: "low" }, 4, "sight.low"],
  [{ view: "low" }, 6, "sight.big-table"],
  [{ view: "above" }, 6, "sight.above"],
  [{ view: "above", step: "sorting" }, 4, "sight.sorting"],
  [{ view: "above", step: "sorting" }, 8, "sight.big-table"],
  [{ view: "play" }, 6, "sight.table"],
  [{ view: "play", hidden: ["ben"] }, 2, "sight.hidden"],
  [{ view: "play", hidden: ["anna", "ben"] }, 2, "sight.centre"],
  [{ view: "low", advice: ["too-dark"] }, 4, "placing.too-dark"],
  [{ view: "low", stacks: { awaited: ["ben"], unclear: ["anna"] } }, 8, "sight.awaited"],
  [{ view: "low", stacks: { awaited: [], unclear: ["anna"] } }, 8, "sight.unclear"],
];

for (const [{ step = "deal", stacks = null, ...sight }, players, key] of CASES) {
  test(`${key}, for ${players} players`, () => {
    const line = sightLine({ step, stacks, sight: { hidden: [], advice: [], ...sight } }, players);
    assert.deepEqual([line.key, line.key in en], [key, true]);
  });
}
