// The first screen: start or resume a game, and see the old ones.

import { get } from "../api.js";
import { keepFresh } from "../changes.js";
import { h, whenChanged } from "../dom.js";
import { showBackup } from "../home/backup.js";
import { gameList } from "../home/games.js";
import { trySample, welcomes } from "../home/welcome.js";
import { icon } from "../parts/icons.js";
import { joiningPanel } from "../parts/joining.js";
import { leaderboard, recordsWithBadges } from "../records/leaders.js";
import { lastPlayed, recordsPath, startOfNight } from "../records/periods.js";
import { oneAtATime } from "../turns.js";
import { t } from "../words.js";

const GAMES_SHOWN_FIRST = 6;
const GAMES_SHOWN_NEXT = 30;

/** @type {import("../navigation.js").Screen} */
export async function homeScreen(signal) {
  const [title, hero, list, night, menu] = [
    h("h1"),
    h("div.contents"),
    h("div"),
    h("div.contents"),
    h("div.panel.menu"),
  ];
  const [drawHero, drawList, drawNight, drawMenu] = [hero, list, night, menu].map(whenChanged);
  const [about, inTurn] = [await get("/internal/about"), oneAtATime()];
  const welcome = welcomes();
  let shown = GAMES_SHOWN_FIRST;

  function showMore() {
    shown += GAMES_SHOWN_NEXT;
    return inTurn(refresh);
  }

  async function refresh() {
    // One game more than is shown tells whether there are more.
    const parts = [`games?most=${shown + 1}`, "current-game", "regulars", "decks"];
    const [games, last, regulars, decks] = await Promise.all(parts.map((part) => get(`/internal/${part}`)));
    const played = games.find((game) => !game.sample && game.rounds.length);
    const since = played && startOfNight(lastPlayed(played));
    const records = since ? await get(recordsPath(since)) : [];
    drawHero([last, regulars, decks], () => {
      const shownNow = welcome(last, { regulars, decks, mostPlayers: about.most_players });
      title.textContent = shownNow.title;
      return shownNow.body;
    });
    drawList([games, shown], () => gameList(games.slice(0, shown), games.length > shown ? showMore : null));
    drawNight([records, regulars], () => records.length > 0 && nightPanel(recordsWithBadges(records, regulars), since));
    drawMenu(Boolean(last), () => menuEntries(Boolean(last)));
  }

  await keepFresh(signal, () => inTurn(refresh), ["games", "decks"]);
  return h(
    "div.column",
    about.kept_aside && h("p.banner.bad", icon("warning"), t("home.damaged", { file: about.kept_aside })),
    h("section.hero", title, hero),
    h("div.columns", h("div.column", night, list), h("div.column", joiningPanel(signal), menu)),
  );
}

/** @param {any[]} records @param {Date} since */
function nightPanel(records, since) {
  return h(
    "section.panel",
    h("h2", t(since < startOfNight() ? "home.last-time" : "period.tonight")),
    leaderboard(records),
    h("a.button", { href: "#/records" }, icon("trophy"), t("home.records")),
  );
}

/** @param {boolean} hasPlayed Until then, the sample is offered at the top. */
function menuEntries(hasPlayed) {
  return [
    h("a", { href: "#/decks" }, icon("cards"), t("teach.title")),
    h("a", { href: "#/help" }, icon("help"), t("help.title")),
    hasPlayed && h("button", { onclick: trySample }, icon("image"), t("home.sample")),
    h("button", { onclick: showBackup }, icon("upload"), t("backup.title")),
  ];
}
