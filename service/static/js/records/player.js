// One player's numbers, their results against each of the others, and the spellings of their name.

import { call } from "../api.js";
import { h } from "../html.js";
import { inkOf } from "../parts/badges.js";
import { once } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { useState } from "../vendor/preact.js";
import { errorText, number, t } from "../words.js";
import { trendLine } from "./leaders.js";

/** @import { Regular } from "../types.js" */
/** @import { BadgedRecord } from "./leaders.js" */

const FIGURES = /** @type {const} */ ([
  "games",
  "wins",
  "blitzes",
  "rounds",
  "best_round",
  "mean_round",
  "cards_per_minute",
  "longest_run",
]);

/** @param {BadgedRecord} record @param {Regular[]} regulars */
export function showPlayer(record, regulars) {
  const figures = FIGURES.map((field) => {
    const value = record[field];
    return value !== null && h("div", h("dt", t(`records.${field}`)), h("dd", number(value)));
  });
  const trend = record.trend.map(number);
  return openDialog(record.name, (close) =>
    h(
      "div.stack",
      { style: inkOf(record) },
      h("dl.figures", figures),
      record.trend.length > 1 && [
        h("h3", t("records.trend")),
        trendLine(record.trend),
        h("p.hint", t("records.trend-is", { first: trend[0], last: trend.at(-1), n: trend.length })),
      ],
      record.head_to_head.length > 0 && [
        h("h3", t("records.head-to-head")),
        h("ul.duels", record.head_to_head.map(duel)),
        h("p.hint", t("records.head-to-head-hint", { name: record.name })),
      ],
      h(Spellings, { record, regulars, close }),
    ),
  );
}

/** @param {{name: string, ahead: number, behind: number}} result */
function duel({ name, ahead, behind }) {
  const bar = h("span.track", { style: { "--share": ahead / (ahead + behind) }, "aria-hidden": true });
  return h("li", h("span.name", name), bar, h("b", `${ahead}–${behind}`));
}

/** @param {{record: BadgedRecord, regulars: Regular[], close: () => void}} props */
function Spellings({ record: { name, spellings: merged }, regulars, close }) {
  const [[spelling, setSpelling], [fault, setFault]] = [useState(""), useState("")];
  const others = regulars.filter((regular) => regular.name !== name);
  /** @param {string} spelling */
  const separate = (spelling) => call("DELETE", `/internal/spellings?${new URLSearchParams({ spelling })}`);
  const onSubmit = once(async () => {
    try {
      await call("POST", "/internal/spellings", { spelling, into: name });
    } catch (error) {
      return setFault(errorText(error));
    }
    close();
    notify(t("merge.done", { spelling, name }), { action: { label: t("undo"), run: () => separate(spelling) } });
  });
  const select = h(
    "select",
    {
      required: true,
      "aria-label": t("merge.other"),
      value: spelling,
      onChange: (event) => setSpelling(event.currentTarget.value),
    },
    h("option", { value: "" }, t("merge.other")),
    others.map((other) => h("option", { value: other.name }, other.name)),
  );
  /** @param {string} spelling */
  const separator = (spelling) =>
    h(
      "button.button.small",
      { onClick: once(() => separate(spelling).then(() => close())) },
      icon("close"),
      t("merge.separate", { spelling }),
    );
  return (
    others.length + merged.length > 0 && [
      h("h3", t("merge.title", { name })),
      merged.map(separator),
      others.length > 0 && h("form.pair", { onSubmit }, select, h("button.button", { type: "submit" }, t("merge.do"))),
      h("p.fault", { role: "alert" }, fault || null),
    ]
  );
}
