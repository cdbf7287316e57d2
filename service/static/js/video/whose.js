// Asks whose something is: a seat, decks that have changed places, a stack that was slid out, or a design.

import { h } from "../html.js";
import { badge, withBadges } from "../parts/badges.js";
import { once } from "../parts/controls.js";
import { announce } from "../parts/notices.js";
import { freeDeckName } from "../parts/teaching.js";
import { say } from "../scoreboard/announcer.js";
import { useEffect } from "../vendor/preact.js";
import { listed, t } from "../words.js";
import { act } from "./actions.js";
import { Clip } from "./clip.js";

/** @import { Content } from "../html.js" */
/** @import { BadgedPlayer } from "../parts/badges.js" */
/** @import { Filmed, Moment } from "./filmed.js" */
/** @typedef {{label: Content, action: string, details?: object}} Answer */
/**
 * @typedef {object} Ownerless
 * @property {string} words
 * @property {Content} [picture]
 * @property {Answer[]} answers
 * @property {boolean} [canWait] Behind a doubt about a number, whose cards are soon shuffled.
 */

/** @param {BadgedPlayer} player */
const named = (player) => [badge(player), h("span.name", player.name)];

/** The first thing that the camera wants an owner for. @param {Filmed} filmed @returns {Ownerless | null} */
export function ownerless({ game, scene }) {
  if (!scene) return null;
  const [{ seat, swap, stacks, design }, everyone] = [scene, withBadges(game.players)];
  /** @param {string[]} ids */
  const playersOf = (ids) => ids.flatMap((id) => everyone.filter((player) => player.id === id));
  /** @param {Moment} moment */
  const clip = (moment) => h(Clip, { gameId: game.id, moment, controls: false });

  if (seat) {
    const answers = owners(playersOf(seat.players), "seat", { degrees: seat.degrees }, t("seat.nobody"));
    return { words: t("seat.who"), picture: clip(seat.moment), answers };
  }
  if (swap) {
    const players = playersOf(Object.keys(swap));
    const heirs = withBadges(players.map((player) => ({ ...player, deck: swap[player.id] })));
    return {
      words: t("swap.ask", { names: listed(players.map(({ name }) => name)) }),
      picture: h(
        "p.chips",
        heirs.map((player) => h("span.chip", named(player))),
      ),
      answers: ["swap", "no-swap"].map((action) => ({ label: t(`swap.${action}`), action })),
    };
  }
  if (stacks?.awaited.length && stacks.unclaimed.length) {
    const [{ at, cards }] = stacks.unclaimed;
    return { words: t("stack.whose", { n: cards }), answers: owners(playersOf(stacks.awaited), "claim", { at }) };
  }
  if (!design) return null;
  // The badge would be that of a deck which they don't have.
  const players = playersOf(design.players).map((player) => ({ ...player, deck: null }));
  const answers = owners(players, "design", { at: design.moment.at }, t("design.nobody"));
  return { words: t("design.whose"), picture: clip(design.moment), answers, canWait: true };
}

/** @type {(players: BadgedPlayer[], action: string, about: object, nobody?: string) => Answer[]} */
const owners = (players, action, about, nobody) => [
  ...players.map((player) => ({ label: named(player), action, details: { ...about, player: player.id } })),
  ...(nobody ? [{ label: nobody, action, details: about }] : []),
];

/** @param {{filmed: Filmed, asked: Ownerless}} props */
export function Whose({ filmed, asked: { words, picture, answers } }) {
  useEffect(() => {
    announce(words);
    say(words);
  }, [words]);
  /** @param {Answer} answer */
  const button = ({ label, action, details }) => {
    const onClick = once(async () => act(filmed, action, { ...details, deck: await freeDeckName() }));
    return h("button.button", { key: JSON.stringify([action, details]), onClick }, label);
  };
  return h("section.by-name.whose", h("h2", words), picture, h("div.seats", answers.map(button)));
}
