// The records of tonight, of the season and of all time.

import { get } from "../api.js";
import { live } from "../changes.js";
import { h } from "../html.js";
import { recall, remember } from "../memory.js";
import { choices, segments, titleBar } from "../parts/controls.js";
import { honours, leaderboard, recordsWithBadges } from "../records/leaders.js";
import { recordsPath, startOfNight, usualSeasonStart } from "../records/periods.js";
import { showPlayer } from "../records/player.js";
import { signal } from "../vendor/preact.js";
import { t } from "../words.js";

/** @type {import("../navigation.js").Screen} */
export async function recordsScreen(visit) {
  let seasonStart = recall("season") ?? usualSeasonStart();
  /** @type {Record<string, () => Date>} */
  const starts = {
    tonight: () => startOfNight(),
    season: () => new Date(`${seasonStart || usualSeasonStart()}T00:00`),
    all: () => new Date(0),
  };
  const period = signal(Object.keys(starts).find((each) => each === recall("period")) ?? "all");
  const found = await live(visit, async () => {
    const [records, regulars] = await Promise.all([
      get(recordsPath(starts[period.value]())),
      get("/internal/regulars"),
    ]);
    return { records: recordsWithBadges(records, regulars), regulars };
  });
  // A date that is half typed has no value, so the field is left to itself.
  const seasonField = h("input", {
    type: "date",
    defaultValue: seasonStart,
    onChange: ({ currentTarget }) => {
      seasonStart = currentTarget.value;
      remember("season", seasonStart || null);
      return found.refresh();
    },
  });

  /** @param {string} chosen */
  function choose(chosen) {
    period.value = chosen;
    remember("period", chosen);
    return found.refresh();
  }

  return () => {
    const { records, regulars } = found.value;
    const periods = choices(
      "period",
      Object.keys(starts).map((each) => [each, t(`period.${each}`)]),
      period.value,
      choose,
    );
    const board = leaderboard(records, (record) => showPlayer(record, regulars));
    return h(
      "div",
      titleBar(t("records.title"), "#/", t("nav.games")),
      h(
        "div.column",
        segments(t("records.period"), periods),
        h("label.setting", { hidden: period.value !== "season" }, t("records.season-began"), seasonField),
        h(
          "div.columns",
          records.length ? [honours(records), h("section.panel", board)] : h("p.panel.hint", t("records.empty")),
        ),
      ),
    );
  };
}
