// The records of tonight, of the season and of all time.

import { get } from "../api.js";
import { keepFresh } from "../changes.js";
import { h, whenChanged } from "../dom.js";
import { recall, remember } from "../memory.js";
import { choices, segments, titleBar } from "../parts/controls.js";
import { honours, leaderboard, recordsWithBadges } from "../records/leaders.js";
import { recordsPath, startOfNight, usualSeasonStart } from "../records/periods.js";
import { showPlayer } from "../records/player.js";
import { oneAtATime } from "../turns.js";
import { t } from "../words.js";

/** @type {import("../navigation.js").Screen} */
export async function recordsScreen(signal) {
  const [body, inTurn] = [h("div.columns"), oneAtATime()];
  const draw = whenChanged(body);
  const seasonStart = h("input", { type: "date", value: recall("season") ?? usualSeasonStart(), onchange: moveSeason });
  const season = h("label.setting", t("records.season-began"), seasonStart);
  const starts = {
    tonight: () => startOfNight(),
    season: () => new Date(`${seasonStart.value || usualSeasonStart()}T00:00`),
    all: () => new Date(0),
  };
  let period = Object.keys(starts).find((each) => each === recall("period")) ?? "all";

  const refresh = () =>
    inTurn(async () => {
      const [found, regulars] = await Promise.all([get(recordsPath(starts[period]())), get("/internal/regulars")]);
      const records = recordsWithBadges(found, regulars);
      season.hidden = period !== "season";
      draw([records, regulars], () =>
        records.length
          ? [
              honours(records),
              h(
                "section.panel",
                leaderboard(records, (record) => showPlayer(record, regulars)),
              ),
            ]
          : h("p.panel.hint", t("records.empty")),
      );
    });

  function moveSeason() {
    remember("season", seasonStart.value || null);
    return refresh();
  }

  function choose(chosen) {
    period = chosen;
    remember("period", period);
    return refresh();
  }

  await keepFresh(signal, refresh);
  const periods = Object.keys(starts).map((each) => [each, t(`period.${each}`)]);
  return h(
    "div",
    titleBar(t("records.title"), "#/", t("nav.games")),
    h("div.column", segments(t("records.period"), choices("period", periods, period, choose)), season, body),
  );
}
