// What the cards can answer by being slid out under the camera, and a tick for each that has.

import { h, whenChanged } from "../dom.js";
import { icon } from "../parts/icons.js";
import { announce } from "../parts/notices.js";
import { say } from "../scoreboard/announcer.js";
import { t } from "../words.js";
import { trustLine } from "./trust.js";

const MOST_NAMES = 3;

/** It hides itself while there is nothing to say. @param {{speaks?: boolean}} options */
export function slidingPart({ speaks = false } = {}) {
  const element = h("div.sliding", { hidden: true });
  const draw = whenChanged(element);
  /** @type {string[] | null} */
  let told = null;

  /** @param {{game: import("../types.js").Game, scene?: any}} filmed */
  function update({ game, scene }) {
    const { wanted, players = [], ticks = [], trust } = (scene && scene.filming && scene.sliding) || {};
    const nameOf = (id) => game.players.filter((player) => player.id === id).map(({ name }) => name)[0];
    const read = ticks.map(({ player, part, cards, is_settled }) => {
      const line = t(`slide.read-${part}`, { name: nameOf(player), n: cards });
      return is_settled ? t("slide.settled", { line }) : line;
    });
    const names = players.length > MOST_NAMES ? t("slide.everyone") : players.map(nameOf).join(", ");
    // A big table's Blitz keys need the room, and are quicker.
    const isCrowded = wanted === "blitz_left" && players.length > MOST_NAMES;
    const words = wanted && !isCrowded && t(`slide.${wanted}`, { names });
    element.hidden = !words && !read.length;
    draw([words, read, trust], () => [
      read.map((line, at) => h(ticks[at].is_settled ? "span.tick-mark" : "span.tick-mark.once", icon("check"), line)),
      words && h("p", words),
      trust && trustLine(trust),
    ]);
    // What was read before the screen was opened is no news.
    const fresh = read.filter((line) => told && !told.includes(line)).join(" ");
    told = read;
    if (!fresh) return;
    announce(fresh);
    if (speaks) say(fresh);
  }

  return { element, update };
}
