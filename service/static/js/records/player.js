// One player's numbers, their results against each of the others, and the spellings of their name.

import { call } from "../api.js";
import { h } from "../dom.js";
import { inkOf } from "../parts/badges.js";
import { once } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { errorText, number, t } from "../words.js";
import { trendLine } from "./leaders.js";

const FIGURES = ["games", "wins", "blitzes", "rounds", "best_round", "mean_round", "cards_per_minute", "longest_run"];

/** @param {any} record As `recordsWithBadges` gives it. @param {import("../types.js").Regular[]} regulars */
export function showPlayer(record, regulars) {
  const figure = (field) => h("div", h("dt", t(`records.${field}`)), h("dd", number(record[field])));
  const [first, last] = [record.trend[0], record.trend.at(-1)].map(number);
  return openDialog(record.name, (close) =>
    h(
      "div.stack",
      inkOf(record),
      h("dl.figures", FIGURES.filter((field) => record[field] !== null).map(figure)),
      record.trend.length > 1 && [
        h("h3", t("records.trend")),
        trendLine(record.trend),
        h("p.hint", t("records.trend-is", { first, last, n: record.trend.length })),
      ],
      record.head_to_head.length > 0 && [
        h("h3", t("records.head-to-head")),
        h("ul.duels", record.head_to_head.map(duel)),
        h("p.hint", t("records.head-to-head-hint", { name: record.name })),
      ],
      spellings(record, regulars, close),
    ),
  );
}

/** @param {{name: string, ahead: number, behind: number}} result */
function duel({ name, ahead, behind }) {
  const bar = h("span.track", { "--share": ahead / (ahead + behind), "aria-hidden": true });
  return h("li", h("span.name", name), bar, h("b", `${ahead}–${behind}`));
}

/** @param {any} record @param {import("../types.js").Regular[]} regulars @param {() => void} close */
function spellings({ name, spellings: merged }, regulars, close) {
  const others = regulars.filter((regular) => regular.name !== name);
  const separate = (spelling) => call("DELETE", `/internal/spellings?${new URLSearchParams({ spelling })}`);
  const fault = h("p.fault", { role: "alert" });
  const select = h(
    "select",
    { required: true, "aria-label": t("merge.other") },
    h("option", { value: "" }, t("merge.other")),
    others.map((other) => h("option", { value: other.name }, other.name)),
  );
  const onsubmit = once(async () => {
    const spelling = select.value;
    try {
      await call("POST", "/internal/spellings", { spelling, into: name });
    } catch (error) {
      fault.textContent = errorText(error);
      return;
    }
    close();
    notify(t("merge.done", { spelling, name }), { action: { label: t("undo"), run: () => separate(spelling) } });
  });
  const separator = (spelling) =>
    h(
      "button.button.small",
      { onclick: once(() => separate(spelling).then(() => close())) },
      icon("close"),
      t("merge.separate", { spelling }),
    );
  return (
    others.length + merged.length > 0 && [
      h("h3", t("merge.title", { name })),
      merged.map(separator),
      others.length > 0 && h("form.pair", { onsubmit }, select, h("button.button", { type: "submit" }, t("merge.do"))),
      fault,
    ]
  );
}
