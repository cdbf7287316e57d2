// The first screen: start or resume a game, and see the old ones.

import { get } from "../api.js";
import { live } from "../changes.js";
import { showBackup } from "../home/backup.js";
import { gameList } from "../home/games.js";
import { trySample, welcome } from "../home/welcome.js";
import { h } from "../html.js";
import { icon } from "../parts/icons.js";
import { Joining } from "../parts/joining.js";
import { leaderboard, recordsWithBadges } from "../records/leaders.js";
import { lastPlayed, recordsPath, startOfNight } from "../records/periods.js";
import { t } from "../words.js";

/** @import { About, Decks, Game, Regular } from "../types.js" */

const GAMES_SHOWN_FIRST = 6;
const GAMES_SHOWN_NEXT = 30;

/** @type {import("../navigation.js").Screen} */
export async function homeScreen(visit) {
  /** @type {About} */
  const about = await get("/internal/about");
  let wanted = GAMES_SHOWN_FIRST;
  const home = await live(visit, () => load(wanted), ["games", "decks"]);

  function showMore() {
    wanted += GAMES_SHOWN_NEXT;
    return home.refresh();
  }

  return () => {
    const { games, hasMore, last, regulars, decks, night } = home.value;
    return h(
      "div.column",
      about.kept_aside && h("p.banner.bad", icon("warning"), t("home.damaged", { file: about.kept_aside })),
      welcome(last, { regulars, decks }),
      h(
        "div.columns",
        h(
          "div.column",
          night && night.records.length > 0 && nightPanel(night),
          gameList(games, hasMore ? showMore : null),
        ),
        h("div.column", h("section.panel.joining-panel", h("h2", t("join.title")), h(Joining)), menu(Boolean(last))),
      ),
    );
  };
}

/** @param {number} most Games. */
async function load(most) {
  // One game more than is shown tells whether there are more.
  /** @type {[Game[], Game | null, Regular[], Decks]} */
  const [games, last, regulars, decks] = await Promise.all([
    get(`/internal/games?most=${most + 1}`),
    get("/internal/current-game"),
    get("/internal/regulars"),
    get("/internal/decks"),
  ]);
  const played = games.find((game) => !game.sample && game.rounds.length);
  const since = played && startOfNight(lastPlayed(played));
  const night = since && { since, records: recordsWithBadges(await get(recordsPath(since)), regulars) };
  return { games: games.slice(0, most), hasMore: games.length > most, last, regulars, decks, night };
}

/** @param {{records: import("../records/leaders.js").BadgedRecord[], since: Date}} night */
function nightPanel({ records, since }) {
  return h(
    "section.panel",
    h("h2", t(since < startOfNight() ? "home.last-time" : "period.tonight")),
    leaderboard(records),
    h("a.button", { href: "#/records" }, icon("trophy"), t("home.records")),
  );
}

/** @param {boolean} hasPlayed Until then, the sample is offered at the top. */
function menu(hasPlayed) {
  return h(
    "div.panel.menu",
    h("a", { href: "#/decks" }, icon("cards"), t("teach.title")),
    h("a", { href: "#/help" }, icon("help"), t("help.title")),
    hasPlayed && h("button", { onClick: trySample }, icon("image"), t("home.sample")),
    h("button", { onClick: showBackup }, icon("upload"), t("backup.title")),
  );
}
