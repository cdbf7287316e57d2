// Asks whose something is that showed no back: a seat, or a stack that was slid out face up.

import { h, whenChanged } from "../dom.js";
import { badge } from "../parts/badges.js";
import { once } from "../parts/controls.js";
import { announce } from "../parts/notices.js";
import { say } from "../scoreboard/announcer.js";
import { t } from "../words.js";
import { act } from "./actions.js";
import { clipPlayer } from "./clip.js";

/** It hides itself while there is nothing to ask. */
export function whosePart() {
  const element = h("section.by-name.whose", { hidden: true });
  const draw = whenChanged(element);
  /** @type {import("./filmed.js").Filmed} */
  let now;

  /** @param {import("./filmed.js").Filmed} filmed */
  function update(filmed, players) {
    now = filmed;
    const [seat, stack] = [filmed.scene?.seat, filmed.scene?.stacks?.unclaimed[0]];
    const ids = seat?.players ?? filmed.scene?.stacks?.awaited ?? [];
    const offered = ids.map((id) => players.find((player) => player.id === id)).filter(Boolean);
    element.hidden = !(seat || (stack && offered.length));
    draw(element.hidden ? null : [seat?.degrees ?? stack, offered], () => {
      if (element.hidden) return [];
      const words = seat ? t("seat.who") : t("stack.whose", { n: stack.cards });
      const about = seat ? { degrees: seat.degrees } : { at: stack.at };
      const answer = (player, ...content) => {
        const onclick = once(() => act(now, seat ? "seat" : "claim", { player, ...about }));
        return h("button.button", { "data-key": `whose-${Object.values(about)}-${player}`, onclick }, content);
      };
      announce(words);
      say(words);
      return [
        h("h2", words),
        seat && clipPlayer(filmed.game.id, seat.moment, { controls: false }),
        h(
          "div.seats",
          offered.map((player) => answer(player.id, badge(player), h("span.name", player.name))),
          seat && answer(null, t("seat.nobody")),
        ),
      ];
    });
  }

  return { element, update };
}
