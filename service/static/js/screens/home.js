// The first screen: start or resume a game, and see the old ones.

import { call, get, poll } from "../api.js";
import { addressOf } from "../capture/outbox.js";
import { postSample } from "../capture/sample.js";
import { h, whenChanged } from "../dom.js";
import { gameLink, go, roundLink } from "../navigation.js";
import { badge, dressed } from "../parts/badges.js";
import { once } from "../parts/controls.js";
import { deckPicture } from "../parts/decks.js";
import { icon } from "../parts/icons.js";
import { joinCode, showJoining } from "../parts/joining.js";
import { number, t, when } from "../words.js";
import { playAgain } from "./setup.js";

const FAN = ["green-pump", "red-carriage", "yellow-pail", "blue-plow"];
const GAMES_SHOWN_FIRST = 6;

export async function homeScreen(signal) {
  const [about, records, first] = await Promise.all(
    ["about", "records", "games"].map((part) => get(`/internal/${part}`)),
  );
  const list = h("div.column");
  const drawList = whenChanged(list);
  let [games, shown] = [first, GAMES_SHOWN_FIRST];
  const showAll = () => {
    shown = Infinity;
    update();
  };
  const update = () => drawList([games, shown], () => gameList(games, shown, showAll));
  update();
  // A game begun on another device appears here. While the service is away, the list stays as it is.
  poll(signal, async () => {
    games = await get("/internal/games").catch(() => games);
    update();
  });
  return h(
    "div.column",
    about.kept_aside && h("p.banner.bad", icon("warning"), t("home.damaged", { file: about.kept_aside })),
    hero(games.find((game) => !game.sample)),
    h(
      "div.columns",
      list,
      h(
        "div.column",
        about.join_url &&
          h("section.panel.join", joinCode(), h("div", h("h2", t("join.title")), h("p", t("join.scan")))),
        records.length > 0 && recordTable(records),
        h(
          "div.panel.menu",
          h("button", { onclick: showJoining }, icon("phone"), t("join.title")),
          h("a", { href: "#/decks" }, icon("cards"), t("teach.title")),
          h("a", { href: "#/help" }, icon("help"), t("help.title")),
          h("a", { href: "/internal/labels.zip", download: true }, icon("download"), t("home.labels")),
        ),
      ),
    ),
  );
}

function hero(last) {
  const trySample = once(async () => {
    const game = await call("POST", "/internal/sample-game");
    await postSample(addressOf(game));
    go(roundLink(game));
  });
  const unfinished = last && !last.winner;
  return h(
    "section.hero",
    h("div.fan", { "aria-hidden": true }, FAN.map(deckPicture)),
    h(
      "div.pitch",
      h("h1", t("home.title")),
      h("p", t("home.pitch")),
      h(
        "div.hero-actions",
        unfinished && h("a.button.primary.large", { href: gameLink(last) }, t("home.resume"), icon("next")),
        h(unfinished ? "a.button.large" : "a.button.primary.large", { href: "#/new" }, icon("plus"), t("home.new")),
        last?.winner && h("button.button.large", { onclick: once(() => playAgain(last)) }, t("home.again")),
        h(last ? "button.link" : "button.button.large", { onclick: trySample }, t("home.sample")),
      ),
    ),
  );
}

function gameList(games, shown, showAll) {
  return h(
    "section.panel",
    h("h2", t("nav.games")),
    games.length ? h("ul.games", games.slice(0, shown).map(gameEntry)) : h("p.hint", t("home.empty")),
    games.length > shown && h("button.button", { onclick: showAll }, t("home.all", { n: games.length })),
  );
}

function gameEntry(game) {
  const state = game.winner
    ? [icon("trophy"), t("home.won", { name: game.winner })]
    : t("round.title", { n: game.rounds.length + 1 });
  return h(
    "li",
    h(
      "a",
      { href: gameLink(game), "data-key": game.id },
      h(
        "span.game-facts",
        h("span.game-head", h("b", state), h("small", game.sample ? t("home.sample-game") : when(game.started_at))),
        h(
          "span.chips",
          dressed(game.players).map((player) =>
            h("span.chip", badge(player), h("span.name", player.name), h("b", number(player.total))),
          ),
        ),
      ),
      icon("next"),
    ),
  );
}

function recordTable(records) {
  const columns = ["games", "wins", "blitzes", "best_round", "mean_round"];
  return h(
    "section.panel",
    h("h2", t("records.title")),
    h(
      "div.scroller",
      { tabindex: 0, role: "group", "aria-label": t("records.title") },
      h(
        "table.records",
        h(
          "thead",
          h(
            "tr",
            ["name", ...columns].map((column) => h("th", { scope: "col" }, h("small", t(`records.${column}`)))),
          ),
        ),
        h(
          "tbody",
          records.map((record) =>
            h(
              "tr",
              h("th", { scope: "row" }, h("span.name", record.name)),
              columns.map((column) => h("td", number(record[column]))),
            ),
          ),
        ),
      ),
    ),
  );
}
