// Asks whose something is that showed no player's back: a seat, a stack that was slid out, or a design.

import { h, whenChanged } from "../dom.js";
import { badge } from "../parts/badges.js";
import { once } from "../parts/controls.js";
import { announce } from "../parts/notices.js";
import { freeDeckName } from "../parts/teaching.js";
import { say } from "../scoreboard/announcer.js";
import { t } from "../words.js";
import { act } from "./actions.js";
import { clipPlayer } from "./clip.js";

/**
 * The first thing that the camera wants an owner for, or null. `details` go with the answer.
 * @returns {{action: string, words: string, players: string[], details: object, moment?: any, nobody?: string} | null}
 */
function ownerless(scene) {
  const { seat, stacks, design } = scene ?? {};
  const [stack] = stacks?.awaited.length ? stacks.unclaimed : [];
  if (seat)
    return { action: "seat", words: t("seat.who"), ...seat, details: { degrees: seat.degrees }, nobody: "seat.nobody" };
  if (stack)
    return {
      action: "claim",
      words: t("stack.whose", { n: stack.cards }),
      players: stacks.awaited,
      details: { at: stack.at },
    };
  if (!design) return null;
  return {
    action: "design",
    words: t("design.whose"),
    ...design,
    details: { at: design.moment.at },
    nobody: "design.nobody",
  };
}

/** It hides itself while there is nothing to ask. */
export function whosePart() {
  const element = h("section.by-name.whose", { hidden: true });
  const draw = whenChanged(element);
  /** @type {import("./filmed.js").Filmed} */
  let now;
  let told = "";

  /** @param {import("./filmed.js").Filmed} filmed */
  function update(filmed, players) {
    now = filmed;
    const asked = ownerless(filmed.scene);
    const offered = asked?.players.map((id) => players.find((player) => player.id === id)).filter(Boolean);
    element.hidden = !asked;
    if (asked && asked.words !== told) for (const tell of [announce, say]) tell(asked.words);
    told = asked?.words ?? "";
    draw([told, asked?.details, offered], () => {
      if (!asked) return [];
      const { action, words, details, moment, nobody } = asked;
      const answer = (player, ...content) => {
        const onclick = once(async () => act(now, action, { player, ...details, deck: await freeDeckName() }));
        return h("button.button", { "data-key": `whose-${Object.values(details)}-${player}`, onclick }, content);
      };
      // The badge would be that of a deck which they don't have.
      const mark = (player) => badge(action === "design" ? { ...player, deck: null } : player);
      return [
        h("h2", words),
        moment && clipPlayer(filmed.game.id, moment, { controls: false }),
        h(
          "div.seats",
          offered?.map((player) => answer(player.id, mark(player), h("span.name", player.name))),
          nobody && answer(null, t(nobody)),
        ),
      ];
    });
  }

  return { element, update };
}
