// Asks a player by name about a provisional number. Any screen can mount it.

import { call } from "../api.js";
import { asDealt, DECK_SIZE } from "../game.js";
import { focusOnArrival } from "../hooks.js";
import { h } from "../html.js";
import { badge, withBadges } from "../parts/badges.js";
import { once, range } from "../parts/controls.js";
import { announce } from "../parts/notices.js";
import { say } from "../scoreboard/announcer.js";
import { useEffect, useRef, useState } from "../vendor/preact.js";
import { videoPath } from "../video/filmed.js";
import { t } from "../words.js";
import { answersTo, asksOf } from "./asks.js";

/** @import { Game, Provisional } from "../types.js" */
/** @import { Watched } from "./asks.js" */
/** @typedef {number | "too-late" | "stands"} Answer */

/** What is asked first, or else what the win hangs on. @param {Watched} filmed @param {string | null} only */
function pending(filmed, only) {
  const { game } = filmed;
  const asks = asksOf(filmed, only);
  const deciding = only || (asks[0] && asks[0].scene) ? [] : game.provisional.filter((each) => each.decides);
  const hangs = deciding.length ? t("provisional.hangs", { n: deciding.length }) : "";
  return { asks, deciding, words: asks.length ? questionWords(game, asks[0]) : hangs };
}

/** @param {Watched} filmed @param {string | null} only */
export const isAsking = (filmed, only = null) => pending(filmed, only).words !== "";

/**
 * It draws nothing while there is nothing to ask. `only` is a guest's id. A `hidden` question is still spoken.
 * @param {{filmed: Watched, speaks?: boolean, answerable?: boolean, only?: string | null, hidden?: boolean}} props
 */
export function Question({ filmed, speaks = false, answerable = true, only = null, hidden = false }) {
  const [{ game }, { asks, deciding, words }] = [filmed, pending(filmed, only)];
  const [ask] = asks;
  // A question comes and goes while the last cards are sorted, and is said once.
  const told = useRef(new Set());
  useEffect(() => {
    const saying = `${ask ? ask.number : game.rounds.length} ${words}`;
    if (!words || told.current.has(saying)) return;
    told.current.add(saying);
    announce(words);
    if (speaks) say(words);
  });
  if (!words || hidden) return null;
  const about = ask && [
    ask.decides ? t("provisional.decides") : t("round.title", { n: ask.number }),
    ...(asks.length > 1 ? [t("ask.first-of", { n: asks.length })] : []),
  ];
  const keys = ask
    ? h(AnswerKeys, {
        key: `${ask.round}-${ask.player}-${ask.part}`,
        game,
        ask,
        wayOut: "too-late",
        choose: (answer) => send(game, [ask], answer),
      })
    : h("p", t("provisional.hangs-hint"));
  const letStand = once(() => send(game, deciding, "stands"));
  return h(
    "section.by-name",
    { "aria-label": t("ask.label") },
    about && h("p.about", about.join(" · ")),
    h("h2", ask && badge(playerOf(game, ask)), h("span", words)),
    answerable ? keys : h("p", t("board.answer")),
    answerable &&
      deciding.length > 0 &&
      h("button.button", { onClick: letStand }, t("provisional.let-stand", { n: deciding.length })),
  );
}

/** @param {Game} game @param {Provisional} ask */
const playerOf = (game, ask) => withBadges(game.players).filter(({ id }) => id === ask.player)[0];

/** @param {Game} game @param {Provisional} ask */
export function questionWords(game, ask) {
  const [answers, { name }] = [answersTo(ask), playerOf(game, ask)];
  const key = `provisional.${ask.part}${answers.length === 2 ? "-or" : ""}`;
  const words = t(key, { name, one: answers[0], other: answers[1] });
  return ask.number < game.rounds.length ? `${t("voice.round", { n: ask.number })} ${words}` : words;
}

/**
 * No answer stands out, or people would tap the camera's guess without counting.
 * @param {{game: Game, ask: Provisional, wayOut: "too-late" | "stands", choose: (answer: Answer) => unknown}} props
 */
export function AnswerKeys({ game, ask, wayOut, choose }) {
  const [showsEvery, setShowsEvery] = useState(false);
  const { blitz_pile: dealt } = playerOf(asDealt(game, ask.round), ask);
  const every = range(0, ask.part === "centre" ? DECK_SIZE : dealt);
  const offered = showsEvery ? every : answersTo(ask);
  /** @param {number} cards @param {number} at */
  const key = (cards, at) =>
    h(
      "button.button",
      { key: cards, ref: showsEvery && !at ? focusOnArrival : null, onClick: once(() => choose(cards)) },
      cards,
    );
  return [
    h("div.answers", offered.map(key)),
    h(
      "div.ways-out",
      offered.length < every.length && h("button.link", { onClick: () => setShowsEvery(true) }, t("provisional.other")),
      h("button.link", { onClick: once(() => choose(wayOut)) }, t(`provisional.${wayOut}`, { n: ask.cards })),
    ),
  ];
}

/** @param {Game} game @param {Provisional[]} asks @param {Answer} answer */
export function send(game, asks, answer) {
  const [{ scene, player, part }] = asks;
  if (scene) {
    const told = answer === "too-late" ? { action: answer } : { action: "answer", cards: answer };
    return call("POST", `${videoPath(game.id)}/actions`, { ...told, ...scene, player, part });
  }
  const answers = asks.map(({ round, player, part }) => ({ round, player, part, answer }));
  return call("POST", `/internal/games/${game.id}/answers`, { answers });
}
