// A key for every number that a cell can hold, so that one tap enters it.

import { classes, h } from "../html.js";
import { badge } from "../parts/badges.js";
import { range } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { number, t } from "../words.js";
import { link } from "./answers.js";
import { limitsOf, valueIn } from "./cells.js";
import { idOf } from "./typing.js";

const KEYS_A_ROW = 10;
const MOST_LARGE_KEYS = 18; // Three rows of six.

/** @param {import("./typing.js").Typing} typing @param {import("./cells.js").Cell} cell */
export function keypad(typing, cell) {
  const { players, sheet, draft } = typing.round;
  const player = players.find(({ id }) => id === cell.player);
  if (!player) return null;
  const { rows, seen, evidence } = sheet;
  const [value, camera, [least, most]] = [valueIn(rows, cell), valueIn(seen, cell), limitsOf(evidence, cell)];
  const isBlank = cell.part === "centre" && rows.every((row) => row.centre === null && row.left === null);
  const clearing = camera === null ? t("keypad.clear") : t("keypad.camera", { n: number(camera) });
  /** @param {number} n */
  const key = (n) =>
    h(
      "button",
      {
        tabindex: -1,
        // With the cell in it, so that the second half of a double tap doesn't fill the next cell.
        key: `${idOf(cell)}-${n}`,
        "aria-pressed": n === value,
        class: classes({ negative: n < 0 }),
        style: n === least ? { "--column": (((n % KEYS_A_ROW) + KEYS_A_ROW) % KEYS_A_ROW) + 1 } : {},
        onClick: () => typing.enter(cell, n),
      },
      n === 0 && cell.part === "blitz_left" ? [h("span", "0"), icon("bolt")] : number(n),
    );
  return h(
    "div.keypad",
    {
      role: "group",
      "aria-label": t("keypad.label"),
      "data-part": cell.part,
      // The cell keeps the focus, so that a keyboard can go on where a finger left off.
      onMouseDown: (event) => event.preventDefault(),
    },
    h(
      "header",
      badge(player),
      h("p", h("b.name", player.name), h("small", t(`keypad.${cell.part}`))),
      player.id in draft.review[cell.part] && link(clearing, () => typing.enter(cell, null)),
      isBlank && link(t("keypad.points-only"), () => typing.moveTo({ player: player.id, part: "points" })),
      h("button.round", { "aria-label": t("keypad.close"), onClick: () => typing.moveTo(null) }, icon("close")),
    ),
    h(
      "div.keys",
      { key: idOf(cell), class: classes({ large: most - least < MOST_LARGE_KEYS }) },
      range(least, most).map(key),
    ),
  );
}
