// Asks a player by name about a provisional number. Any screen can mount it.

import { call } from "../api.js";
import { h, whenChanged } from "../dom.js";
import { DECK_SIZE, LARGEST_BLITZ_PILE } from "../game.js";
import { badge, withBadges } from "../parts/badges.js";
import { once, range } from "../parts/controls.js";
import { announce } from "../parts/notices.js";
import { say } from "../scoreboard/announcer.js";
import { videoPath } from "../video/filmed.js";
import { t } from "../words.js";
import { answersTo, asksOf } from "./asks.js";

/** @typedef {import("../types.js").Game} Game */
/** @typedef {import("../types.js").Provisional} Provisional */
/** @typedef {number | "too-late" | "stands"} Answer */

/**
 * It hides itself while there is nothing to ask.
 * @param {{speaks?: boolean, answerable?: boolean, only?: () => string | null}} options
 */
export function questionPart({ speaks = false, answerable = true, only = () => null } = {}) {
  const element = h("section.by-name", { hidden: true, "aria-label": t("ask.label") });
  const draw = whenChanged(element);
  /** A question comes and goes while the last cards are sorted, and is said once. */
  const told = new Set();

  /** @param {{game: Game, scene?: any}} filmed */
  function update(filmed) {
    const { game } = filmed;
    const asks = asksOf(filmed, only());
    const deciding = only() || (asks[0] && asks[0].scene) ? [] : game.provisional.filter((each) => each.decides);
    const [ask] = asks;
    const words = ask
      ? questionWords(game, ask)
      : deciding.length
        ? t("provisional.hangs", { n: deciding.length })
        : "";
    element.hidden = !words;
    draw([ask, asks.length, deciding, words], () => {
      if (!words) return [];
      const count = asks.length > 1 && t("ask.first-of", { n: asks.length });
      const about = [ask && ask.decides ? t("provisional.decides") : ask && t("round.title", { n: ask.number }), count]
        .filter(Boolean)
        .join(" · ");
      const standing = () => send(game, deciding, "stands");
      return [
        ask && h("p.about", about),
        h("h2", ask && badge(playerOf(game, ask)), h("span", words)),
        !answerable && h("p", t("board.answer")),
        answerable && ask && answerKeys(game, ask, "too-late", (answer) => send(game, [ask], answer)),
        answerable && !ask && h("p", t("provisional.hangs-hint")),
        answerable &&
          deciding.length > 0 &&
          h("button.button", { onclick: once(standing) }, t("provisional.let-stand", { n: deciding.length })),
      ];
    });
    const saying = `${ask ? ask.number : game.rounds.length} ${words}`;
    if (!words || told.has(saying)) return;
    told.add(saying);
    announce(words);
    if (speaks) say(words);
  }

  return { element, update };
}

/** @type {(game: Game, ask: Provisional) => any} */
const playerOf = (game, ask) => withBadges(game.players).find(({ id }) => id === ask.player);

/** @param {Game} game @param {Provisional} ask */
export function questionWords(game, ask) {
  const [answers, { name }] = [answersTo(ask), playerOf(game, ask)];
  const key = `provisional.${ask.part}${answers.length === 2 ? "-or" : ""}`;
  const words = t(key, { name, one: answers[0], other: answers[1] });
  return ask.number < game.rounds.length ? `${t("voice.round", { n: ask.number })} ${words}` : words;
}

/**
 * No answer stands out, or people would tap the camera's guess without counting.
 * @param {Game} game @param {Provisional} ask @param {"too-late" | "stands"} wayOut
 * @param {(answer: Answer) => unknown} choose
 */
export function answerKeys(game, ask, wayOut, choose) {
  const key = (selector, answer, label) => {
    const name = `${ask.round}-${ask.player}-${ask.part}-${answer}`;
    return h(selector, { "data-key": name, onclick: once(() => choose(answer)) }, label);
  };
  const keysFor = (numbers) =>
    h(
      "div.answers",
      numbers.map((cards) => key("button.button", cards, cards)),
    );
  const [offered, every] = [answersTo(ask), range(0, mostCards(game, ask))];
  let keys = keysFor(offered);
  const showEvery = ({ currentTarget }) => {
    const fewer = keys;
    keys = keysFor(every);
    fewer.replaceWith(keys);
    /** @type {HTMLElement} */ (keys.firstChild).focus();
    currentTarget.remove();
  };
  return [
    keys,
    h(
      "div.ways-out",
      offered.length < every.length && h("button.link", { onclick: showEvery }, t("provisional.other")),
      key("button.link", wayOut, t(`provisional.${wayOut}`, { n: ask.cards })),
    ),
  ];
}

/** @param {Game} game @param {Provisional} ask */
function mostCards(game, ask) {
  if (ask.part === "centre") return DECK_SIZE;
  const [player, round] = [playerOf(game, ask), game.rounds.find(({ id }) => id === ask.round)];
  const score = round && round.scores.find(({ name }) => name === player.name);
  return score ? score.blitz_pile || LARGEST_BLITZ_PILE : player.next_blitz_pile;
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
