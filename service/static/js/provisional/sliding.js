// What the cards can answer by being slid out under the camera, and a tick for each that has.

import { h } from "../html.js";
import { icon } from "../parts/icons.js";
import { announce } from "../parts/notices.js";
import { say } from "../scoreboard/announcer.js";
import { useEffect, useRef } from "../vendor/preact.js";
import { t } from "../words.js";
import { trustLine } from "./trust.js";

/** @import { Watched } from "./asks.js" */

const MOST_NAMES = 3;

/** @param {Watched} filmed */
function inWords({ game, scene }) {
  const sliding = scene && scene.filming && scene.sliding;
  if (!sliding) return { read: [] };
  const { wanted, players, ticks, trust } = sliding;
  /** @param {string} id */
  const nameOf = (id) => game.players.filter((player) => player.id === id).map(({ name }) => name)[0];
  const read = ticks.map(({ player, part, cards, is_settled }) => {
    const line = t(`slide.read-${part}`, { name: nameOf(player), n: cards });
    return { is_settled, line: is_settled ? t("slide.settled", { line }) : line };
  });
  const names = players.length > MOST_NAMES ? t("slide.everyone") : players.map(nameOf).join(", ");
  // A big table's Blitz keys need the room, and are quicker.
  const isCrowded = wanted === "blitz_left" && players.length > MOST_NAMES;
  return { read, request: wanted && !isCrowded && t(`slide.${wanted}`, { names }), trust };
}

/** @param {Watched} filmed */
export function isSliding(filmed) {
  const { read, request } = inWords(filmed);
  return Boolean(request) || read.length > 0;
}

/** It draws nothing while there is nothing to say. @param {{filmed: Watched, speaks?: boolean}} props */
export function Sliding({ filmed, speaks = false }) {
  const { read, request, trust } = inWords(filmed);
  const lines = read.map(({ line }) => line);
  // What was read before the screen was opened is no news.
  const told = useRef(lines);
  useEffect(() => {
    const fresh = lines.filter((line) => !told.current.includes(line)).join(" ");
    told.current = lines;
    if (fresh) announce(fresh);
    if (fresh && speaks) say(fresh);
  });
  return (
    isSliding(filmed) &&
    h(
      "div.sliding",
      read.map(({ line, is_settled }) => h(is_settled ? "span.tick-mark" : "span.tick-mark.once", icon("check"), line)),
      request && h("p", request),
      trust && trustLine(trust),
    )
  );
}
