// The offer to count by hand, and its dialog.

import { h } from "../dom.js";
import { badge } from "../parts/badges.js";
import { once } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { t } from "../words.js";
import { limitsOf } from "./cells.js";
import { setNumber } from "./edits.js";

/**
 * @param {import("./round.js").OpenRound} round @param {import("./recount.js").Recount} recount
 * @param {string} [kind] @param {() => void} [done]
 */
export function countButton(round, { part, players: ids }, kind = "", done = () => {}) {
  const players = round.players.filter(({ id }) => ids.includes(id));
  const onclick = once(async () => {
    const counts = await askForCounts(round, part, players);
    if (!counts) return;
    round.draft.edit((review) => {
      for (const [player, cards] of counts) setNumber(review, part, player, cards);
    });
    done();
  });
  return h(`button.button${kind}`, { onclick }, t("count.offer", { n: players.length, name: players[0].name }));
}

/** The fields start empty, since the camera's number would be taken for the answer. */
function askForCounts(round, part, players) {
  return openDialog(t("count.title"), (close) => {
    const fields = players.map((player) => {
      const [min, max] = limitsOf(round.sheet.evidence, { player: player.id, part });
      return h("input", { type: "number", inputmode: "numeric", min, max, required: true });
    });
    const onsubmit = (event) => {
      event.preventDefault();
      close(players.map(({ id }, seat) => [id, fields[seat].valueAsNumber]));
    };
    return h(
      "form.stack",
      { onsubmit },
      h("p", t(`count.${part}`)),
      players.map((player, seat) => h("label.stepper", badge(player), h("span.name", player.name), fields[seat])),
      h("button.button.primary", { type: "submit" }, t("card.confirm")),
    );
  });
}
